"""Receiving a client's bytes at a staging key, which only that client knows."""

import secrets
import uuid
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
from core.validation import Time
from posts.media import space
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


class UploadCreated(Struct):
    media_id: str
    upload: UploadTarget
    expires_at: Time


def begin(owner: int, request: UploadRequest) -> UploadCreated:
    with pool.released(), storage() as files:
        _check_space(request.size, files)
        # A signature counts whole seconds, and must not expire before `expires_at`.
        now = timezone.now().replace(microsecond=0)
        lifetime = files.upload_url_lifetime()
        upload = Upload(
            id=secrets.token_hex(16),
            secret=uuid.uuid4(),
            sent_by_id=False,
            owner_id=owner,
            content_type=request.content_type,
            size=request.size,
            alt=request.alt or "",
            expires_at=now + lifetime,
            review_at=now + lifetime + GRACE,
        )
        url = files.upload_url(upload, lifetime)
    with transaction.atomic():
        space.check_quota(owner, upload.size, field="size")
        spend(owner, UPLOAD_LIMIT)
        upload.save(force_insert=True)
    target = UploadTarget("PUT", url, {"Content-Type": upload.content_type})
    return UploadCreated(upload.id, target, upload.expires_at)


def receive(token: str, body: Body) -> None:
    """Do for local disk what a bucket does with a PUT to a presigned URL."""
    upload = _upload_for(token)
    _check_fits(body.length or 0, upload)
    with storage() as files, TemporaryFile() as spool:
        with pool.released():
            _check_space(upload.size, files)
            copy_upload(upload, body, spool)
            if body.length not in (None, spool.tell()):
                raise Malformed("upload_incomplete", "The body ended before its `Content-Length`.")
            spool.seek(0)
            files.save(upload.key, spool, upload.content_type)
        # The row may be deleted during a very slow upload. Nothing else would then remove the file.
        if not Upload.objects.filter(id=upload.id).exists():
            files.delete(upload.key)
            raise _expired()


def copy_upload(upload: Upload, source: IO[bytes] | Body, target: IO[bytes]) -> None:
    """Copy an upload's bytes to a temporary file. Stop once there are more than were announced."""
    while block := source.read(BLOCK_BYTES):
        _check_fits(target.tell() + len(block), upload)
        space.check_disk(gettempdir(), len(block))
        in_thread(target.write, block)


def already_used(upload: Upload) -> Conflict:
    return Conflict("media_used", f"Upload {upload.id} belongs to a post.", field="media_ids")


def _upload_for(token: str) -> Upload:
    try:
        media_id = upload_signer().unsign(token)
    except BadSignature:
        raise Forbidden("upload_url_invalid", "This site did not issue this URL.") from None
    upload = Upload.objects.filter(id=media_id, expires_at__gt=timezone.now()).first()
    if upload is None:
        raise _expired()
    if upload.used:
        raise already_used(upload)
    return upload


def _check_space(size: int, files: Storage) -> None:
    files.check_space(size)
    space.check_disk(gettempdir(), size)


def _check_fits(size: int, upload: Upload) -> None:
    if size > upload.size:
        detail = f"Upload {upload.id} has more than the {upload.size:,} bytes of its `size`."
        raise TooLarge("media_too_large", detail)


def _expired() -> Forbidden:
    return Forbidden("upload_url_expired", "This URL has expired. Ask for another.")
