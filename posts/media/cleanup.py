"""Making the files in storage match the database.

A row's `review_at` says when to check its file again. A review depends only on the current state,
so it can be repeated, and a takedown and a restore can come in any order.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import ids
from core.errors import Unavailable
from core.jobs import outbox
from core.models import Job
from posts.media.file_state import FileState, FileStatus, state_of
from posts.media.rules import GRACE, PREVIEW_SUFFIX
from posts.media.storage import Storage, storage
from posts.models import MediaFile, Post, TimelineEntry, Upload
from social.actions import announce_visibility_change

REVIEW_MEDIA = outbox.JobKind("review_media")

RETRY_AFTER = timedelta(minutes=1)
REPLY_RECHECK_AFTER = timedelta(seconds=30)
"""By then, any takedown or deletion that was under way when a reply got its files has ended."""

Row = TypeVar("Row", MediaFile, Upload)


def review_posts(posts: Sequence[int] | QuerySet[Post]) -> None:
    """Call this in the transaction that changes who may see posts."""
    _request_review(MediaFile.objects.filter(post__in=posts))
    _request_review_of_replies(posts)


def review_own_files(post_id: int) -> None:
    """Call this in the transaction that changes which files a post has."""
    _request_review(MediaFile.objects.filter(post_id=post_id))


@transaction.atomic
def review_account(account_id: int) -> None:
    """Call this once an account is marked as erased."""
    now = timezone.now()
    if Upload.objects.filter(owner_id=account_id).update(used=True, alt="", review_at=now):
        schedule()
    _request_review(MediaFile.objects.filter(owner_id=account_id))
    announce_visibility_change(account_id)


@transaction.atomic
def review_all() -> None:
    """Call this once rows or files have come from elsewhere, as from an export."""
    if Upload.objects.filter(sent_by_id=True).update(review_at=timezone.now()):
        schedule()
    _request_review(MediaFile.objects.exclude(post=None))


def review_author(account_id: int, _position: int) -> None:
    """Have the files reviewed of the posts by an account or in a group, and of their replies."""
    _request_review(MediaFile.objects.filter(owner_id=account_id).exclude(post=None))
    _request_review_of_replies(
        Post.objects.filter(author_id=account_id, reply_to=None, deleted_at=None)
    )
    in_group = TimelineEntry.objects.filter(timeline_id=account_id).values("post")
    review_posts(Post.objects.filter(id__in=in_group))


def _request_review_of_replies(posts: Sequence[int] | QuerySet[Post]) -> None:
    replies = Post.objects.filter(reply_to__in=posts, reply_to__isnull=False, deleted_at=None)
    _request_review(MediaFile.objects.filter(post__in=replies))


def _request_review(files: QuerySet[MediaFile]) -> None:
    # Lock in key order to prevent deadlock, because two changes may concern the same replies.
    locked = files.select_for_update().order_by("key").values("key")
    if MediaFile.objects.filter(key__in=locked).update(review_at=timezone.now()):
        schedule()


def schedule() -> None:
    outbox.record(REVIEW_MEDIA, 0)


def sweep() -> None:
    """Record a job if a review is due. The scheduler itself must not wait for storage."""
    if (_due(MediaFile).exists() or _due(Upload).exists()) and not is_waiting(REVIEW_MEDIA):
        schedule()


def is_waiting(kind: outbox.JobKind) -> bool:
    return Job.objects.filter(kind=kind, set_aside=False).exists()


def review_next(_subject: int, _position: int) -> int | None:
    """Run one slice of the outbox job, which reviews one file and one upload."""
    more = _review_one(MediaFile, review_file), _review_one(Upload, _review_upload)
    return 0 if any(more) else None


def _due(model: type[Row]) -> QuerySet[Row]:
    # Latest first, so that a takedown does not wait behind a review of many files.
    return model.objects.filter(review_at__lte=timezone.now()).order_by("-review_at")


def _review_one(model: type[Row], review: Callable[[Row, Storage], None]) -> bool:
    row = _due(model).select_for_update(skip_locked=True).first()
    if row is None:
        return False
    try:
        with storage() as files:
            review(row, files)
    except Unavailable:
        # Postpone the row. If the job failed instead, a long outage would set it aside.
        row.review_at = timezone.now() + RETRY_AFTER
        row.save(update_fields=["review_at"])
        return False
    return True


def review_file(file: MediaFile, files: Storage) -> None:
    """Put a file and its preview where they belong. The caller has locked its row."""
    state = state_of(file)
    # A preview's keys are tried even if the row knows of none: a crash may have left one.
    if state.status is FileStatus.REMOVED:
        for key in (*file.keys, *file.preview_keys):
            files.delete(key)
        file.delete()
        return
    location = file.key if state.status is FileStatus.SERVED else file.withheld_key
    for keys, target in ((file.keys, location), (file.preview_keys, location + PREVIEW_SUFFIX)):
        for key in keys:
            if key != target:
                files.move(source=key, target=target)
        files.set_cache_control(target, state.cache_control)
    file.review_at = _next_review(file, state)
    file.save(update_fields=["review_at"])


def _next_review(file: MediaFile, state: FileState) -> datetime | None:
    now = timezone.now()
    if state.changes_at:
        # PostgreSQL's clock ends a suspension, and this machine's may be ahead of it.
        return max(state.changes_at, now + timedelta(seconds=1))
    replies = Post.objects.filter(id=file.post_id or 0, reply_to__isnull=False)
    if reply := replies.only("edited_at").first():
        recheck_at = (reply.edited_at or ids.time_of(reply.id)) + REPLY_RECHECK_AFTER
        return recheck_at if recheck_at > now else None
    return None


def _review_upload(upload: Upload, files: Storage) -> None:
    now, ends_at = timezone.now(), upload.expires_at + GRACE
    if upload.sent_by_id and not upload.used and now < ends_at:
        # Its URL still writes to a key that can be guessed from the `media_id`.
        files.move(source=upload.key, target=upload.secret_key)
        upload.review_at = now + RETRY_AFTER
    else:
        for key in upload.keys:
            files.delete(key)
        # A presigned URL cannot be withdrawn, so the key is cleared once more after it has expired.
        upload.review_at = ends_at
    if ends_at <= now:
        upload.delete()
    else:
        upload.save(update_fields=["review_at"])
