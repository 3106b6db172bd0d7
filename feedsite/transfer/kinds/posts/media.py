"""The `media` cell of a post: files that are already on the web."""

import mimetypes
import re
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from core.errors import Invalid, Problem
from core.validation import check_count, check_url, decode_json
from posts.media.rules import MAX_ALT_LENGTH
from posts.rules import MAX_MEDIA

_BETWEEN_URLS = re.compile(r'(?<![\s,;|"])[\s,;|"]+(?=https?://)')

_Pixels = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]


class _Attachment(msgspec.Struct):
    url: str
    content_type: Annotated[str, msgspec.Meta(max_length=255)] | None = None
    width: _Pixels | None = None
    height: _Pixels | None = None
    alt: Annotated[str, msgspec.Meta(max_length=MAX_ALT_LENGTH)] | None = None


def attachments(text: str) -> str | None:
    """Return the JSON to store, given a JSON array, a PostgreSQL array or a plain list of URLs."""
    items = _items(text.strip())
    check_count(items, field="media", limit=MAX_MEDIA)
    return msgspec.json.encode([_complete(item) for item in items]).decode() if items else None


def _items(text: str) -> list[str | _Attachment]:
    if not text.startswith("["):
        return [url for url in _BETWEEN_URLS.split(text.strip('{"}')) if url]
    try:
        return decode_json(text.encode(), list[str | _Attachment])
    except Problem as problem:
        raise Invalid(problem.code, f"`media`: {problem.detail}", field="media") from None


def _complete(item: str | _Attachment) -> _Attachment:
    attachment = _Attachment(item) if isinstance(item, str) else item
    path = urlsplit(check_url(attachment.url, field="media")).path
    attachment.content_type = attachment.content_type or mimetypes.guess_type(path)[0]
    attachment.alt = attachment.alt or ""
    return attachment
