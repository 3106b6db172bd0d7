"""Uploads as a moderator sees them: also while their post is taken down."""

import shutil
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from posts.media import serving
from posts.media.fates import Fate, fate_of
from posts.media.storage import storage


def copy_of(key: str) -> tuple[IO[bytes], str]:
    """Return an open copy of the file, which outlives a bucket's stream, and its content type."""
    file = serving.find(key)
    if file and fate_of(file) is not Fate.REMOVED:
        with storage() as files:
            for place in (file.key, file.withheld_key):
                with suppress(FileNotFoundError), files.open(place) as content:
                    copy = TemporaryFile()  # noqa: SIM115 - the response closes it
                    shutil.copyfileobj(content, copy)
                    copy.seek(0)
                    return copy, file.content_type
    raise serving.not_found()
