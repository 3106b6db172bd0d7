"""Limits on the space that uploads take: a quota for each account, and a reserve on each disk."""

import logging
import shutil
from pathlib import Path

from django.conf import settings
from django.db.models import Sum

from accounts import queries as accounts
from core.errors import Conflict, Unavailable
from posts.models import MediaFile, Upload

RESERVE_BYTES = 2 * 2**30
"""Twice what PostgreSQL's write-ahead log grows to by default."""

logger = logging.getLogger(__name__)


def check_disk(folder: Path | str, size: int) -> None:
    """Refuse bytes that would use up the reserve of a disk, which PostgreSQL may share."""
    disk = shutil.disk_usage(folder)
    # A temporary folder in memory can be smaller than the reserve.
    if disk.free - size < min(RESERVE_BYTES, disk.total // 4):
        logger.warning("Refusing uploads: %s has only %d MiB free", folder, disk.free // 2**20)
        detail = "The server's disk is too full to take this file."
        raise Unavailable("storage_full", detail, retry_after=60)


def check_quota(owner: int, size: int, *, field: str) -> None:
    """Refuse too many unpublished bytes. The caller adds their row in the same transaction."""
    if not (quota := settings.FEEDSITE_UPLOAD_QUOTA_MB * 2**20):
        return
    accounts.lock(owner)
    uploads = Upload.objects.filter(owner_id=owner, used=False)
    copies = MediaFile.objects.filter(owner_id=owner, post=None)
    held = sum(rows.aggregate(sum=Sum("size", default=0))["sum"] for rows in (uploads, copies))
    if held + size > quota:
        detail = (
            f"An account may hold {quota:,} bytes of unpublished uploads. This one holds {held:,} "
            f"and needs {size:,} more. Publish some, or wait until they are removed."
        )
        raise Conflict("upload_quota_exceeded", detail, field=field)
