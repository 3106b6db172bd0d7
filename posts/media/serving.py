"""Finding a file to serve. PostgreSQL has the last word here too."""

from contextlib import suppress
from typing import IO

from core.errors import NotFound
from posts.media.disk import Disk
from posts.media.file_state import FileStatus, state_of
from posts.media.storage import storage
from posts.models import MediaFile


def find(key: str) -> MediaFile | None:
    # A key comes from a URL, and PostgreSQL takes no NUL.
    return MediaFile.objects.filter(key=key).first() if key.isprintable() else None


def not_found() -> NotFound:
    return NotFound("media_not_found", "There is no such file.")


def open_published(key: str) -> tuple[IO[bytes], str, str]:
    """Return the open file on local disk, its content type and its `Cache-Control`."""
    file = find(key)
    with storage() as files:
        if (
            file
            and isinstance(files, Disk)
            and (state := state_of(file)).status is FileStatus.SERVED
        ):
            # A restored post's file need not wait for a worker to move it back.
            for place in file.keys:
                with suppress(FileNotFoundError):
                    return files.open(place), file.content_type, state.cache_control
    raise not_found()
