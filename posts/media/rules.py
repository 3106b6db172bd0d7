"""What may be uploaded, and for how long."""

from datetime import timedelta
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from core.errors import Invalid
from core.validation import check_text

MAX_IMAGE_BYTES = 20 * 2**20
MAX_VIDEO_BYTES = 100 * 2**20
MAX_ALT_LENGTH = 2_000
BLOCK_BYTES = 256 * 1024
"""How much of an upload is copied at a time."""

UPLOAD_URL_LIFETIME = timedelta(hours=1)
"""How long an upload's URL works, at most."""
GRACE = timedelta(hours=1)
"""How long after that an uploaded file can still be published."""

PREVIEW_SIDE = 1_280
"""The longer side of a preview, at most, in pixels."""
PREVIEW_TYPE = "image/webp"
PREVIEW_SUFFIX = ".preview.webp"
"""A preview's key is that of its file, with this added."""


class Format(NamedTuple):
    signature: bytes
    """A pattern for the first bytes of such a file."""
    max_bytes: int = MAX_IMAGE_BYTES


AVIF, HEIC, HEIF = "image/avif", "image/heic", "image/heif"
MP4, QUICKTIME, WEBM = "video/mp4", "video/quicktime", "video/webm"
FORMATS = {
    "image/jpeg": Format(rb"\xff\xd8\xff"),
    "image/png": Format(rb"\x89PNG\r\n\x1a\n"),
    "image/webp": Format(rb"RIFF....WEBP"),
    "image/gif": Format(rb"GIF8[79]a"),
    # The next five differ in their brands. AVIF's may come after a general one of HEIF.
    AVIF: Format(rb"....ftyp((mif1|msf1)(....)+)?avi[fs]"),
    HEIC: Format(rb"....ftyphe(i[cxms]|v[cx])"),
    HEIF: Format(rb"....ftyp(mif1|msf1)"),
    MP4: Format(rb"....ftyp(iso|mp4|mmp4|avc1|av01|M4V|dash|cmf|MSNV|XAVC)", MAX_VIDEO_BYTES),
    QUICKTIME: Format(rb"....(ftypqt  |moov|mdat|wide)", MAX_VIDEO_BYTES),
    WEBM: Format(rb"\x1a\x45\xdf\xa3", MAX_VIDEO_BYTES),
}
"""What may be uploaded. A file has the first type whose signature it matches."""
VIDEO_TYPES = [MP4, QUICKTIME, WEBM]
EXTENSIONS = {
    "image/jpeg": "jpg",
    "image/png": "png",
    "image/webp": "webp",
    "image/gif": "gif",
    MP4: "mp4",
    WEBM: "webm",
}
"""For each type that is served."""


class UploadRequest(Struct, forbid_unknown_fields=True):
    """A file to upload."""

    content_type: Annotated[str, Meta(description=f"One of {', '.join(FORMATS)}.")]
    size: Annotated[int, Meta(ge=1, description="In bytes.")]
    alt: Annotated[str | None, Meta(description="What it shows, for those who cannot see it.")] = (
        None
    )

    def __post_init__(self) -> None:
        check_text(self.alt or "", field="alt", max_length=MAX_ALT_LENGTH)
        # A browser's recorder adds parameters, such as `;codecs=vp8`.
        self.content_type = self.content_type.partition(";")[0].strip().lower()
        if self.content_type not in FORMATS:
            raise unsupported(field="content_type")
        check_size(self.size, self.content_type, field="size")


def check_size(size: int, content_type: str, *, field: str | None = None) -> None:
    if size > (limit := FORMATS[content_type].max_bytes):
        raise too_large(f"A file of type {content_type} may have {limit:,} bytes.", field=field)


def unsupported(*, field: str | None = None) -> Invalid:
    detail = f"A file must be one of: {', '.join(FORMATS)}."
    return Invalid("media_type_unsupported", detail, field=field)


def too_large(detail: str, *, field: str | None = None) -> Invalid:
    return Invalid("media_too_large", detail, field=field)


def corrupt() -> Invalid:
    return Invalid("media_corrupt", "The file is damaged or incomplete.")
