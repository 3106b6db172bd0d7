"""Storage in a local folder. The site's own views take the uploads and serve the files."""

import os
import secrets
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.signing import Signer

from core.concurrency import in_thread
from posts.media import space
from posts.media.rules import BLOCK_BYTES, UPLOAD_URL_LIFETIME
from posts.models import Upload


def upload_signer() -> Signer:
    return Signer(salt="upload", sep=".")


class Disk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def check_space(self, size: int) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        space.check_disk(self._folder, size)

    def upload_url_lifetime(self) -> timedelta:
        return UPLOAD_URL_LIFETIME

    def upload_url(self, upload: Upload, lifetime: timedelta) -> str:
        return f"{settings.FEEDSITE_PUBLIC_URL}/uploads/{upload_signer().sign(upload.id)}"

    def has(self, key: str) -> bool:
        try:
            (self._folder / key).stat()
        except FileNotFoundError:
            return False
        return True

    def open(self, key: str) -> IO[bytes]:
        return (self._folder / key).open("rb")

    def save(self, key: str, content: IO[bytes], content_type: str) -> None:
        in_thread(self._write, key, content)

    def _write(self, key: str, content: IO[bytes]) -> None:
        path = self._make_folder_for(key)
        partial = path.with_suffix(f".{secrets.token_hex(8)}.part")
        try:
            with partial.open("wb") as file:
                # Check the space before each block, because other uploads are being written too.
                while block := content.read(BLOCK_BYTES):
                    space.check_disk(path.parent, len(block))
                    file.write(block)
                file.flush()
                os.fsync(file.fileno())
            _rename_durably(partial, path)
        finally:
            partial.unlink(missing_ok=True)

    def move(self, *, source: str, target: str) -> None:
        with suppress(FileNotFoundError):
            _rename_durably(self._folder / source, self._make_folder_for(target))

    def set_cache_control(self, key: str, cache_control: str) -> None:
        """The view that serves a file computes this header for each request."""

    def delete(self, key: str) -> None:
        (self._folder / key).unlink(missing_ok=True)

    def _make_folder_for(self, key: str) -> Path:
        path = self._folder / key
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path


def _rename_durably(source: Path, target: Path) -> None:
    source.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
