"""Bringing storage into line with the database.

A row's `review_at` says when to look at its file again. A review does whatever the present state
calls for, so it can be repeated, and a takedown and a restore can come in any order.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from core import outbox
from core.errors import Unavailable
from core.models import Job
from posts.media.fates import Fate, fate_of
from posts.media.rules import GRACE
from posts.media.storage import Storage, storage
from posts.models import MediaFile, Upload

RETRY_AFTER = timedelta(minutes=1)

Row = TypeVar("Row", MediaFile, Upload)


def review_posts(post_ids: Sequence[int]) -> None:
    """Call this in the transaction that deletes, takes down or restores posts."""
    if MediaFile.objects.filter(post_id__in=post_ids).update(review_at=timezone.now()):
        schedule()


def review_account(account_id: int) -> None:
    """Call this once an account is marked as erased."""
    now = timezone.now()
    uploads = Upload.objects.filter(owner_id=account_id).update(used=True, alt="", review_at=now)
    if MediaFile.objects.filter(owner_id=account_id).update(review_at=now) or uploads:
        schedule()


def schedule() -> None:
    outbox.record(outbox.Kind.REVIEW_MEDIA, 0)


def sweep() -> None:
    """Hand a worker what time alone has made due. The scheduler must not wait for storage."""
    waiting = Job.objects.filter(kind=outbox.Kind.REVIEW_MEDIA, set_aside=False)
    if (_due(MediaFile).exists() or _due(Upload).exists()) and not waiting.exists():
        schedule()


def review_next(_subject: int, _position: int) -> int | None:
    """One slice of the outbox job: one file, published ones first."""
    more = _review_one(MediaFile, _review_file) or _review_one(Upload, _review_upload)
    return 0 if more else None


def _due(model: type[Row]) -> QuerySet[Row]:
    return model.objects.filter(review_at__lte=timezone.now()).order_by("review_at")


def _review_one(model: type[Row], review: Callable[[Row, Storage], None]) -> bool:
    row = _due(model).select_for_update(skip_locked=True).first()
    if row is None:
        return False
    try:
        with storage() as files:
            review(row, files)
    except Unavailable:
        # The row waits instead of the job, which would be set aside in a long outage.
        row.review_at = timezone.now() + RETRY_AFTER
        row.save(update_fields=["review_at"])
        return False
    return True


def _review_file(file: MediaFile, files: Storage) -> None:
    match fate_of(file):
        case Fate.REMOVED:
            files.delete(file.key)
            files.delete(file.withheld_key)
            file.delete()
            return
        case Fate.WITHHELD:
            files.move(source=file.key, target=file.withheld_key)
        case Fate.SERVED:
            files.move(source=file.withheld_key, target=file.key)
    file.review_at = None
    file.save(update_fields=["review_at"])


def _review_upload(upload: Upload, files: Storage) -> None:
    files.delete(upload.key)
    # A presigned URL cannot be withdrawn, so the key is cleared once more after it has expired.
    upload.review_at = upload.expires_at + GRACE
    if upload.review_at <= timezone.now():
        upload.delete()
    else:
        upload.save(update_fields=["review_at"])
