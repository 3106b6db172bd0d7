"""The two things in a WebM file that FFmpeg does not check or clean."""

from typing import IO

from posts.media.rules import corrupt

_SEGMENT = b"\x18\x53\x80\x67"
_NO_COMMENTS = b"\3vorbis" + bytes(8) + b"\1"


def check_whole(file: IO[bytes], *, file_size: int) -> None:
    """Refuse a file that is shorter than it says. A browser's recording does not state its size."""
    start = file.read(1_024)
    file.seek(0)
    at = start.index(_SEGMENT) + len(_SEGMENT)
    # The first set bit ends the number's length. All ones after that bit mean "unknown".
    length = 9 - start[at].bit_length()
    unknown = 2 ** (7 * length) - 1
    size = int.from_bytes(start[at : at + length]) & unknown
    if size != unknown and at + length + size > file_size:
        raise corrupt()


def without_vorbis_comments(extradata: bytes) -> bytes:
    """Empty the second of Vorbis's three headers, which holds tags.

    The data has a count, the sizes of two headers, and the headers. A size is a sum of bytes that
    ends with one below 255, and the first header has a size of 30.
    """
    if extradata[:2] != bytes([2, 30]):
        raise corrupt()
    start = len(extradata) - len(extradata[2:].lstrip(b"\xff")) + 1
    identification, setup = extradata[start : start + 30], start + 30 + sum(extradata[2:start])
    return bytes([2, 30, len(_NO_COMMENTS)]) + identification + _NO_COMMENTS + extradata[setup:]
