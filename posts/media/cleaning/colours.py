"""Converting to sRGB those colours that a file describes by the code points of ITU-T H.273.

A JPEG or a WebP cannot hold these codes, and HDR or wide-gamut pixels look pale without them.
FFmpeg has such a conversion too, but it takes seconds to build its table.
"""

import math
from collections.abc import Callable
from functools import cache, partial

from PIL import Image, ImageFilter

Colour = tuple[float, ...]

_DISPLAY_P3, _BT_2020 = 12, 9
_PQ, _HLG = 16, 18

_UNCHANGED = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_TO_SRGB_PRIMARIES = {
    _DISPLAY_P3: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0982)),
    _BT_2020: ((1.6605, -0.5876, -0.0729), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1188)),
}
_WHITE_NITS = 203
"""The brightness of white paper in HDR, from ITU-R BT.2408."""
_KNEE = 0.5
"""HDR light above this share of white is compressed, to leave room for highlights."""
_TABLE_SIDE = 25


def to_srgb(image: Image.Image, *, primaries: int, transfer: int) -> Image.Image:
    """Convert an RGB or RGBA picture. One that is sRGB, or close to it, is returned as it is."""
    if primaries not in _TO_SRGB_PRIMARIES and transfer not in _HDR_TO_LIGHT:
        return image
    return image.filter(_table(primaries, transfer))


@cache
def _table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    return ImageFilter.Color3DLUT.generate(_TABLE_SIDE, partial(_convert, primaries, transfer))


def _convert(primaries: int, transfer: int, *signal: float) -> Colour:
    red, green, blue = _HDR_TO_LIGHT.get(transfer, _srgb_to_light)(signal)
    matrix = _TO_SRGB_PRIMARIES.get(primaries, _UNCHANGED)
    light = tuple(max(r * red + g * green + b * blue, 0) for r, g, b in matrix)
    if transfer in _HDR_TO_LIGHT and (peak := max(light)) > _KNEE:
        compressed = _KNEE + (1 - _KNEE) * (peak - _KNEE) / (peak + 1 - 2 * _KNEE)
        light = tuple(one * compressed / peak for one in light)
    return tuple(
        12.92 * one if one <= 0.0031308 else 1.055 * min(one, 1) ** (1 / 2.4) - 0.055
        for one in light
    )


def _srgb_to_light(signal: Colour) -> Colour:
    return tuple(
        one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in signal
    )


def _pq_to_light(signal: Colour) -> Colour:
    """The PQ curve of ITU-R BT.2100."""
    roots = (one ** (1 / 78.84375) for one in signal)
    ratios = (max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root) for root in roots)
    return tuple(ratio ** (16_384 / 2_610) * 10_000 / _WHITE_NITS for ratio in ratios)


def _hlg_to_light(signal: Colour) -> Colour:
    """The HLG curve of ITU-R BT.2100, for a display of 1,000 nits."""
    red, green, blue = scene = [
        one**2 / 3 if one <= 0.5 else (math.exp((one - 0.55991073) / 0.17883277) + 0.28466892) / 12
        for one in signal
    ]
    gain = (0.2627 * red + 0.6780 * green + 0.0593 * blue) ** 0.2 * 1_000 / _WHITE_NITS
    return tuple(one * gain for one in scene)


_HDR_TO_LIGHT: dict[int, Callable[[Colour], Colour]] = {_PQ: _pq_to_light, _HLG: _hlg_to_light}
