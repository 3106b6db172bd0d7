"""One row of a posts file, checked as far as it can be without the database."""

from collections.abc import Sequence

from core.db.sql import Row
from core.errors import Invalid, Problem
from core.validation import check_count, check_text, decode_json, is_blank
from feedsite.transfer import cells, times
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.posts.media import attachments
from posts import words
from posts.models import Audience
from posts.rules import MAX_CONTENT_LENGTH, MAX_EXCLUDED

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
    external_id text COLLATE "C", author text COLLATE "C", slot bigint, audience text,
    target text COLLATE "C", is_repost boolean, content text, words text, media jsonb, data text,
    excepted text COLLATE "C"
"""

_AUDIENCES = frozenset(Audience.values)


def parse(record: Sequence[str]) -> Row:
    id_, author, content, created_at, audience, reply_to, repost_of, data, media, excepted = record
    external_id = cells.post_id(id_, "id")
    parent, original = cells.post_id(reply_to, "reply_to"), cells.post_id(repost_of, "repost_of")
    attached = attachments(media) if media else None
    says_something = bool(attached) or not is_blank(content)
    if not external_id:
        raise Invalid("invalid_field", "`id` is empty.")
    if parent and original:
        raise Invalid("invalid_field", "A post cannot have both `reply_to` and `repost_of`.")
    if original and says_something:
        raise Invalid("invalid_field", "A repost has no `content` or `media` of its own.")
    if not original and not says_something:
        raise Invalid("invalid_field", "A post needs `content` or `media`.")
    text = "" if original else check_text(content, field="content", max_length=MAX_CONTENT_LENGTH)
    return (
        external_id,
        cells.handle(author, "author"),
        times.slot(created_at),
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
    """Return ids with commas between, given a JSON array, a PostgreSQL array or a plain list."""
    text = text.strip()
    if text.startswith("["):
        try:
            names = list(map(str, decode_json(text.encode(), list[str | int])))
        except Problem as problem:
            raise Invalid(problem.code, f"`except`: {problem.detail}", field="except") from None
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
