"""What a post's fields may hold."""

from typing import Literal

from msgspec import Raw, Struct, field

from core.errors import Invalid
from core.validation import check_count, check_text

MAX_CONTENT_LENGTH = 10_000
MAX_EXTERNAL_ID_LENGTH = 200
MAX_EXCLUDED = 1_000
MAX_MEDIA = 10
MAX_IDEMPOTENCY_KEY_LENGTH = 255


class Draft(Struct, forbid_unknown_fields=True):
    """A post to publish."""

    content: str = ""
    audience: Literal["public", "followers"] = "public"
    excluded: list[str] = field(default_factory=list, name="except")
    reply_to: str | None = None
    data: Raw = field(default_factory=lambda: Raw(b"{}"))
    external_id: str | None = None
    media_ids: list[str] = []

    def __post_init__(self) -> None:
        check_text(self.content, field="content", max_length=MAX_CONTENT_LENGTH)
        if not self.content.strip() and not self.media_ids:
            raise Invalid("empty_post", "A post needs `content` or `media_ids`.", field="content")
        check_count(self.excluded, field="except", limit=MAX_EXCLUDED)
        check_count(self.media_ids, field="media_ids", limit=MAX_MEDIA)
        if self.external_id is not None:
            check_text(self.external_id, field="external_id", max_length=MAX_EXTERNAL_ID_LENGTH)
            if not self.external_id:
                raise Invalid("invalid_field", "`external_id` is empty.", field="external_id")
