"""Validation of a post's fields."""

from typing import Annotated, Literal

from msgspec import Raw, Struct, field

from core.errors import Invalid
from core.validation import Data, check_count, check_text, described, is_blank

MAX_CONTENT_LENGTH = 10_000
MAX_EXTERNAL_ID_LENGTH = 200
MAX_EXCLUDED = 1_000
MAX_MEDIA = 10
MAX_IDEMPOTENCY_KEY_LENGTH = 255

REFERENCE_SCHEMA = {"type": "string", "pattern": r"^([0-8]?[0-9]{1,18}|ext:[^\x00]*)$"}
Reference = Annotated[str, described("A post's id, or `ext:ID`.", **REFERENCE_SCHEMA)]

_CONTENT = described("Plain text. Needed without `media_ids`.", maxLength=MAX_CONTENT_LENGTH)
_EXCEPT = described("Accounts that may not see the post.", maxItems=MAX_EXCLUDED)
_EXTERNAL_ID = described(
    "Server key only. The app's own id for the post, the same as in imports.",
    minLength=1,
    maxLength=MAX_EXTERNAL_ID_LENGTH,
)
_MEDIA_IDS = described("Uploads from `POST /v1/media`.", maxItems=MAX_MEDIA, uniqueItems=True)


class Draft(Struct, forbid_unknown_fields=True):
    """A post to publish. A reply to a reply goes under the same first post."""

    content: Annotated[str, _CONTENT] = ""
    audience: Literal["public", "followers"] = "public"
    excluded: Annotated[list[str], _EXCEPT] = field(default_factory=list, name="except")
    reply_to: Reference | None = None
    data: Data = field(default_factory=lambda: Raw(b"{}"))
    external_id: Annotated[str, _EXTERNAL_ID] | None = None
    media_ids: Annotated[list[str], _MEDIA_IDS] = []

    def __post_init__(self) -> None:
        check_text(self.content, field="content", max_length=MAX_CONTENT_LENGTH)
        if is_blank(self.content) and not self.media_ids:
            raise Invalid("empty_post", "A post needs `content` or `media_ids`.", field="content")
        check_count(self.excluded, field="except", limit=MAX_EXCLUDED)
        check_count(self.media_ids, field="media_ids", limit=MAX_MEDIA)
        if self.external_id is not None:
            check_text(self.external_id, field="external_id", max_length=MAX_EXTERNAL_ID_LENGTH)
            if not self.external_id:
                raise Invalid("invalid_field", "`external_id` is empty.", field="external_id")
