"""Turning uploads into a post's files: slow work first, then a short step in its transaction."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction
from django.utils import timezone
from msgspec.structs import asdict

from accounts import queries as accounts
from core.concurrency import in_thread
from core.db import pool
from core.errors import Conflict, Invalid, Problem
from core.rate_limits import spend
from posts.media import cleanup, space
from posts.media.cleaning import FileInfo, clean
from posts.media.rules import FORMATS, GRACE
from posts.media.storage import Storage, storage
from posts.media.uploads import UPLOAD_LIMIT, already_used, copy_upload
from posts.models import MediaFile, Upload

_FIELD = "media_ids"


@dataclass(frozen=True)
class Prepared:
    """A cleaned copy of an upload. It is removed again unless a post claims it."""

    upload: Upload
    key: str
    info: FileInfo

    @property
    def attachment(self) -> dict[str, Any]:
        """Its entry in `Post.media`."""
        return {"key": self.key, **asdict(self.info), "alt": self.upload.alt}


def prepare(owner: int, media_ids: list[str]) -> list[Prepared]:
    """Check, clean and store each upload. Call this outside any transaction."""
    if not media_ids:
        return []
    uploads = _unused_uploads(owner, media_ids)
    with storage() as files:
        # Check that all have arrived, or each retry for a late one would clean the others again.
        with pool.released():
            for upload in uploads:
                if not any(map(files.has, upload.keys)):
                    raise _not_arrived(upload)
        return [_prepare(upload, files) for upload in uploads]


def attach(prepared: list[Prepared], post_id: int) -> None:
    """Give the files to a post, in its transaction. Only one post can claim each upload."""
    for file in prepared:
        unused = Upload.objects.filter(id=file.upload.id, used=False)
        if not unused.update(used=True, review_at=timezone.now()):
            raise already_used(file.upload)
        # The review will make its `Cache-Control` public, if the post is public.
        if not MediaFile.objects.filter(key=file.key).update(
            post_id=post_id, upload_id=None, digest=None, review_at=timezone.now()
        ):
            raise _not_arrived(file.upload)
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
        # From here on only this copy is used, whatever is sent to the upload's URL meanwhile.
        with pool.released():
            _fetch(upload, files, received)
            space.check_disk(scratch, received.stat().st_size)
            try:
                info = clean(received, cleaned)
            except Invalid as refusal:
                detail = f"Upload {upload.id}: {refusal.detail}"
                raise Invalid(refusal.code, detail, field=_FIELD) from None
        return Prepared(upload, _store(upload, cleaned, info.content_type, files), info)


def _fetch(upload: Upload, files: Storage, target: Path) -> None:
    for key in upload.keys:
        with suppress(FileNotFoundError), files.open(key) as staged, target.open("wb") as copy:
            copy_upload(upload, staged, copy)
            return
    raise _not_arrived(upload)


def _count_check(upload: Upload) -> None:
    """Checking a file is costly, so each check after the first counts against the upload limit."""
    if not Upload.objects.filter(id=upload.id, checked=False).update(checked=True):
        spend(upload.owner_id, UPLOAD_LIMIT)


def _not_arrived(upload: Upload) -> Problem:
    if upload.expires_at <= timezone.now():
        detail = f"Upload {upload.id} expired before it arrived."
        return Invalid("media_expired", detail, field=_FIELD)
    return Conflict("media_not_ready", f"Upload {upload.id} has not arrived.", field=_FIELD)


def _store(upload: Upload, cleaned: Path, content_type: str, files: Storage) -> str:
    """Return the key of a stored file with these bytes. No stored file is ever overwritten."""
    with cleaned.open("rb") as content:
        digest = in_thread(hashlib.file_digest, content, "sha256").hexdigest()
        if key := _reuse(upload, digest, files):
            return key
        # Write the row first, so that a crash cannot leave a file without a row.
        key = _add_row(upload, digest, content_type, size=content.tell())
        content.seek(0)
        with pool.released():
            files.save(key, content, content_type)
    return key


def _reuse(upload: Upload, digest: str, files: Storage) -> str | None:
    """Keep the copy that a refused publish left, so that a retry takes no more space."""
    same = MediaFile.objects.filter(
        owner_id=upload.owner_id, post=None, upload_id=upload.id, digest=digest
    )
    for key in same.values_list("key", flat=True):
        if same.filter(key=key).update(review_at=timezone.now() + GRACE) and files.has(key):
            return key
    return None


@transaction.atomic
def _add_row(upload: Upload, digest: str, content_type: str, *, size: int) -> str:
    accounts.lock(upload.owner_id)
    # An upload's first copy is never refused, because publishing is how a full quota is freed.
    if MediaFile.objects.filter(owner_id=upload.owner_id, post=None, upload_id=upload.id).exists():
        space.check_quota(upload.owner_id, size, field="media_ids")
    return MediaFile.objects.create(
        key=f"media/{secrets.token_hex(16)}.{FORMATS[content_type].extension}",
        owner_id=upload.owner_id,
        content_type=content_type,
        size=size,
        upload_id=upload.id,
        digest=digest,
        review_at=timezone.now() + GRACE,
    ).key
