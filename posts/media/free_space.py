"""Keeping uploads from filling a disk, which PostgreSQL may share."""

import logging
import shutil
from pathlib import Path

from core.errors import Unavailable

RESERVE_BYTES = 2 * 2**30
"""Twice what PostgreSQL's write-ahead log grows to by default."""

logger = logging.getLogger(__name__)


def check(folder: Path | str, size: int) -> None:
    """Refuse to write that many bytes to a folder if they would use up the reserve."""
    disk = shutil.disk_usage(folder)
    # A temporary folder in memory can be smaller than the reserve.
    if disk.free - size < min(RESERVE_BYTES, disk.total // 4):
        logger.warning("Refusing uploads: %s has only %d MiB free", folder, disk.free // 2**20)
        detail = "The server's disk is too full to take this file."
        raise Unavailable("storage_full", detail, retry_after=60)
