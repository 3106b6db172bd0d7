"""One row of a posts file, checked as far as it can be without the database."""

from collections.abc import Sequence

from core.errors import Invalid
from core.sql import Row
from core.validation import check_text
from feedsite.transfer import cells
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.posts.media import attachments
from posts.models import Audience
from posts.rules import MAX_CONTENT_LENGTH

COLUMNS = Columns(
    required=("id", "author", "content", "created_at"),
    optional=("audience", "reply_to", "repost_of", "data", "media"),
    structured=("data", "media"),
)
STAGED = """
    external_id text COLLATE "C", author text COLLATE "C", slot bigint, audience text,
    target text COLLATE "C", is_repost boolean, content text, media jsonb, data text
"""

_AUDIENCES = frozenset(Audience.values)


def parse(record: Sequence[str]) -> Row:
    id_, author, content, created_at, audience, reply_to, repost_of, data, media = record
    external_id = cells.post_id(id_, "id")
    parent, original = cells.post_id(reply_to, "reply_to"), cells.post_id(repost_of, "repost_of")
    attached = attachments(media) if media else None
    says_something = bool(content.strip() or attached)
    if not external_id:
        raise Invalid("invalid_field", "`id` is empty.")
    if parent and original:
        raise Invalid("invalid_field", "A post cannot have both `reply_to` and `repost_of`.")
    if original and says_something:
        raise Invalid("invalid_field", "A repost has no `content` or `media` of its own.")
    if not original and not says_something:
        raise Invalid("invalid_field", "A post needs `content` or `media`.")
    return (
        external_id,
        cells.handle(author, "author"),
        cells.slot(created_at),
        _audience(audience),
        parent or original,
        bool(original),
        "" if original else check_text(content, field="content", max_length=MAX_CONTENT_LENGTH),
        attached,
        cells.app_data(data),
    )


def _audience(text: str) -> str:
    audience = text.strip().lower() or Audience.PUBLIC.value
    if audience not in _AUDIENCES:
        raise cells.invalid("audience", text, "which is neither public nor followers.")
    return audience
