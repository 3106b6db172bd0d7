"""Validation of a post's fields."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType, field

from core.errors import Invalid
from core.validation import SPACES, Data, check_count, check_text, described, is_blank
from posts.models import DEFAULT_TYPE
from posts.tags import MAX_TAG_LENGTH, MAX_TAGS, check_tags
from posts.timelines import MAX_TIMELINES

MAX_CONTENT_LENGTH = 10_000
MAX_EXTERNAL_ID_LENGTH = 200
MAX_EXCLUDED = 1_000
MAX_MEDIA = 10
MAX_MENTIONS = 50
MAX_TYPE_LENGTH = 64
MAX_AGGREGATE_KEY_LENGTH = 200
MAX_IDEMPOTENCY_KEY_LENGTH = 255

REFERENCE_SCHEMA = {"type": "string", "pattern": r"^([0-8]?[0-9]{1,18}|ext:[^\x00]*)$"}
Reference = Annotated[str, described("A post's id, or `ext:ID`.", **REFERENCE_SCHEMA)]

_NOT_IN_A_WORD = rf"{SPACES}\x00-\x1f\x7f-\x9f"
_TYPE_CHARACTER = f"[^,{_NOT_IN_A_WORD}]"
_TYPE = re.compile(f"{_TYPE_CHARACTER}{{1,{MAX_TYPE_LENGTH}}}")
TYPE_SCHEMA = {"type": "string", "pattern": f"^{_TYPE_CHARACTER}+$", "maxLength": MAX_TYPE_LENGTH}
TAG_SCHEMA = {
    "type": "string",
    "pattern": f"^#?[^#{_NOT_IN_A_WORD}][^{_NOT_IN_A_WORD}]{{0,{MAX_TAG_LENGTH - 1}}}$",
}
KEY_SCHEMA = {"type": "string", "minLength": 1, "maxLength": MAX_AGGREGATE_KEY_LENGTH}

_Content = Annotated[str, described("Plain text.", maxLength=MAX_CONTENT_LENGTH)]
_MediaIds = Annotated[
    list[str],
    described(
        "Uploads from `POST /v1/media`. In an edit, also the `id` of each file to keep.",
        maxItems=MAX_MEDIA,
        uniqueItems=True,
    ),
]
_Mentions = Annotated[list[str], described("Account ids.", maxItems=MAX_MENTIONS)]
_Tag = Annotated[str, described(f"One word of at most {MAX_TAG_LENGTH} characters.", **TAG_SCHEMA)]
_Tags = Annotated[list[_Tag], described("If null, the `#words` of the text.", maxItems=MAX_TAGS)]
_EXCEPT = described("Accounts that may not see the post.", maxItems=MAX_EXCLUDED)
_EXTERNAL_ID = described(
    "Server key only. The app's own id for the post, the same as in imports.",
    minLength=1,
    maxLength=MAX_EXTERNAL_ID_LENGTH,
)
_TYPE_FIELD = described("The app's word for what it is.", **TYPE_SCHEMA)
_TO = described(
    "Its timelines: groups, and the author's id. By default the author's alone.",
    minItems=1,
    maxItems=MAX_TIMELINES,
)
_AGGREGATE_KEY = described("A home feed has one item for each key and UTC day.", **KEY_SCHEMA)
_CREATED_AT = Meta(tz=True, description="Server key only. A past time makes the post history.")
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


class Draft(Struct, forbid_unknown_fields=True):
    """A post to publish. A reply to a reply goes under the same first post."""

    content: _Content = ""
    audience: Literal["public", "followers"] = "public"
    excluded: Annotated[list[str], _EXCEPT] = field(default_factory=list, name="except")
    reply_to: Reference | None = None
    data: Data = field(default_factory=lambda: Raw(b"{}"))
    external_id: Annotated[str, _EXTERNAL_ID] | None = None
    media_ids: _MediaIds = []
    type: Annotated[str, _TYPE_FIELD] = DEFAULT_TYPE
    to: Annotated[list[str], _TO] | None = None
    mentions: _Mentions = []
    tags: _Tags | None = None
    quote_of: Reference | None = None
    aggregate_key: Annotated[str, _AGGREGATE_KEY] | None = None
    created_at: Annotated[datetime, _CREATED_AT] | None = None

    def __post_init__(self) -> None:
        _check_body(self)
        check_type(self.type, field="type")
        check_not_empty(self.type, self.content, has_media=bool(self.media_ids), data=self.data)
        check_count(self.excluded, field="except", limit=MAX_EXCLUDED)
        check_key(self.external_id, field="external_id", max_length=MAX_EXTERNAL_ID_LENGTH)
        check_key(self.aggregate_key, field="aggregate_key")
        if self.to is not None:
            check_count(self.to, field="to", limit=MAX_TIMELINES)
            if not self.to:
                raise Invalid("invalid_field", "`to` names no timeline.", field="to")
            if self.reply_to is not None:
                detail = "A reply is shown under its post, so it takes no `to`."
                raise Invalid("invalid_field", detail, field="to")
        if self.created_at and not _EARLIEST <= self.created_at <= datetime.now(UTC):
            detail = "`created_at` must not be in the future, or before 1970."
            raise Invalid("invalid_field", detail, field="created_at")


class Changes(Struct, forbid_unknown_fields=True):
    """An edit. An omitted field is unchanged, and a list replaces the whole list."""

    content: _Content | UnsetType = UNSET
    data: Data = field(default_factory=Raw)
    mentions: _Mentions | UnsetType = UNSET
    tags: _Tags | UnsetType | None = UNSET
    media_ids: _MediaIds | UnsetType = UNSET

    def __post_init__(self) -> None:
        _check_body(self)


def _check_body(body: Draft | Changes) -> None:
    check_text(body.content or "", field="content", max_length=MAX_CONTENT_LENGTH)
    check_count(body.media_ids or (), field="media_ids", limit=MAX_MEDIA)
    check_count(body.mentions or (), field="mentions", limit=MAX_MENTIONS)
    if body.tags:
        body.tags = check_tags(body.tags)


def check_not_empty(type_: str, content: str, *, has_media: bool, data: bytes | Raw) -> None:
    if has_media or not is_blank(content):
        return
    if type_ == DEFAULT_TYPE or b"".join(bytes(data).split()) == b"{}":
        detail = "A post needs `content` or `media_ids`, or else a `type` of its own and `data`."
        raise Invalid("empty_post", detail, field="content")


def check_type(text: str, *, field: str) -> str:
    if not _TYPE.fullmatch(text):
        detail = f"A type has 1 to {MAX_TYPE_LENGTH} characters, with no space or comma."
        raise Invalid("invalid_field", detail, field=field)
    return text


def check_key(
    text: str | None, *, field: str, max_length: int = MAX_AGGREGATE_KEY_LENGTH
) -> str | None:
    if text is not None and not check_text(text, field=field, max_length=max_length):
        raise Invalid("invalid_field", f"`{field}` is empty.", field=field)
    return text
