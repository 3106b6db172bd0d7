"""The home feed: reading it, polling it and publishing to it."""

from functools import partial

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import PUBLISH, ApiView, HasScope
from accounts.tokens import Scope
from core.http.parsing import read_header
from core.http.responses import rendered
from core.http.schema import PAGING, Tag, add_example, having
from core.validation import NOT_BLANK, check_text
from feeds.read import home
from feeds.read.viewer import as_viewer
from posts import actions, items
from posts.api.posts import Published
from posts.rules import MAX_IDEMPOTENCY_KEY_LENGTH, Draft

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
_IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="ASCII. For 24 hours, a retry with the same key and body gets the first answer.",
)
_NOT_PUBLISHED = {
    400: "invalid_post_id",
    404: "post_not_found",
    409: "external_id_taken media_not_ready media_used upload_quota_exceeded",
    422: (
        "empty_post too_long too_many account_unknown idempotency_key_reused media_unknown "
        "media_expired media_type_unsupported media_too_large media_corrupt"
    ),
    503: "storage_full storage_unavailable",
}


class NewCount(Struct):
    count: int


add_example(
    Draft,
    {"content": "Hello", "audience": "public", "data": {"mood": "sunny"}},
    **{"if": having("media_ids", minItems=1), "else": having("content", pattern=NOT_BLANK)},
)
add_example(
    home.FeedPage,
    {"items": [items.EXAMPLE], "next": "opaque-cursor", "since": "opaque-token", "ranked": True},
)
add_example(NewCount, {"count": 3})


class FeedView(ApiView):
    @FEED.describe(
        "get_feed",
        READ_FEED,
        refuses={400: "since_invalid"},
        returns=home.FeedPage,
        parameters=[*PAGING, _ORDER, _EXPLAIN, OpenApiParameter("since", description=_SINCE)],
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
            explain=explain,
        )
        return rendered(as_viewer(self.credential, read))

    @FEED.describe(
        "publish",
        PUBLISH,
        refuses=_NOT_PUBLISHED,
        body=Draft,
        returns=Published,
        status=202,
        parameters=[_IDEMPOTENCY_KEY],
    )
    def post(self, request: Request) -> Response:
        """Publish a post or a reply. When this call returns, the post is on disk."""
        draft = self.body(Draft)
        if draft.external_id is not None:
            self.credential.require_server()
        if key := read_header(request, "Idempotency-Key"):
            check_text(key, field="Idempotency-Key", max_length=MAX_IDEMPOTENCY_KEY_LENGTH)
        post_id = actions.publish(self.account, draft, idempotency_key=key)
        return Response(Published(str(post_id)), status=202)


class NewCountView(ApiView):
    @FEED.describe(
        "count_new",
        READ_FEED,
        refuses={400: "since_invalid"},
        returns=NewCount,
        parameters=[_REQUIRED_SINCE],
    )
    def get(self, request: Request) -> Response:
        """Count other accounts' new posts, up to 100."""
        count = partial(home.count_new, since=self.query.require("since"))
        return Response(NewCount(as_viewer(self.credential, count)))
