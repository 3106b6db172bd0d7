"""Parses one row of a posts file, with all the checks that need no database."""

import mimetypes
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from core.db.sql import Row
from core.errors import Invalid, Problem
from core.validation import check_count, check_text, check_url, decode_json, is_blank
from feedsite.transfer import cells, times
from feedsite.transfer.columns import Columns
from posts import word_search
from posts.media.rules import MAX_ALT_LENGTH
from posts.models import DEFAULT_TYPE, Audience
from posts.rules import (
    MAX_CONTENT_LENGTH,
    MAX_EXCLUDED,
    MAX_MEDIA,
    MAX_MENTIONS,
    check_key,
    check_not_empty,
    check_type,
)
from posts.tags import check_tags
from posts.timelines import MAX_TIMELINES

COLUMNS = Columns(
    required=("id", "author", "content", "created_at"),
    optional=(
        *("audience", "reply_to", "repost_of", "data", "media", "except"),
        *("type", "to", "mentions", "tags", "quote_of", "aggregate_key", "edited_at"),
    ),
    ids=("id", "author", "reply_to", "repost_of", "quote_of"),
    times=("created_at", "edited_at"),
    texts=("content",),
    structured=("data", "media", "except", "to", "mentions", "tags"),
    aliases={"id": ("external_id",)},
    ambiguous=("type",),
)
STAGED = """
    external_id text COLLATE "C", author text COLLATE "C", base_id bigint, audience text,
    target text COLLATE "C", is_repost boolean, content text, words text, media jsonb, data text,
    excepted text COLLATE "C", addressed text COLLATE "C", quoted text COLLATE "C", type text,
    mentioned text COLLATE "C", tags jsonb, aggregate_key text, edited_at timestamptz
"""

_AUDIENCES = Audience.values
_BETWEEN_URLS = re.compile(r'(?<![\s,;|"])[\s,;|"]+(?=https?://)')
_Pixels = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]


class _Attachment(msgspec.Struct):
    url: str
    content_type: Annotated[str, msgspec.Meta(max_length=255)] | None = None
    width: _Pixels | None = None
    height: _Pixels | None = None
    alt: Annotated[str, msgspec.Meta(max_length=MAX_ALT_LENGTH)] | None = None


def parse(record: Sequence[str]) -> Row:
    id_, author, content, created_at, audience, reply_to, repost_of, data, media = record[:9]
    excepted, type_, to, mentions, tags, quote_of, aggregate_key, edited_at = record[9:]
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
    quoted = quote_of and cells.post_id(quote_of, "quote_of")
    if original and quoted:
        raise Invalid("invalid_field", "A post cannot have both `quote_of` and `repost_of`.")
    if original:
        # A repost shows those of its original.
        type_ = mentions = tags = aggregate_key = edited_at = ""
    type_ = type_.strip() and check_type(type_.strip(), field="type")
    author, data = cells.handle(author, "author"), cells.app_data(data)
    if not original and not has_content:
        _check_data_is_enough(type_ or DEFAULT_TYPE, data)
    given_tags = _tags(tags) if tags.strip() else None
    text = "" if original else check_text(content, field="content", max_length=MAX_CONTENT_LENGTH)
    return (
        external_id,
        author,
        times.base_id(created_at),
        cells.choice(audience, "audience", _AUDIENCES) or "public",
        parent or original,
        bool(original),
        text,
        word_search.terms_of(text, given_tags),
        attached,
        data,
        excepted and _accounts(excepted, field="except", limit=MAX_EXCLUDED),
        to.strip() and _to(to, author, is_reply=bool(parent), is_repost=bool(original)),
        quoted,
        type_,
        mentions and _accounts(mentions, field="mentions", limit=MAX_MENTIONS),
        None if given_tags is None else msgspec.json.encode(given_tags).decode(),
        aggregate_key and check_key(aggregate_key.strip() or None, field="aggregate_key"),
        _edited_at(edited_at, created_at) if edited_at.strip() else None,
    )


def _check_data_is_enough(type_: str, data: str) -> None:
    try:
        check_not_empty(type_, "", has_media=False, data=data.encode())
    except Invalid as problem:
        raise Invalid(problem.code, problem.detail.replace("media_ids", "media")) from None


def _listed(text: str, *, field: str) -> list[str]:
    """Return the items of a JSON array, a PostgreSQL array or a plain list."""
    text = text.strip()
    if text.startswith("["):
        return list(map(str, _json(text, list[str | int], field=field)))
    if text.startswith("{") and text.endswith("}"):
        return [item.strip('" ') for item in text[1:-1].split(",") if item]
    return text.replace(",", " ").split()


def _accounts(text: str, *, field: str, limit: int) -> str:
    """Return comma-separated ids, each once."""
    names = _listed(text, field=field)
    check_count(names, field=field, limit=limit)
    return ",".join(dict.fromkeys(cells.handle(name, field) for name in names))


def _to(text: str, author: str, *, is_reply: bool, is_repost: bool) -> str:
    to = _accounts(text, field="to", limit=MAX_TIMELINES)
    if is_reply and to:
        raise Invalid("invalid_field", "A reply is shown under its post, so it takes no `to`.")
    if not is_reply and not to:
        raise Invalid("invalid_field", "`to` names no timeline.")
    if is_repost and to != author:
        raise Invalid("invalid_field", "A repost is on its author's timeline, so it takes no `to`.")
    return to


def _tags(text: str) -> list[str]:
    # In `new york, food`, the space does not separate two tags.
    if "," in text and not text.lstrip().startswith(("[", "{")):
        return check_tags([tag.strip() for tag in text.split(",") if tag.strip()])
    return check_tags(_listed(text, field="tags"))


def _edited_at(text: str, created_at: str) -> datetime:
    time = times.parse_past_time(text, "edited_at")
    if time < times.parse_time(created_at, "created_at"):
        raise cells.invalid("edited_at", text, "which is before `created_at`.")
    return time.astimezone(UTC)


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
