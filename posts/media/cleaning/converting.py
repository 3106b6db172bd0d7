"""Converting HEIC and AVIF to a JPEG, or to a WebP if they are transparent or animated.

Only pixels and an ICC profile reach the new file. So depth maps, gain maps and thumbnails go too.
"""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import pillow_heif
from PIL import AvifImagePlugin, Image, ImageOps, ImageSequence

from posts.media.cleaning import Cleaned, colours, previews
from posts.media.cleaning.images import check_size
from posts.media.rules import AVIF, too_large

_QUALITY = 88
_MAX_WEBP_SIDE = 16_383
_CODE_POINTS = re.compile(rb"\0\0\0\x13colrnclx(..)(..)", re.DOTALL)
"""The box with an AVIF's primaries and transfer function, which Pillow does not report."""

# By default each core gets a thread, and their stacks count against the limit on memory.
AvifImagePlugin.DEFAULT_MAX_THREADS = pillow_heif.options.DECODE_THREADS


def clean(source: Path, target: Path, preview: Path, content_type: str) -> Cleaned:
    frames, profile = _decode_avif(source) if content_type == AVIF else _decode_heif(source)
    first, *rest = frames
    options: dict[str, Any] = {"quality": _QUALITY, "icc_profile": profile}
    if rest:
        durations = [frame.info["duration"] for frame in frames]
        options |= {"save_all": True, "append_images": rest, "duration": durations}
    elif first.mode == "RGBA" and first.getchannel("A").getextrema() == (255, 255):
        first = first.convert("RGB")
    format_ = "WEBP" if rest or first.mode == "RGBA" else "JPEG"
    if format_ == "WEBP" and max(first.size) > _MAX_WEBP_SIDE:
        raise too_large(
            f"A transparent or animated HEIC or AVIF may have {_MAX_WEBP_SIDE:,} pixels on a side."
        )
    first.info = {"icc_profile": profile}
    first.save(target, format_, method=1, **options)
    placeholder = previews.write(previews.shrink(first), preview)
    return Cleaned(f"image/{format_.lower()}", *first.size, placeholder)


def _decode_heif(source: Path) -> tuple[list[Image.Image], bytes | None]:
    """Return the primary picture. libheif crops, rotates and mirrors it."""
    file = pillow_heif.open_heif(source, remove_stride=False)
    check_size(file.size, frames=1)
    image = previews.in_eight_bits(file[file.primary_index].to_pillow())
    if image.mode != "L" and (codes := file.info.get("nclx_profile")):
        primaries, transfer = codes["color_primaries"], codes["transfer_characteristics"]
        image = colours.to_srgb(image, primaries=primaries, transfer=transfer)
    return [image], file.info.get("icc_profile")


def _decode_avif(source: Path) -> tuple[list[Image.Image], bytes | None]:
    data = source.read_bytes()
    image = Image.open(BytesIO(data), formats=["AVIF"])
    check_size(image.size, frames=getattr(image, "n_frames", 1))
    profile = image.info.get("icc_profile")
    codes = None if profile else _CODE_POINTS.search(data)
    frames = []
    for frame in ImageSequence.Iterator(image):
        # Pillow reports the container's rotation and mirroring as an EXIF orientation.
        upright = ImageOps.exif_transpose(frame)
        if codes and upright.mode != "L":
            primaries, transfer = map(int.from_bytes, codes.groups())
            upright = colours.to_srgb(upright, primaries=primaries, transfer=transfer)
        frames.append(upright)
    return frames, profile
