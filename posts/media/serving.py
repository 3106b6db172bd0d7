"""Finding a file to serve. PostgreSQL has the last word here too."""

from contextlib import suppress
from typing import IO

from core.errors import NotFound
from posts.media.disk import Disk
from posts.media.fates import Fate, fate_of
from posts.media.storage import storage
from posts.models import MediaFile


def find(key: str) -> MediaFile | None:
    # A key comes from a URL, and PostgreSQL takes no NUL.
    return MediaFile.objects.filter(key=key).first() if key.isprintable() else None


def not_found() -> NotFound:
    return NotFound("media_not_found", "There is no such file.")


def open_published(key: str) -> tuple[IO[bytes], str]:
    """Return the open file on local disk, and its content type."""
    file = find(key)
    with storage() as files:
        if file and isinstance(files, Disk) and fate_of(file) is Fate.SERVED:
            # A restored post's file need not wait for a worker to move it back.
            for place in (file.withheld_key, file.key):
                with suppress(FileNotFoundError):
                    return files.open(place), file.content_type
    raise not_found()
