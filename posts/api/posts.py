"""Posts by id and by author."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import READ_OR_SERVER, ApiView
from core.http.schema import (
    PAGING,
    PARAMETER_REFUSALS,
    PATH_PARAMETERS,
    Tag,
    add_example,
    ids_parameter,
)
from core.http.views import Page
from posts import items, queries, references
from posts.hydration import hydrate
from posts.items import Item
from posts.rules import REFERENCE_SCHEMA
from social.queries import check_visible

POSTS = Tag("posts", "Posts by id and by author.")
_POST = {
    "description": "A post's id, or `ext:` and its `external_id`.",
    "schema": REFERENCE_SCHEMA,
    "example": "ext:42",
}
PATH_PARAMETERS.update(post=_POST, post_id={"name": "id", **_POST})
POST_NOT_FOUND = {404: "post_not_found"}
_BAD_ID = {400: "invalid_post_id", 422: "invalid_text"}
PARAMETER_REFUSALS.update(post=_BAD_ID, post_id=_BAD_ID)

_LISTED_ID = {**REFERENCE_SCHEMA, "not": {"pattern": ","}, "examples": ["ext:42"]}


class PostPage(Page[Item]):
    pass


class Published(Struct):
    post_id: str


add_example(Item, items.EXAMPLE)
add_example(PostPage, {"items": [items.EXAMPLE], "next": None})
add_example(Published, {"post_id": items.EXAMPLE["id"]})


class PostsView(ApiView):
    @POSTS.describe(
        "get_posts",
        READ_OR_SERVER,
        refuses={400: "invalid_post_id", 422: "too_many invalid_text"},
        returns=PostPage,
        parameters=[ids_parameter(_LISTED_ID)],
    )
    def get(self, request: Request) -> Response:
        """Get the posts that the viewer may see among these."""
        post_ids = references.resolve_many(self.query.ids(), field="ids")
        return Response(Page(hydrate(queries.visible(post_ids, viewer=self.viewer))))


class PostView(ApiView):
    """A subclass in `moderation` adds DELETE, because the server key deletes as a moderator."""

    @POSTS.describe("get_post", READ_OR_SERVER, refuses=POST_NOT_FOUND, returns=Item)
    def get(self, request: Request, post_id: str) -> Response:
        """Get a post."""
        [item] = hydrate([queries.one_visible(references.resolve(post_id), viewer=self.viewer)])
        return Response(item)


class TimelineView(ApiView):
    @POSTS.describe(
        "list_account_posts",
        READ_OR_SERVER,
        refuses={404: "account_not_found"},
        returns=PostPage,
        parameters=PAGING,
    )
    def get(self, request: Request, handle: str) -> Response:
        """List an account's posts and reposts, newest first."""
        author = check_visible(accounts.get(handle), viewer=self.viewer)
        return self.paged(queries.TIMELINE, author.id)
