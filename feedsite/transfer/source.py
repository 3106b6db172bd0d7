"""Reads a file as lines of text. A line's length is limited, so that it cannot use up memory."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

MAX_LINE_LENGTH = 1_000_000

_GZIP_MAGIC = b"\x1f\x8b"
_BYTE_ORDER_MARK = "\ufeff"
_BLOCK_LENGTH = 65_536
_READ_ERRORS = (OSError, EOFError, zlib.error)


class UnreadableFile(Exception):
    """The rest of the file cannot be read reliably, so the import stops."""


class Source:
    """A file that can be read more than once. It may be gzipped, whatever its name."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = file
        self._encoding = encoding

    def lines(self) -> Iterator[str]:
        """Yield each line with its ending, from the start."""
        number = 1
        try:
            with self._text() as text:
                line = text.readline(MAX_LINE_LENGTH + 1).removeprefix(_BYTE_ORDER_MARK)
                while line:
                    if len(line) > MAX_LINE_LENGTH:
                        limit = f"{MAX_LINE_LENGTH:,}"
                        raise UnreadableFile(f"Line {number} has over {limit} characters.")
                    yield line
                    number += 1
                    line = text.readline(MAX_LINE_LENGTH + 1)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object.count(b"\n", 0, error.start)
            raise UnreadableFile(
                f"Line {number} is not {self._encoding} text. Name the file's encoding, as in "
                "--encoding cp1252 or --encoding utf-16."
            ) from None
        except _READ_ERRORS as error:
            raise UnreadableFile(f"The file cannot be read from line {number}: {error}.") from None

    def readable_lines(self) -> Iterator[str]:
        """Yield the lines before the first error. The second pass will report that error."""
        with suppress(UnreadableFile):
            yield from self.lines()

    def may_hold(self, *patterns: re.Pattern[str]) -> bool:
        """Return False if no line has a match. This is much faster than a loop over the lines."""
        with suppress(UnicodeError, *_READ_ERRORS), self._text() as text:
            while block := text.read(_BLOCK_LENGTH) + text.readline(MAX_LINE_LENGTH):
                if any(pattern.search(block) for pattern in patterns):
                    return True
            return False
        return True

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        self._file.seek(0)
        is_gzip = self._file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
        self._file.seek(0)
        binary = gzip.GzipFile(fileobj=self._file, mode="rb") if is_gzip else self._file
        text = io.TextIOWrapper(binary, encoding=self._encoding, newline="")
        try:
            yield text
        finally:
            # The wrapper would close the file, which belongs to the caller.
            if not text.closed:
                text.detach()
