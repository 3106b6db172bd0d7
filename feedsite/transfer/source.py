"""A file's bytes as lines of text, none of them big enough to exhaust memory."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO

MAX_LINE_LENGTH = 1_000_000

_GZIP_MAGIC = b"\x1f\x8b"


class UnreadableFile(Exception):
    """Nothing beyond this point in the file can be trusted."""


def read_lines(file: io.BufferedReader) -> Iterator[str]:
    """Yield each line with its ending. The file may be gzipped, whatever its name."""
    binary: IO[bytes] | gzip.GzipFile = file
    if file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
        binary = gzip.GzipFile(fileobj=file)
    text = io.TextIOWrapper(binary, encoding="utf-8-sig", newline="")
    number = 1
    try:
        while line := text.readline(MAX_LINE_LENGTH + 1):
            if len(line) > MAX_LINE_LENGTH:
                raise UnreadableFile(f"Line {number} has over {MAX_LINE_LENGTH:,} characters.")
            yield line
            number += 1
    except UnicodeDecodeError as error:
        number += error.object.count(b"\n", 0, error.start)
        raise UnreadableFile(
            f"Line {number} is not UTF-8 text. Save the file as UTF-8 (in Excel, as CSV UTF-8)."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableFile(f"The file breaks off at line {number}: {error}.") from None
    finally:
        # The wrapper would close the file, which is the caller's.
        if not text.closed:
            text.detach()
