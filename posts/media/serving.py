"""Opening a stored file for a client or a moderator, if the state of its post allows that."""

import shutil
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from core.db import pool
from core.errors import NotFound
from posts.media.disk import Disk
from posts.media.file_state import FileStatus, state_of
from posts.media.rules import PREVIEW_SUFFIX, PREVIEW_TYPE
from posts.media.storage import storage
from posts.models import MediaFile


class _Found(NamedTuple):
    file: MediaFile
    locations: list[str]
    content_type: str


def _find(key: str) -> _Found:
    """Look up the key of a file, or of a preview, which follows the rules of its file."""
    # A key comes from a URL, and PostgreSQL refuses text with a NUL.
    named = MediaFile.objects.filter(key=key.removesuffix(PREVIEW_SUFFIX))
    if not key.isprintable() or (file := named.first()) is None:
        raise _not_found()
    if key == file.key:
        return _Found(file, file.keys, file.content_type)
    return _Found(file, file.preview_keys, PREVIEW_TYPE)


def _not_found() -> NotFound:
    return NotFound("media_not_found", "There is no such file.")


def open_published(key: str) -> tuple[IO[bytes], str, str]:
    """Return the open file on local disk, its content type and its `Cache-Control`."""
    file, locations, content_type = _find(key)
    with storage() as files:
        if isinstance(files, Disk):
            state = state_of(file)
            if state.status is FileStatus.SERVED:
                # Try every key, so that a restored post's file is served before a worker moves it.
                for location in locations:
                    with suppress(FileNotFoundError):
                        return files.open(location), content_type, state.cache_control
    raise _not_found()


def copy_for_moderator(key: str) -> tuple[IO[bytes], str]:
    """Return an open copy of a file and its content type, even while its post is hidden.

    It is a copy because a bucket's stream is closed before the response is sent.
    """
    file, locations, content_type = _find(key)
    if state_of(file).status is not FileStatus.REMOVED:
        with pool.released(), storage() as files:
            # A worker may be moving it, in either direction.
            for location in (key, *locations):
                with suppress(FileNotFoundError), files.open(location) as content:
                    copy = TemporaryFile()  # noqa: SIM115 - the response closes it
                    shutil.copyfileobj(content, copy)
                    copy.seek(0)
                    return copy, content_type
    raise _not_found()
