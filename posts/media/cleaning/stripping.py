"""Copying only those parts of an image file that are needed to draw it.

Nothing is decoded, so pixels, colours, transparency and timing stay exactly as they are. Each
function lists what to keep, stops where the image ends, and raises if the file ends before that.
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from io import BytesIO

from posts.media.rules import corrupt

# Start of frame, Huffman and quantisation tables, start of scan, restart interval.
_JPEG_CODING = {0xC0, 0xC1, 0xC2, 0xC4, 0xDB, 0xDA, 0xDD}
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_SCAN, _JPEG_END = 0xDA, 0xD9

_PNG_COLOUR = {b"gAMA", b"cHRM", b"sRGB", b"sBIT", b"cICP", b"mDCV", b"cLLI"}
_PNG_ANIMATION = {b"acTL", b"fcTL", b"fdAT"}
_PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP"} | _PNG_COLOUR | _PNG_ANIMATION

_WEBP_CHUNKS = {b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF"}
_WEBP_HAS_EXIF_OR_XMP = 0b1100

_GIF_TIMING = b"\xf9"
# Frame timing, the loop count under both of its names, and the colour profile.
_GIF_EXTENSIONS = (
    _GIF_TIMING,
    b"\xff\x0bNETSCAPE2.0",
    b"\xff\x0bANIMEXTS1.0",
    b"\xff\x0bICCRGBG1012",
)


class _Reader(BytesIO):
    def take(self, count: int) -> bytes:
        taken = self.read(count)
        if len(taken) != count:
            raise corrupt()
        return taken


def _jpeg(data: bytes) -> Iterator[bytes]:
    yield data[:2]
    marker = _JPEG_MARKER.search(data, 2)
    while marker and (kind := marker[0][1]) != _JPEG_END:
        start = marker.end()
        end = start + int.from_bytes(data[start : start + 2])
        if content := _jpeg_segment(kind, data[start + 2 : end]):
            yield marker[0] + (len(content) + 2).to_bytes(2) + content
        marker = _JPEG_MARKER.search(data, end)
        if marker and kind == _JPEG_SCAN:
            yield data[end : marker.start()]
    if not marker:
        raise corrupt()
    yield marker[0]


def _jpeg_segment(kind: int, content: bytes) -> bytes | None:
    if kind in _JPEG_CODING or (kind == 0xE2 and content.startswith(b"ICC_PROFILE\0")):
        return content
    # These two name the colour space. The first can also hold a thumbnail.
    if kind == 0xE0 and content.startswith(b"JFIF\0"):
        return content[:12] + b"\0\0"
    if kind == 0xEE and content.startswith(b"Adobe"):
        return content[:12]
    return None


def _png(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    for kind, content, checksum in _png_chunks(data):
        if kind in _PNG_CHUNKS:
            if zlib.crc32(kind + content) != int.from_bytes(checksum):
                raise corrupt()
            yield len(content).to_bytes(4) + kind + content + checksum


def png_colour_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """Return the chunks, other than a profile, that say what a PNG's colours mean."""
    return [(kind, content) for kind, content, _ in _png_chunks(data) if kind in _PNG_COLOUR]


def _png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    file, kind = _Reader(data[8:]), b""
    while kind != b"IEND":
        length, kind = struct.unpack(">I4s", file.take(8))
        yield kind, file.take(length), file.take(4)


def _webp(data: bytes) -> Iterator[bytes]:
    file = _Reader(data)
    _, length, form = struct.unpack("<4sI4s", file.take(12))
    yield _riff_chunk(b"RIFF", form + b"".join(_webp_chunks(file.take(length - 4))))


def _webp_chunks(data: bytes) -> Iterator[bytes]:
    file = _Reader(data)
    while file.tell() < len(data):
        kind, length = struct.unpack("<4sI", file.take(8))
        content = file.take(length)
        file.read(length % 2)
        if kind == b"VP8X":
            content = bytes([content[0] & ~_WEBP_HAS_EXIF_OR_XMP]) + content[1:10]
        elif kind == b"ANMF":  # A frame has chunks of its own.
            content = content[:16] + b"".join(_webp_chunks(content[16:]))
        if kind in _WEBP_CHUNKS:
            yield _riff_chunk(kind, content)


def _riff_chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack("<4sI", kind, len(content)) + content + bytes(len(content) % 2)


def _gif(data: bytes) -> Iterator[bytes]:
    file = _Reader(data)
    screen = file.take(13)
    yield screen + _gif_palette(file, flags=screen[10])
    awaits_frame = True
    # Some encoders leave out the trailer, so the file may end wherever no frame is announced.
    while (introducer := file.read(1)) not in (b";", b""):
        if introducer == b",":
            awaits_frame = False
            frame = file.take(9)
            palette = _gif_palette(file, flags=frame[8])
            yield introducer + frame + palette + file.take(1) + _gif_blocks(file)
        elif introducer == b"!":
            extension = file.take(1) + _gif_blocks(file)
            awaits_frame |= extension.startswith(_GIF_TIMING)
            if extension.startswith(_GIF_EXTENSIONS):
                yield introducer + extension
        elif introducer != b"\0":  # Some encoders pad between blocks.
            raise corrupt()
    if awaits_frame and not introducer:
        raise corrupt()
    yield b";"


def _gif_palette(file: _Reader, *, flags: int) -> bytes:
    return file.take(3 * 2 ** ((flags & 7) + 1)) if flags & 0x80 else b""


def _gif_blocks(file: _Reader) -> bytes:
    blocks = bytearray()
    while (length := file.take(1)) != b"\0":
        blocks += length + file.take(length[0])
    return bytes(blocks + length)


_PARTS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "image/jpeg": _jpeg,
    "image/png": _png,
    "image/webp": _webp,
    "image/gif": _gif,
}


def strip(data: bytes, content_type: str) -> bytes:
    return b"".join(_PARTS[content_type](data))
