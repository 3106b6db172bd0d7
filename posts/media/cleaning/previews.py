"""Making a file's preview and its placeholder from one decoded picture."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import blurhash
from PIL import Image, ImageCms

from posts.media.rules import PREVIEW_SIDE

_HASHED_SIDE = 24


def size_for(width: int, height: int) -> tuple[int, int]:
    """Return the size of a picture's preview. A small picture is not enlarged."""
    scale = min(PREVIEW_SIDE / max(width, height), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def in_eight_bits(image: Image.Image) -> Image.Image:
    """Return the picture as L, RGB, RGBA or CMYK."""
    if image.mode == "I;16":  # `convert` would clip these values, and not scale them.
        return image.point(lambda value: value / 257).convert("L")
    if image.has_transparency_data and image.mode != "RGBA":
        return image.convert("RGBA")
    return image.convert("RGB") if image.mode in ("1", "P") else image


def shrink(image: Image.Image, size: tuple[int, int] | None = None) -> Image.Image:
    """Return a copy of a preview's size, as sRGB with or without transparency."""
    size, profile = size or size_for(*image.size), image.info.get("icc_profile")
    small = in_eight_bits(image).resize(size, Image.Resampling.BICUBIC, reducing_gap=1.5)
    mode = "RGBA" if small.mode == "RGBA" else "RGB"
    # A profile that cannot be used is ignored, as image viewers ignore it.
    with suppress(ImageCms.PyCMSError):
        if profile:
            srgb = ImageCms.createProfile("sRGB")
            small = (
                ImageCms.profileToProfile(small, BytesIO(profile), srgb, outputMode=mode) or small
            )
    return small.convert(mode)


def write(small: Image.Image, target: Path) -> str:
    """Write the pixels of a shrunk picture, and nothing else of it. Return its BlurHash."""
    small.info.clear()
    small.save(target, "WEBP", quality=80, method=2)
    # A BlurHash has no transparency.
    tiny = small.resize((_HASHED_SIDE, _HASHED_SIDE), Image.Resampling.BOX).convert("RGBA")
    tiny = Image.alpha_composite(Image.new("RGBA", tiny.size, "white"), tiny)
    rows = [[tiny.getpixel((x, y)) for x in range(tiny.width)] for y in range(tiny.height)]
    placeholder: str = blurhash.encode(rows, *((4, 3) if small.width >= small.height else (3, 4)))
    return placeholder
