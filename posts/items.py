"""A post as the API returns it."""

from typing import Annotated, Literal

from msgspec import UNSET, Struct, UnsetType, field

from core.validation import Data, described


class Author(Struct, gc=False):
    id: str
    name: str
    avatar_url: str | None


class Attachment(Struct, gc=False):
    """A picture or a video. An imported one may lack its type and size."""

    url: str
    content_type: str | None
    width: int | None
    height: int | None
    alt: str


class PostCounts(Struct, gc=False):
    """Exact, and the same for every viewer. A repost shows the counts of its original."""

    likes: int
    replies: int
    reposts: int


class ViewerState(Struct, gc=False):
    liked: bool
    saved: bool
    reposted: bool


class Item(Struct, gc=False):
    """A post as a viewer sees it. A repost holds the whole original in `repost_of`."""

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
}
EXAMPLE = BODY_EXAMPLE | {
    "author": {"id": "asha", "name": "Asha", "avatar_url": "https://example.com/asha.jpg"},
    "counts": {"likes": 3, "replies": 1, "reposts": 0},
    "viewer": {"liked": False, "saved": False, "reposted": False},
}
