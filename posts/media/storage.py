"""Where files are kept: on local disk, or in an S3 bucket."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from typing import IO, Protocol

from django.conf import settings

from core.errors import Unavailable
from posts.media.disk import Disk
from posts.models import Upload

logger = logging.getLogger(__name__)


class Storage(Protocol):
    """Each call raises OSError when the storage fails."""

    def check_space(self, size: int) -> None:
        """Raise Unavailable if there is no space for a file of this size."""

    def upload_url_lifetime(self) -> timedelta:
        """Return for how long a URL that is made now can work, in whole seconds."""

    def upload_url(self, upload: Upload, lifetime: timedelta) -> str:
        """Return a URL that takes a PUT of the upload's bytes with no other credential."""

    def has(self, key: str) -> bool: ...

    def open(self, key: str) -> AbstractContextManager[IO[bytes]]:
        """Return a stream of one version of the file, or raise FileNotFoundError."""

    def save(self, key: str, content: IO[bytes], content_type: str) -> None:
        """Store a file durably, all at once. No shared cache may keep it yet."""

    def move(self, *, source: str, target: str) -> None:
        """Rename a file, if it is there. No shared cache may keep it afterwards."""

    def set_cache_control(self, key: str, cache_control: str) -> None:
        """Have a file sent with this header, if it is there."""

    def delete(self, key: str) -> None:
        """Remove a file, if it is there."""


@contextmanager
def storage() -> Iterator[Storage]:
    """Give the site's storage to a block, and turn its failures into a 503 with `Retry-After`."""
    try:
        yield _configured()
    except OSError as error:
        logger.warning("Media storage is unavailable: %s", error)
        detail = "Media storage is unavailable."
        raise Unavailable("storage_unavailable", detail, retry_after=5) from error


def _configured() -> Storage:
    if not settings.FEEDSITE_S3_BUCKET:
        return Disk(settings.FEEDSITE_DATA / "files")
    from posts.media.s3 import Bucket  # boto3 is slow to import, and big.

    return Bucket(settings.FEEDSITE_S3_BUCKET)
