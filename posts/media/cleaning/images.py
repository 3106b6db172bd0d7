"""Cleaning a picture. It is encoded again only if it has an EXIF orientation to apply."""

import struct
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, ImageSequence, JpegImagePlugin, PngImagePlugin

from posts.media.cleaning import Cleaned, previews
from posts.media.cleaning.stripping import png_colour_chunks, strip
from posts.media.rules import too_large

MAX_SIDE = 32_768
MAX_PIXELS = 64_000_000
MAX_FRAMES = 1_000
MAX_ANIMATION_PIXELS = 250_000_000

_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""The operation that applies each EXIF orientation."""

# Pillow's own limit is less strict than `check_size`, which runs before anything is decoded.
Image.MAX_IMAGE_PIXELS = None


def clean(source: Path, target: Path | None, preview: Path, content_type: str) -> Cleaned:
    original = source.read_bytes()
    cleaned = strip(original, content_type)
    small = _decode(cleaned, content_type)
    if (method := _transpose_for(original, content_type)) is not None:
        cleaned = strip(_transposed(cleaned, content_type, method), content_type)
        small = small.transpose(method)
    if target:
        target.write_bytes(cleaned)
    return Cleaned(content_type, *_open(cleaned, content_type).size, previews.write(small, preview))


def _open(data: bytes, content_type: str) -> Image.Image:
    return Image.open(BytesIO(data), formats=[content_type.removeprefix("image/").upper()])


def _decode(data: bytes, content_type: str) -> Image.Image:
    """Check that every frame can be decoded, and return the first at the size of a preview."""
    image = _open(data, content_type)
    frames, size = getattr(image, "n_frames", 1), previews.size_for(*image.size)
    check_size(image.size, frames=frames)
    image.draft(None, size)  # All of a JPEG's data is still read, but at a smaller scale.
    small = previews.shrink(image, size)
    for frame in ImageSequence.Iterator(image):
        check_size(frame.size, frames=frames)  # A later frame of a GIF can enlarge it.
        frame.load()
    return small


def check_size(size: tuple[int, int], *, frames: int) -> None:
    pixels = size[0] * size[1]
    if pixels > MAX_PIXELS or max(size) > MAX_SIDE:
        raise too_large(f"A picture may have {MAX_PIXELS:,} pixels, and {MAX_SIDE:,} on a side.")
    if frames > MAX_FRAMES or frames * pixels > MAX_ANIMATION_PIXELS:
        raise too_large(
            f"An animation may have {MAX_FRAMES:,} frames, "
            f"and {MAX_ANIMATION_PIXELS:,} pixels in all of them."
        )


def _transpose_for(original: bytes, content_type: str) -> Image.Transpose | None:
    # Metadata that cannot be read is ignored, as image viewers ignore it.
    with suppress(OSError, SyntaxError, ValueError, TypeError, struct.error):
        return _TRANSPOSES.get(
            _open(original, content_type).getexif().get(ExifTags.Base.Orientation, 1)
        )
    return None


def _transposed(data: bytes, content_type: str, method: Image.Transpose) -> bytes:
    image = _open(data, content_type)
    options = _encoding_of(image, data)
    first, *rest = ImageSequence.all_frames(image, lambda frame: frame.transpose(method))
    if rest:
        durations = [frame.info.get("duration", 0) for frame in (first, *rest)]
        loop = image.info.get("loop", 0)
        options |= {"save_all": True, "append_images": rest, "duration": durations, "loop": loop}
        if image.format == "PNG":  # The frames are whole pictures by now.
            options |= {"blend": 0, "disposal": 0}
    output = BytesIO()
    first.save(output, image.format, icc_profile=image.info.get("icc_profile"), **options)
    return output.getvalue()


def _encoding_of(image: Image.Image, data: bytes) -> dict[str, Any]:
    """Return the options that lose the least quality when this picture is saved again."""
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
    if image.format == "WEBP":
        return {"lossless": b"VP8L" in data, "quality": 90}
    colour = PngImagePlugin.PngInfo()
    for kind, content in png_colour_chunks(data):
        colour.add(kind, content)
    return {"pnginfo": colour}
