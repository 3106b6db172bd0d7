"""Making previews for files that were published without one, as in an older site or export.

A row's `preview_at` says that work is left. It takes two slices: one stores the preview, and the
next shows it in the post. So the author's lock is never held while waiting for storage.
"""

import logging
import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts import queries as accounts
from core.errors import Invalid, Unavailable
from core.jobs import outbox
from posts import versions
from posts.media import cleanup, space
from posts.media.cleaning import make_preview
from posts.media.rules import PREVIEW_SUFFIX, PREVIEW_TYPE
from posts.media.storage import Storage, storage
from posts.models import MediaFile, Post

MAKE_PREVIEWS = outbox.JobKind("make_previews", heavy=True)

RETRY_DELAYS = (timedelta(minutes=10), timedelta(hours=2), timedelta(days=1))
"""For a file that is missing, or whose check did not finish. After the last, it gets no preview."""

logger = logging.getLogger(__name__)


def sweep() -> None:
    if _due().exists() and not cleanup.is_waiting(MAKE_PREVIEWS):
        _schedule()


def run_next(_subject: int, _position: int) -> None:
    """Take one step for one file, and record a new job for the next.

    Heavy jobs run oldest first, so one long job would keep erasures waiting.
    """
    if (file := _due().first()) is None:
        return
    try:
        if file.placeholder:
            _show_in_post(file)
        else:
            _store_preview(file)
    except Unavailable:
        # Storage is down or full, which is no fault of the file. A sweep will start again.
        _row(file).update(preview_at=timezone.now() + cleanup.RETRY_AFTER)
    else:
        _schedule()


def retry_failed() -> None:
    """Start again on the files that have no preview, as after copying missing ones to storage."""
    MediaFile.objects.filter(placeholder=None).update(preview_at=timezone.now(), preview_failures=0)


def _schedule() -> None:
    outbox.record(MAKE_PREVIEWS, 0)


def _due() -> QuerySet[MediaFile]:
    # Latest first, so that a stored preview is shown before another is made.
    due = MediaFile.objects.filter(preview_at__lte=timezone.now(), post__isnull=False)
    return due.order_by("-preview_at")


def _row(file: MediaFile) -> QuerySet[MediaFile]:
    return MediaFile.objects.filter(key=file.key)


def _store_preview(file: MediaFile) -> None:
    with storage() as files, TemporaryDirectory(prefix="feedsite-media-") as scratch:
        source, preview = Path(scratch, "in"), Path(scratch, "preview")
        space.check_disk(scratch, file.size)
        try:
            _fetch(file, files, source)
            placeholder = make_preview(source, preview)
        except (Invalid, FileNotFoundError, TimeoutError, ChildProcessError) as error:
            _record_failure(file, error)
            return
        # The lock is taken only now, so that a takedown or a deletion does not wait for a decoder.
        if not _row(file).select_for_update().first():
            return
        with preview.open("rb") as content:
            files.save(file.withheld_key + PREVIEW_SUFFIX, content, PREVIEW_TYPE)
        size = source.stat().st_size + preview.stat().st_size
        cleanup.review_file(file, files)
        _row(file).update(placeholder=placeholder, size=size, preview_at=timezone.now())


def _fetch(file: MediaFile, files: Storage, target: Path) -> None:
    for key in reversed(file.keys):
        with suppress(FileNotFoundError), files.open(key) as content, target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
            return
    raise FileNotFoundError("It is not in storage.")


def _record_failure(file: MediaFile, error: Exception) -> None:
    retry_at = None
    if not isinstance(error, Invalid) and file.preview_failures < len(RETRY_DELAYS):
        retry_at = timezone.now() + RETRY_DELAYS[file.preview_failures]
    logger.warning("No preview for %s (next try: %s): %s", file.key, retry_at or "none", error)
    _row(file).update(preview_at=retry_at, preview_failures=F("preview_failures") + 1)


def _show_in_post(file: MediaFile) -> None:
    accounts.lock(file.owner_id)
    post = Post.objects.only("media").get(id=file.post_id or 0)
    for attachment in post.media or ():
        if attachment.get("key") == file.key:
            attachment["placeholder"] = file.placeholder
            post.save(update_fields=["media"])
            versions.bump(post.id)
    _row(file).update(preview_at=None)
