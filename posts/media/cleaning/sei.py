"""Removing those SEI messages of H.264 and HEVC that a player does not need.

FFmpeg's filters remove only whole units, and one unit can hold both kinds of message. The data
here is an Annex B byte stream: each unit follows a start code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_KEPT = {
    6,  # Recovery point: where decoding can start in a stream that has no IDR frame.
    45,  # Frame packing arrangement.
    47,  # Display orientation.
    137,  # Mastering display colour volume.
    144,  # Content light level.
    147,  # Alternative transfer characteristics, which signals HLG.
    148,  # Ambient viewing environment.
    149,  # Content colour volume.
}
_START_CODE = b"\0\0\1"
_STOP_BIT = b"\x80"
_MESSAGE_HEADER = re.compile(rb"(\xff*+.)(\xff*+.)", re.DOTALL)
"""A type and a size. Each is the sum of its bytes."""
_NEEDS_ESCAPE = re.compile(rb"\0\0(?=[\0-\3])")


class Syntax(NamedTuple):
    """How a codec marks a unit as SEI."""

    header_bytes: int
    type_mask: int
    sei_types: tuple[int, ...]
    """Values of the unit's first byte under the mask."""


SYNTAXES = {"h264": Syntax(1, 0x1F, (6,)), "hevc": Syntax(2, 0x7E, (39 << 1, 40 << 1))}


def strip(stream: bytes, syntax: Syntax) -> bytes:
    """Return the stream with only the needed messages. It is never longer."""
    units = (_strip_unit(unit.rstrip(b"\0"), syntax) for unit in stream.split(_START_CODE))
    return b"".join(_START_CODE + unit for unit in units if unit)


def _strip_unit(unit: bytes, syntax: Syntax) -> bytes:
    if not unit or unit[0] & syntax.type_mask not in syntax.sei_types:
        return unit
    header, body = unit[: syntax.header_bytes], unit[syntax.header_bytes :]
    kept = b"".join(_kept_messages(body.replace(b"\0\0\3", b"\0\0")))
    return kept and header + _NEEDS_ESCAPE.sub(b"\0\0\3", kept) + _STOP_BIT


def _kept_messages(body: bytes) -> Iterator[bytes]:
    start = 0
    while header := _MESSAGE_HEADER.match(body, start):
        end = header.end() + sum(header[2])
        # A message that runs over the stop bit is malformed, and decoders ignore it too.
        if sum(header[1]) in _KEPT and end < len(body):
            yield body[start:end]
        start = end
