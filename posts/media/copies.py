"""Storing the cleaned copy of an upload, where it waits for its post."""

import hashlib
import secrets
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from accounts import queries as accounts
from core.concurrency import in_thread
from core.db import pool
from posts.media import quota
from posts.media.rules import FORMATS, GRACE
from posts.media.storage import Storage
from posts.models import MediaFile, Upload


def store(upload: Upload, cleaned: Path, content_type: str, files: Storage) -> str:
    """Return the key of a stored file with these bytes. Nothing is ever written over another."""
    with cleaned.open("rb") as content:
        digest = in_thread(hashlib.file_digest, content, "sha256").hexdigest()
        if key := _reuse(upload, digest, files):
            return key
        # The row comes first, so that no crash leaves a file that nothing knows of.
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
        quota.check(upload.owner_id, size, field="media_ids")
    return MediaFile.objects.create(
        key=f"media/{secrets.token_hex(16)}.{FORMATS[content_type].extension}",
        owner_id=upload.owner_id,
        content_type=content_type,
        size=size,
        upload_id=upload.id,
        digest=digest,
        review_at=timezone.now() + GRACE,
    ).key
