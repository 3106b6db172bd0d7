"""Posts by id and timeline, and edits."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import (
    ENGAGE_OR_SERVER,
    PUBLISH_OR_SERVER,
    READ_OR_SERVER,
    SERVER_AS_AUTHOR,
    ApiView,
)
from core.errors import Invalid
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    PARAMETER_REFUSALS,
    PATH_PARAMETERS,
    Tag,
    add_example,
    ids_parameter,
)
from core.http.views import Page
from posts import deleting, editing, items, queries, references
from posts.hydration import hydrate
from posts.items import Item
from posts.rules import (
    MAX_EXTERNAL_ID_LENGTH,
    REFERENCE_SCHEMA,
    TAG_SCHEMA,
    TYPE_SCHEMA,
    Changes,
    Draft,
    check_key,
    check_type,
)
from social.api import GROUPS, NOT_AN_ADMIN
from social.groups import find_group
from social.queries import check_visible

MAX_TYPES = 20

POSTS = Tag("posts", "Posts by id and timeline, and edits.")
_POST = {
    "description": "A post's id, or `ext:` and its `external_id`.",
    "schema": REFERENCE_SCHEMA,
    "example": "ext:42",
}
PATH_PARAMETERS.update(post=_POST, post_id={"name": "id", **_POST})
PATH_PARAMETERS["tag"] = {
    "description": "In any letter case.",
    "schema": TAG_SCHEMA,
    "example": "run",
}
POST_NOT_FOUND = {404: "post_not_found"}
_BAD_ID = {400: "invalid_post_id", 422: "invalid_text"}
PARAMETER_REFUSALS.update(post=_BAD_ID, post_id=_BAD_ID, parent=_BAD_ID)
PARAMETER_REFUSALS.update(include={400: "invalid_parameter"}, types={422: "too_many invalid_field"})
NOT_PUBLISHED = {
    400: "invalid_post_id",
    403: "posting_not_allowed not_repostable",
    404: "post_not_found",
    409: "external_id_taken media_not_ready media_used upload_quota_exceeded",
    422: (
        "empty_post too_long too_many account_unknown idempotency_key_reused media_unknown "
        "media_expired media_type_unsupported media_too_large media_corrupt"
    ),
    503: "storage_full storage_unavailable",
}
_NOT_EDITED = NOT_PUBLISHED | {
    403: f"{NOT_PUBLISHED[403]} not_author",
    422: f"{NOT_PUBLISHED[422]} not_editable",
}

INCLUDE = OpenApiParameter(
    "include", enum=["author_data"], description="Each `author` gains its `data`."
)
ITEM_PAGING = (*PAGING, INCLUDE)
TYPES = OpenApiParameter(
    "types",
    {"type": "array", "items": TYPE_SCHEMA, "maxItems": MAX_TYPES},
    description="Only posts of these types, and reposts of them.",
    style="form",
    explode=False,
)

_EXTERNAL_REFERENCE = OpenApiParameter(
    "post_id",
    {"type": "string", "pattern": r"^ext:[^\x00]+$", "maxLength": MAX_EXTERNAL_ID_LENGTH + 4},
    OpenApiParameter.PATH,
)
LISTED_ID = {**REFERENCE_SCHEMA, "not": {"pattern": ","}, "examples": ["ext:42"]}


class PostPage(Page[Item]):
    pass


class Published(Struct):
    post_id: str


add_example(Item, items.EXAMPLE)
add_example(PostPage, {"items": [items.EXAMPLE], "next": None})
add_example(Published, {"post_id": items.EXAMPLE["id"]})
add_example(Changes, {"content": "Hello again"})


class ItemsView(ApiView):
    """A view that answers with posts."""

    @property
    def author_data(self) -> bool:
        return bool(self.query.get("include") and self.query.choice("include", ("author_data",)))

    @property
    def types(self) -> tuple[str, ...] | None:
        listed = self.query.listed("types", limit=MAX_TYPES)
        return tuple(check_type(text, field="types") for text in listed) if listed else None

    def present(self, listed: list[Any]) -> list[Item]:
        return hydrate(listed, author_data=self.author_data)


def _item(post_id: int, *, viewer: int, author_data: bool) -> Item:
    if found := queries.visible([post_id], viewer=viewer):
        return hydrate(found, author_data=author_data)[0]
    raise queries.not_found()


class PostsView(ItemsView):
    @POSTS.describe(
        "get_posts",
        READ_OR_SERVER,
        refuses={400: "invalid_post_id", 422: "too_many invalid_text"},
        returns=PostPage,
        parameters=[ids_parameter(LISTED_ID), INCLUDE],
    )
    def get(self, request: Request) -> Response:
        """Get the posts that the viewer may see among these."""
        post_ids = references.resolve_many(self.query.ids(), field="ids")
        return Response(Page(self.present(queries.visible(post_ids, viewer=self.viewer))))


class PostView(ItemsView):
    """A subclass in `moderation` adds DELETE, because the server key deletes as a moderator."""

    @POSTS.describe(
        "get_post", READ_OR_SERVER, refuses=POST_NOT_FOUND, returns=Item, parameters=[INCLUDE]
    )
    def get(self, request: Request, post_id: str) -> Response:
        """Get a post."""
        post = references.resolve(post_id)
        return Response(_item(post, viewer=self.viewer, author_data=self.author_data))

    @POSTS.describe(
        "edit_post",
        PUBLISH_OR_SERVER,
        refuses=_NOT_EDITED,
        body=Changes,
        returns=Item,
        parameters=[INCLUDE],
    )
    def patch(self, request: Request, post_id: str) -> Response:
        """Edit a post, as its author or with the server key. Its place and audience stay."""
        post, author_data = references.resolve(post_id), self.author_data
        editing.edit(post, self.body(Changes), by=self.viewer)
        return Response(_item(post, viewer=self.viewer, author_data=author_data))

    @POSTS.describe(
        "upsert_post",
        SERVER_AS_AUTHOR,
        refuses=_NOT_EDITED,
        parameters=[_EXTERNAL_REFERENCE, INCLUDE],
        body=Draft,
        returns=Item,
        status=(200, 201),
    )
    def put(self, request: Request, post_id: str) -> Response:
        """Publish (201) or edit the post that `ext:ID` names. The same body changes nothing."""
        draft, external_id = self.body(Draft), post_id.removeprefix(references.EXTERNAL_PREFIX)
        if external_id == post_id or draft.external_id not in (None, external_id):
            detail = "The path must name the post as `ext:` and its `external_id`."
            raise Invalid("invalid_field", detail, field="external_id")
        check_key(external_id, field="external_id", max_length=MAX_EXTERNAL_ID_LENGTH)
        draft.external_id, author_data = external_id, self.author_data
        post, created = editing.upsert(self.account, draft)
        item = _item(post, viewer=self.viewer, author_data=author_data)
        return Response(item, status=201 if created else 200)


class TimelineView(ItemsView):
    @POSTS.describe(
        "list_account_posts",
        READ_OR_SERVER,
        refuses={404: "account_not_found"},
        returns=PostPage,
        parameters=[*ITEM_PAGING, TYPES],
    )
    def get(self, request: Request, handle: str) -> Response:
        """List the posts and reposts on an account's or a group's timeline, newest first."""
        account = check_visible(accounts.get(handle), viewer=self.viewer)
        types = self.types and list(self.types)
        return self.paged(queries.TIMELINE, account.id, filters={"types": types})


class TimelinePostView(ApiView):
    @GROUPS.describe("remove_from_group", ENGAGE_OR_SERVER, refuses=NOT_AN_ADMIN)
    def delete(self, request: Request, group: str, post: str) -> Response:
        """Take a post off a group's timeline. It stays on its other timelines."""
        found = find_group(group, viewer=self.viewer)
        deleting.remove_from_timeline(references.resolve(post), group=found, by=self.viewer)
        return no_content()
