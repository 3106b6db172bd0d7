"""A post as the API returns it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Struct, UnsetType, field

from core.validation import Data, described


class Author(Struct, gc=False):
    """It has `data` only with `include=author_data`."""

    id: str
    name: str
    avatar_url: str | None
    data: Data | UnsetType = UNSET


class Attachment(Struct, gc=False):
    """A picture or a video. An imported one may lack its type and size."""

    id: Annotated[str, described("Put it in the `media_ids` of an edit to keep this file.")]
    url: str
    content_type: str | None
    width: int | None
    height: int | None
    alt: str
    preview_url: Annotated[str | None, described("A still WebP of feed size. Null if imported.")]
    placeholder: Annotated[str | None, described("A BlurHash. Null if there is no preview.")]


class PostCounts(Struct, gc=False):
    """Exact, and the same for every viewer. A repost shows the counts of its original."""

    likes: int
    replies: int
    reposts: int
    quotes: int


class ViewerState(Struct, gc=False):
    liked: bool
    saved: bool
    reposted: bool


MAX_AGGREGATED = 100


class Aggregate(Struct, gc=False):
    """The posts of a home feed that have one `aggregate_key` and one UTC day."""

    count: Annotated[int, described(f"The count stops at {MAX_AGGREGATED}.")]
    accounts: Annotated[list[Author], described("The first three authors.")]


class Item(Struct, gc=False):
    """A post as a viewer sees it. A repost holds the whole original in `repost_of`.

    `quote` is null if the viewer may not see the quoted post or mutes its author, and inside
    another quote.
    """

    id: str
    content: str
    created_at: Annotated[str, described("In UTC.", format="date-time")]
    author: Author
    media: list[Attachment]
    audience: Literal["public", "followers"]
    reply_to: Annotated[str | None, described("The id of the first post of its thread.")]
    repost_of: "Item | None"
    data: Data
    counts: PostCounts
    viewer: ViewerState
    type: str
    to: Annotated[list[str], described("The timelines that it is on. A reply is on none.")]
    mentions: Sequence[str]
    tags: list[str]
    aggregate_key: str | None
    external_id: str | None
    edited_at: Annotated[str, described("In UTC.", format="date-time")] | None
    in_reply_to: Annotated[str | None, described("The id of the post that it answers directly.")]
    quote_id: str | None
    quote: "Item | None"
    aggregate: Aggregate | None
    excluded: Annotated[list[str], described("Shown only to the author.")] | UnsetType = field(
        default=UNSET, name="except"
    )


BODY_EXAMPLE: dict[str, object] = {
    "id": "1886261234567890944",
    "content": "Hello",
    "created_at": "2027-01-03T14:00:00.123Z",
    "media": [],
    "audience": "public",
    "reply_to": None,
    "repost_of": None,
    "data": {},
    "type": "post",
    "to": ["asha"],
    "mentions": [],
    "tags": [],
    **dict.fromkeys(["aggregate_key", "external_id", "edited_at", "in_reply_to", "quote_id"]),
}
EXAMPLE = BODY_EXAMPLE | {
    "author": {"id": "asha", "name": "Asha", "avatar_url": "https://example.com/asha.jpg"},
    "counts": {"likes": 3, "replies": 1, "reposts": 0, "quotes": 0},
    "viewer": {"liked": False, "saved": False, "reposted": False},
    "quote": None,
    "aggregate": None,
}
