"""Opening a stored file for a client or a moderator, if the state of its post allows that."""

import shutil
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from core.db import pool
from core.errors import NotFound
from posts.media.disk import Disk
from posts.media.file_state import FileStatus, state_of
from posts.media.storage import storage
from posts.models import MediaFile


def _find(key: str) -> MediaFile | None:
    # A key comes from a URL, and PostgreSQL refuses text with a NUL.
    return MediaFile.objects.filter(key=key).first() if key.isprintable() else None


def _not_found() -> NotFound:
    return NotFound("media_not_found", "There is no such file.")


def open_published(key: str) -> tuple[IO[bytes], str, str]:
    """Return the open file on local disk, its content type and its `Cache-Control`."""
    file = _find(key)
    with storage() as files:
        if file and isinstance(files, Disk):
            state = state_of(file)
            if state.status is FileStatus.SERVED:
                # Try every key, so that a restored post's file is served before a worker moves it.
                for location in file.keys:
                    with suppress(FileNotFoundError):
                        return files.open(location), file.content_type, state.cache_control
    raise _not_found()


def copy_for_moderator(key: str) -> tuple[IO[bytes], str]:
    """Return an open copy of a file and its content type, even while its post is hidden.

    It is a copy because a bucket's stream is closed before the response is sent.
    """
    file = _find(key)
    if file and state_of(file).status is not FileStatus.REMOVED:
        with pool.released(), storage() as files:
            # A worker may be moving it, in either direction.
            for location in (file.key, *file.keys):
                with suppress(FileNotFoundError), files.open(location) as content:
                    copy = TemporaryFile()  # noqa: SIM115 - the response closes it
                    shutil.copyfileobj(content, copy)
                    copy.seek(0)
                    return copy, file.content_type
    raise _not_found()
