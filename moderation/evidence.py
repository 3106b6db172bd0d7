"""Uploads as a moderator sees them: also while their post is hidden."""

import shutil
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from core.db import pool
from posts.media import serving
from posts.media.file_state import FileStatus, state_of
from posts.media.storage import storage


def copy_of(key: str) -> tuple[IO[bytes], str]:
    """Return an open copy of the file, which outlives a bucket's stream, and its content type."""
    file = serving.find(key)
    if file and state_of(file).status is not FileStatus.REMOVED:
        with pool.released(), storage() as files:
            # A worker may be moving it, in either direction.
            for place in (file.key, *file.keys):
                with suppress(FileNotFoundError), files.open(place) as content:
                    copy = TemporaryFile()  # noqa: SIM115 - the response closes it
                    shutil.copyfileobj(content, copy)
                    copy.seek(0)
                    return copy, file.content_type
    raise serving.not_found()
