"""Getting a client's bytes to a staging key, which nobody else knows."""

import secrets
import uuid
from datetime import datetime
from tempfile import TemporaryFile, gettempdir
from typing import IO, Literal

from django.core.signing import BadSignature
from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from core.concurrency import in_thread
from core.db import pool
from core.errors import Conflict, Forbidden, Malformed, TooLarge
from core.http.clients import Body
from core.rate_limits import Limit, spend
from posts.media import free_space, quota
from posts.media.disk import upload_signer
from posts.media.rules import BLOCK_BYTES, GRACE, UploadRequest
from posts.media.storage import Storage, storage
from posts.models import Upload

UPLOAD_LIMIT = Limit("UPLOADS", "uploads", "FEEDSITE_UPLOADS_PER_MINUTE")


class UploadTarget(Struct):
    """The request to make, with the file as its body and no other credential."""

    method: Literal["PUT"]
    url: str
    headers: dict[str, str]


class UploadTicket(Struct):
    media_id: str
    upload: UploadTarget
    expires_at: datetime


def begin(owner: int, wanted: UploadRequest) -> UploadTicket:
    with pool.released(), storage() as files:
        _check_room(wanted.size, files)
        # A signature counts whole seconds, and must not end before the time that is promised.
        now = timezone.now().replace(microsecond=0)
        window = files.upload_window()
        upload = Upload(
            id=secrets.token_hex(16),
            secret=uuid.uuid4(),
            sent_by_id=False,
            owner_id=owner,
            content_type=wanted.content_type,
            size=wanted.size,
            alt=wanted.alt or "",
            expires_at=now + window,
            review_at=now + window + GRACE,
        )
        url = files.upload_url(upload, window)
    with transaction.atomic():
        quota.check(owner, upload.size, field="size")
        spend(owner, UPLOAD_LIMIT)
        upload.save(force_insert=True)
    target = UploadTarget("PUT", url, {"Content-Type": upload.content_type})
    return UploadTicket(upload.id, target, upload.expires_at)


def receive(token: str, body: Body, *, length: int | None) -> None:
    """Do for local disk what a bucket does with a PUT to a presigned URL."""
    upload = _awaited(token)
    _check_fits(length or 0, upload)
    with storage() as files, TemporaryFile() as spool:
        with pool.released():
            _check_room(upload.size, files)
            copy_upload(upload, body, spool)
            if length not in (None, spool.tell()):
                raise Malformed("upload_incomplete", "The body ended before its `Content-Length`.")
            spool.seek(0)
            files.save(upload.key, spool, upload.content_type)
        # A very slow upload can outlast its row, and nothing else would remove it then.
        if not Upload.objects.filter(id=upload.id).exists():
            files.delete(upload.key)
            raise _expired()


def copy_upload(upload: Upload, source: IO[bytes] | Body, target: IO[bytes]) -> None:
    """Copy an upload's bytes to a temporary file. Stop once there are more than were announced."""
    while block := source.read(BLOCK_BYTES):
        _check_fits(target.tell() + len(block), upload)
        free_space.check(gettempdir(), len(block))
        in_thread(target.write, block)


def already_used(upload: Upload) -> Conflict:
    return Conflict("media_used", f"Upload {upload.id} belongs to a post.", field="media_ids")


def _awaited(token: str) -> Upload:
    try:
        media_id = upload_signer().unsign(token)
    except BadSignature:
        raise Forbidden("upload_url_invalid", "This is not a URL that was given out.") from None
    upload = Upload.objects.filter(id=media_id, expires_at__gt=timezone.now()).first()
    if upload is None:
        raise _expired()
    if upload.used:
        raise already_used(upload)
    return upload


def _check_room(size: int, files: Storage) -> None:
    files.check_room(size)
    free_space.check(gettempdir(), size)


def _check_fits(size: int, upload: Upload) -> None:
    if size > upload.size:
        detail = f"Upload {upload.id} has more than the {upload.size:,} bytes of its `size`."
        raise TooLarge("media_too_large", detail)


def _expired() -> Forbidden:
    return Forbidden("upload_url_expired", "This URL has expired. Ask for another.")
