"""Turning uploads into a post's files: slow work first, then a short step in its transaction."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.utils import timezone
from msgspec.structs import asdict

from core.db import pool
from core.errors import Conflict, Invalid, Problem
from core.rate_limits import spend
from posts.media import cleanup, copies, free_space
from posts.media.cleaning import Facts, clean
from posts.media.rules import GRACE
from posts.media.storage import Storage, storage
from posts.media.uploads import UPLOAD_LIMIT, already_used, copy_upload
from posts.models import MediaFile, Upload

_FIELD = "media_ids"


@dataclass(frozen=True)
class Prepared:
    """A cleaned copy of an upload. It is removed again unless a post claims it."""

    upload: Upload
    key: str
    facts: Facts

    @property
    def attachment(self) -> dict[str, Any]:
        """Its entry in `Post.media`."""
        return {"key": self.key, **asdict(self.facts), "alt": self.upload.alt}


def prepare(owner: int, media_ids: list[str]) -> list[Prepared]:
    """Check, clean and store each upload. Call this outside any transaction."""
    if not media_ids:
        return []
    uploads = _unused_uploads(owner, media_ids)
    with storage() as files:
        # All of them first, so that waiting for the last does not clean the others many times.
        with pool.released():
            for upload in uploads:
                if not any(map(files.has, upload.keys)):
                    raise _absent(upload)
        return [_prepare(upload, files) for upload in uploads]


def attach(prepared: list[Prepared], post_id: int) -> None:
    """Give the files to a post, in its transaction. Of two that race for an upload, one wins."""
    for file in prepared:
        unused = Upload.objects.filter(id=file.upload.id, used=False)
        if not unused.update(used=True, review_at=timezone.now()):
            raise already_used(file.upload)
        # Its review lets shared caches keep it, if the post is public.
        if not MediaFile.objects.filter(key=file.key).update(
            post_id=post_id, upload_id=None, digest=None, review_at=timezone.now()
        ):
            raise _absent(file.upload)
    if prepared:
        cleanup.schedule()


def _unused_uploads(owner: int, media_ids: list[str]) -> list[Upload]:
    if len(set(media_ids)) < len(media_ids):
        raise Invalid("invalid_field", "`media_ids` names an upload twice.", field=_FIELD)
    current = Upload.objects.filter(owner_id=owner, expires_at__gt=timezone.now() - GRACE)
    uploads = current.in_bulk(media_ids)
    for media_id in media_ids:
        if media_id not in uploads:
            raise Invalid("media_unknown", f"There is no upload `{media_id}`.", field=_FIELD)
        if uploads[media_id].used:
            raise already_used(uploads[media_id])
    return [uploads[media_id] for media_id in media_ids]


def _prepare(upload: Upload, files: Storage) -> Prepared:
    _count_check(upload)
    with TemporaryDirectory(prefix="feedsite-media-") as scratch:
        received, cleaned = Path(scratch, "received"), Path(scratch, "cleaned")
        # From here on only this copy counts, whatever is sent to the upload's URL meanwhile.
        with pool.released():
            _fetch(upload, files, received)
            free_space.check(scratch, received.stat().st_size)
            try:
                facts = clean(received, cleaned)
            except Invalid as refusal:
                detail = f"Upload {upload.id}: {refusal.detail}"
                raise Invalid(refusal.code, detail, field=_FIELD) from None
        return Prepared(upload, copies.store(upload, cleaned, facts.content_type, files), facts)


def _fetch(upload: Upload, files: Storage, target: Path) -> None:
    for key in upload.keys:
        with suppress(FileNotFoundError), files.open(key) as staged, target.open("wb") as copy:
            copy_upload(upload, staged, copy)
            return
    raise _absent(upload)


def _count_check(upload: Upload) -> None:
    """A refused publish is free, but checking a file is not: a repeat counts as an upload."""
    if not Upload.objects.filter(id=upload.id, checked=False).update(checked=True):
        spend(upload.owner_id, UPLOAD_LIMIT)


def _absent(upload: Upload) -> Problem:
    if upload.expires_at <= timezone.now():
        detail = f"Upload {upload.id} expired before it arrived."
        return Invalid("media_expired", detail, field=_FIELD)
    return Conflict("media_not_ready", f"Upload {upload.id} has not arrived.", field=_FIELD)
