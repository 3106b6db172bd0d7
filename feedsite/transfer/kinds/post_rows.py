"""Parses one row of a posts file, with all the checks that need no database."""

import mimetypes
import re
from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from core.db.sql import Row
from core.errors import Invalid, Problem
from core.validation import check_count, check_text, check_url, decode_json, is_blank
from feedsite.transfer import cells, times
from feedsite.transfer.columns import Columns
from posts import words
from posts.media.rules import MAX_ALT_LENGTH
from posts.models import Audience
from posts.rules import MAX_CONTENT_LENGTH, MAX_EXCLUDED, MAX_MEDIA

COLUMNS = Columns(
    required=("id", "author", "content", "created_at"),
    optional=("audience", "reply_to", "repost_of", "data", "media", "except"),
    ids=("id", "author", "reply_to", "repost_of"),
    times=("created_at",),
    texts=("content",),
    structured=("data", "media", "except"),
    aliases={"id": ("external_id",)},
)
STAGED = """
    external_id text COLLATE "C", author text COLLATE "C", base_id bigint, audience text,
    target text COLLATE "C", is_repost boolean, content text, words text, media jsonb, data text,
    excepted text COLLATE "C"
"""

_AUDIENCES = frozenset(Audience.values)
_BETWEEN_URLS = re.compile(r'(?<![\s,;|"])[\s,;|"]+(?=https?://)')
_Pixels = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]


class _Attachment(msgspec.Struct):
    url: str
    content_type: Annotated[str, msgspec.Meta(max_length=255)] | None = None
    width: _Pixels | None = None
    height: _Pixels | None = None
    alt: Annotated[str, msgspec.Meta(max_length=MAX_ALT_LENGTH)] | None = None


def parse(record: Sequence[str]) -> Row:
    id_, author, content, created_at, audience, reply_to, repost_of, data, media, excepted = record
    external_id = cells.post_id(id_, "id")
    parent, original = cells.post_id(reply_to, "reply_to"), cells.post_id(repost_of, "repost_of")
    attached = _media(media.strip()) if media else None
    has_content = bool(attached) or not is_blank(content)
    if not external_id:
        raise Invalid("invalid_field", "`id` is empty.")
    if parent and original:
        raise Invalid("invalid_field", "A post cannot have both `reply_to` and `repost_of`.")
    if original and has_content:
        raise Invalid("invalid_field", "A repost has no `content` or `media` of its own.")
    if not original and not has_content:
        raise Invalid("invalid_field", "A post needs `content` or `media`.")
    text = "" if original else check_text(content, field="content", max_length=MAX_CONTENT_LENGTH)
    return (
        external_id,
        cells.handle(author, "author"),
        times.base_id(created_at),
        _audience(audience),
        parent or original,
        bool(original),
        text,
        words.to_index(text),
        attached,
        cells.app_data(data),
        _excepted(excepted) if excepted else None,
    )


def _excepted(text: str) -> str:
    """Return comma-separated ids, given a JSON array, a PostgreSQL array or a plain list."""
    text = text.strip()
    if text.startswith("["):
        names = list(map(str, _json(text, list[str | int], field="except")))
    elif text.startswith("{") and text.endswith("}"):
        names = [name.strip('" ') for name in text[1:-1].split(",") if name]
    else:
        names = text.replace(",", " ").split()
    check_count(names, field="except", limit=MAX_EXCLUDED)
    return ",".join(cells.handle(name, "except") for name in names)


def _audience(text: str) -> str:
    audience = text.strip().lower() or Audience.PUBLIC.value
    if audience not in _AUDIENCES:
        raise cells.invalid("audience", text, "which is neither public nor followers.")
    return audience


def _media(text: str) -> str | None:
    """Return the JSON to store, given a JSON array, a PostgreSQL array or a plain list of URLs."""
    if text.startswith("["):
        items = _json(text, list[str | _Attachment], field="media")
    else:
        items = [url for url in _BETWEEN_URLS.split(text.strip('{"}')) if url]
    check_count(items, field="media", limit=MAX_MEDIA)
    return msgspec.json.encode([_with_defaults(item) for item in items]).decode() if items else None


def _with_defaults(item: str | _Attachment) -> _Attachment:
    attachment = _Attachment(item) if isinstance(item, str) else item
    path = urlsplit(check_url(attachment.url, field="media")).path
    attachment.content_type = attachment.content_type or mimetypes.guess_type(path)[0]
    attachment.alt = attachment.alt or ""
    return attachment


def _json(text: str, type_: type[list[Any]], *, field: str) -> list[Any]:
    try:
        return decode_json(text.encode(), type_)
    except Problem as problem:
        raise Invalid(problem.code, f"`{field}`: {problem.detail}", field=field) from None
