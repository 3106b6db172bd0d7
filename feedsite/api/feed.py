"""The home feed: reading it, polling it and publishing to it."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct

from accounts.tokens import Scope
from core.turns import in_turn
from core.validation import check_text
from feeds import home
from feeds.viewer import as_viewer
from feedsite.api.base import ApiView
from feedsite.api.parsing import read_body, read_header
from feedsite.api.responses import respond
from feedsite.api.schema import PAGING, describe
from feedsite.ops import lanes
from posts import actions
from posts.rules import MAX_IDEMPOTENCY_KEY_LENGTH, Draft

ORDERS = ("ranked", "latest")

_ORDER = OpenApiParameter(
    "order", enum=ORDERS, default=ORDERS[0], description="Both orders hold the same posts."
)
_EXPLAIN = OpenApiParameter(
    "explain", bool, description="Server key only. Adds each ranked item's features and score."
)
_SINCE = "The `since` of an earlier page: asks for what has arrived since then."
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
    503: "storage_full storage_unavailable too_many_transfers",
}


class Published(Struct):
    post_id: str


class NewCount(Struct):
    count: int


class FeedView(ApiView):
    @describe(
        "get_feed",
        scope=Scope.READ,
        refuses={400: "since_invalid"},
        returns=home.FeedPage,
        parameters=[*PAGING, _ORDER, _EXPLAIN, OpenApiParameter("since", description=_SINCE)],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Get a page of the home feed."""
        credential, query = self.account_credential(Scope.READ), self.query
        explain = query.choice("explain", ("false", "true")) == "true"
        if explain:
            self.require_server()
        read = partial(
            home.page,
            limit=query.limit(),
            rank=query.choice("order", ORDERS) == "ranked",
            cursor=query.get("cursor"),
            since=query.get("since"),
            explain=explain,
        )
        return in_turn(lambda: respond(as_viewer(credential, read)))

    @describe(
        "publish",
        scope=Scope.PUBLISH,
        refuses=_NOT_PUBLISHED,
        body=Draft,
        returns=Published,
        status=202,
        parameters=[_IDEMPOTENCY_KEY],
    )
    def post(self, request: HttpRequest) -> HttpResponse:
        """Publish a post or a reply. Once this answers, the post is on disk."""
        author, draft = self.actor(Scope.PUBLISH), read_body(request, Draft)
        if draft.external_id is not None:
            self.require_server()
        if key := read_header(request, "Idempotency-Key"):
            check_text(key, field="Idempotency-Key", max_length=MAX_IDEMPOTENCY_KEY_LENGTH)
        if draft.media_ids:
            lanes.step_aside()
        post_id = actions.publish(author, draft, idempotency_key=key)
        return respond(Published(str(post_id)), status=202)


class NewCountView(ApiView):
    @describe(
        "count_new",
        scope=Scope.READ,
        refuses={400: "since_invalid"},
        returns=NewCount,
        parameters=[
            OpenApiParameter(
                "since", {"type": "string", "minLength": 1}, required=True, description=_SINCE
            )
        ],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Count others' new posts, up to 100."""
        credential = self.account_credential(Scope.READ)
        count = partial(home.count_new, since=self.query.require("since"))
        return respond(NewCount(as_viewer(credential, count)))
