"""Uploads as a moderator sees them: also while their post is taken down."""

import shutil
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from core.errors import NotFound
from posts.media.fates import Fate, fate_of
from posts.media.storage import storage
from posts.models import MediaFile


def copy_of(key: str) -> tuple[IO[bytes], str]:
    """Return an open copy of the file, which outlives a bucket's stream, and its content type."""
    file = MediaFile.objects.filter(key=key).first() if key.isprintable() else None
    if file and fate_of(file) is not Fate.REMOVED:
        with storage() as files:
            for place in (file.key, file.withheld_key):
                with suppress(FileNotFoundError), files.open(place) as content:
                    copy = TemporaryFile()  # noqa: SIM115 - the response closes it
                    shutil.copyfileobj(content, copy)
                    copy.seek(0)
                    return copy, file.content_type
    raise NotFound("media_not_found", "There is no such file.")
