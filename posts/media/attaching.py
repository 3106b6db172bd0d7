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
from posts.media.cleaning import Cleaned, clean
from posts.media.rules import EXTENSIONS, GRACE, PREVIEW_SUFFIX, PREVIEW_TYPE
from posts.media.storage import Storage, storage
from posts.media.uploads import UPLOAD_LIMIT, already_used, copy_upload
from posts.models import MediaFile, Upload

_FIELD = "media_ids"


@dataclass(frozen=True)
class Prepared:
    """A cleaned copy of an upload. It is removed again unless a post claims it."""

    upload: Upload
    key: str
    info: Cleaned

    @property
    def attachment(self) -> dict[str, Any]:
        """Its entry in `Post.media`."""
        upload = self.upload
        return {"key": self.key, **asdict(self.info), "alt": upload.alt, "media_id": upload.id}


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


def unknown(media_id: str) -> Invalid:
    return Invalid("media_unknown", f"There is no upload `{media_id}`.", field=_FIELD)


def named_twice() -> Invalid:
    return Invalid("invalid_field", "`media_ids` names a file twice.", field=_FIELD)


def _unused_uploads(owner: int, media_ids: list[str]) -> list[Upload]:
    if len(set(media_ids)) < len(media_ids):
        raise named_twice()
    current = Upload.objects.filter(owner_id=owner, expires_at__gt=timezone.now() - GRACE)
    uploads = current.in_bulk(media_ids)
    for media_id in media_ids:
        if media_id not in uploads:
            raise unknown(media_id)
        if uploads[media_id].used:
            raise already_used(uploads[media_id])
    return [uploads[media_id] for media_id in media_ids]


def _prepare(upload: Upload, files: Storage) -> Prepared:
    _count_check(upload)
    with TemporaryDirectory(prefix="feedsite-media-") as scratch:
        received, cleaned, preview = (Path(scratch, name) for name in ("in", "out", "preview"))
        # From here on only this copy is used, whatever is sent to the upload's URL meanwhile.
        with pool.released():
            _fetch(upload, files, received)
            space.check_disk(scratch, received.stat().st_size)
            try:
                info = clean(received, cleaned, preview)
            except Invalid as refusal:
                detail = f"Upload {upload.id}: {refusal.detail}"
                raise Invalid(refusal.code, detail, field=_FIELD) from None
        return Prepared(upload, _store(upload, cleaned, preview, info, files), info)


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


def _store(upload: Upload, cleaned: Path, preview: Path, info: Cleaned, files: Storage) -> str:
    """Return the key of a stored file with these bytes. No stored file is ever overwritten."""
    with cleaned.open("rb") as content, preview.open("rb") as small:
        digest = in_thread(hashlib.file_digest, content, "sha256").hexdigest()
        if key := _reuse(upload, digest, files):
            return key
        # Write the row first, so that a crash cannot leave a file without a row.
        key = _add_row(upload, digest, info, size=content.tell() + preview.stat().st_size)
        content.seek(0)
        with pool.released():
            files.save(key, content, info.content_type)
            files.save(key + PREVIEW_SUFFIX, small, PREVIEW_TYPE)
    return key


def _reuse(upload: Upload, digest: str, files: Storage) -> str | None:
    """Keep the copy that a refused publish left, so that a retry takes no more space."""
    same = MediaFile.objects.filter(
        owner_id=upload.owner_id, post=None, upload_id=upload.id, digest=digest
    )
    for key in same.values_list("key", flat=True):
        kept = same.filter(key=key).update(review_at=timezone.now() + GRACE)
        if kept and files.has(key) and files.has(key + PREVIEW_SUFFIX):
            return key
    return None


@transaction.atomic
def _add_row(upload: Upload, digest: str, info: Cleaned, *, size: int) -> str:
    accounts.lock(upload.owner_id)
    # An upload's first copy is never refused, because publishing is how a full quota is freed.
    if MediaFile.objects.filter(owner_id=upload.owner_id, post=None, upload_id=upload.id).exists():
        space.check_quota(upload.owner_id, size, field="media_ids")
    return MediaFile.objects.create(
        key=f"media/{secrets.token_hex(16)}.{EXTENSIONS[info.content_type]}",
        owner_id=upload.owner_id,
        content_type=info.content_type,
        placeholder=info.placeholder,
        preview_at=None,
        size=size,
        upload_id=upload.id,
        digest=digest,
        review_at=timezone.now() + GRACE,
    ).key
