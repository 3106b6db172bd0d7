"""The home feed: reading it, polling it and publishing to it."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import ENGAGE, PUBLISH, ApiView, HasScope
from accounts.tokens import Scope
from core.http.parsing import MAX_LIMIT, read_header
from core.http.responses import no_content, rendered
from core.http.schema import PARAMETER_REFUSALS, Tag, add_example, having
from core.outages import Outage
from core.rate_limits import Limit, spend
from core.validation import NOT_BLANK, check_count, check_text, described
from feeds.queries import NO_FILTER, FeedFilter
from feeds.read import home, sessions
from feeds.read.viewer import as_viewer
from posts import actions, items, references
from posts.api.posts import ITEM_PAGING, NOT_PUBLISHED, TYPES, ItemsView, Published
from posts.rules import KEY_SCHEMA, MAX_IDEMPOTENCY_KEY_LENGTH, Draft, Reference, check_key
from ranking import impressions

FEED = Tag("feed", "The home feed: reading it, polling it and publishing to it.")
READ_FEED = HasScope(Scope.READ, loads_account=False)
"""The gate checks the account, so that a page needs no query for it."""

ORDERS = ("ranked", "latest")

_ORDER = OpenApiParameter(
    "order", enum=ORDERS, default=ORDERS[0], description="Both orders have the same posts."
)
_EXPLAIN = OpenApiParameter(
    "explain", bool, description="Server key only. Adds each ranked item's features and score."
)
_SINCE = "The `since` of an earlier page: asks for what has arrived since then."
_REQUIRED_SINCE = OpenApiParameter(
    "since", {"type": "string", "minLength": 1}, required=True, description=_SINCE
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="ASCII. For 24 hours, a retry with the same key and body gets the first answer.",
)
_AGGREGATE_KEY = OpenApiParameter(
    "aggregate_key", KEY_SCHEMA, description="Lists the posts with this key one by one."
)
PARAMETER_REFUSALS["aggregate_key"] = {422: "too_long invalid_text"}
SEEN_LIMIT = Limit("SEEN", "reports of seen posts", "FEEDSITE_ACTIONS_PER_MINUTE")


class NewCount(Struct):
    count: int


class Seen(Struct, forbid_unknown_fields=True):
    post_ids: Annotated[list[Reference], described("They were on the screen.", maxItems=MAX_LIMIT)]


_HAS_TEXT = having("content", pattern=NOT_BLANK)
_REPLY_HAS_NO_TO = {
    "if": having("to", type="array"),
    "then": {"properties": {"reply_to": {"type": "null"}}},
}
add_example(Seen, {"post_ids": [items.EXAMPLE["id"]]})
add_example(
    Draft,
    {"content": "Hello", "audience": "public", "data": {"mood": "sunny"}},
    dependentSchemas={"to": _REPLY_HAS_NO_TO},
    **{
        "if": having("media_ids", minItems=1),
        "else": {
            "if": having("type", **{"not": {"const": "post"}}),
            "then": {"if": having("data", minProperties=1), "else": _HAS_TEXT},
            "else": _HAS_TEXT,
        },
    },
)
add_example(
    home.FeedPage,
    {"items": [items.EXAMPLE], "next": "opaque-cursor", "since": "opaque-token", "ranked": True},
)
add_example(NewCount, {"count": 3})


def read_idempotency_key(request: Request) -> str | None:
    key = read_header(request, "Idempotency-Key")
    return key and check_text(key, field="Idempotency-Key", max_length=MAX_IDEMPOTENCY_KEY_LENGTH)


class FilteredView(ItemsView):
    @property
    def only(self) -> FeedFilter:
        types, key = self.types, check_key(self.query.get("aggregate_key"), field="aggregate_key")
        return FeedFilter(types or (), key) if types or key else NO_FILTER


class FeedView(FilteredView):
    @FEED.describe(
        "get_feed",
        READ_FEED,
        refuses={400: "since_invalid"},
        returns=home.FeedPage,
        parameters=[
            *ITEM_PAGING,
            TYPES,
            _AGGREGATE_KEY,
            _ORDER,
            _EXPLAIN,
            OpenApiParameter("since", description=_SINCE),
        ],
    )
    def get(self, request: Request) -> HttpResponse:
        """Get a page of the home feed."""
        query = self.query
        explain = query.choice("explain", ("false", "true")) == "true"
        if explain:
            self.credential.require_server()
        read = partial(
            home.page,
            limit=query.limit(),
            rank=query.choice("order", ORDERS) == "ranked",
            cursor=query.get("cursor"),
            since=query.get("since"),
            only=self.only,
            explain=explain,
            author_data=self.author_data,
        )
        return rendered(as_viewer(self.credential, read))

    @FEED.describe(
        "publish",
        PUBLISH,
        refuses=NOT_PUBLISHED,
        body=Draft,
        returns=Published,
        status=202,
        parameters=[IDEMPOTENCY_KEY],
    )
    def post(self, request: Request) -> Response:
        """Publish a post or a reply. When this call returns, the post is on disk."""
        draft = self.body(Draft)
        if draft.external_id is not None or draft.created_at:
            self.credential.require_server()
        key = read_idempotency_key(request)
        post_id = actions.publish(self.account, draft, idempotency_key=key)
        return Response(Published(str(post_id)), status=202)


class NewCountView(FilteredView):
    @FEED.describe(
        "count_new",
        READ_FEED,
        refuses={400: "since_invalid"},
        returns=NewCount,
        parameters=[_REQUIRED_SINCE, TYPES, _AGGREGATE_KEY],
    )
    def get(self, request: Request) -> Response:
        """Count other accounts' new posts, up to 100."""
        count = partial(home.count_new, since=self.query.require("since"), only=self.only)
        return Response(NewCount(as_viewer(self.credential, count)))


class SeenView(ApiView):
    @FEED.describe(
        "mark_seen", ENGAGE, refuses={400: "invalid_post_id", 422: "too_many"}, body=Seen
    )
    def post(self, request: Request) -> Response:
        """Say that these posts were on the screen, so that a ranked feed puts them lower."""
        post_ids = self.body(Seen).post_ids
        check_count(post_ids, field="post_ids", limit=MAX_LIMIT)
        posts = set(references.resolve_many(post_ids, field="post_ids"))
        seen = impressions.records(impressions.Kind.SEEN, list(posts))
        spend(self.viewer, SEEN_LIMIT)
        with suppress(Outage):  # It only affects ranking, which needs Redis too.
            sessions.remember(self.viewer, seen=seen, session=0, order=None)
        return no_content()
