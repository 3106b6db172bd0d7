"""The HTTP call for live updates."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from accounts.auth import READ
from core.errors import Forbidden
from core.http.clients import EventStream
from core.http.parsing import MAX_LIMIT, read_header
from core.http.schema import Tag
from feeds.api import FilteredView
from feeds.read import home
from feeds.read.viewer import Viewer
from notifications.stream import hub
from notifications.stream.polling import Subscription
from posts import references
from posts.api.posts import INCLUDE, LISTED_ID, TYPES

STREAM = Tag("stream", "New posts, the unread count and changes to posts, as they happen.")
_PARAMETERS = [
    OpenApiParameter("since", description="The `since` of a page. By default it starts now."),
    OpenApiParameter(
        "Last-Event-ID",
        {"type": "string", "minLength": 1},
        OpenApiParameter.HEADER,
        description="The last `id` received. It takes the place of `since`.",
    ),
    OpenApiParameter(
        "watch",
        {"type": "array", "items": LISTED_ID, "maxItems": MAX_LIMIT},
        description="The posts whose changes to send.",
        style="form",
        explode=False,
    ),
    TYPES,
    INCLUDE,
]


class StreamView(FilteredView):
    http_method_names = ["get"]

    @STREAM.describe(
        "stream",
        READ,
        returns=str,
        media_type=EventStream.MEDIA_TYPE,
        parameters=_PARAMETERS,
        refuses={
            400: "since_invalid invalid_post_id",
            403: "group_not_allowed",
            422: "too_many invalid_text",
            429: "too_many_streams",
            503: "too_many_streams",
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Get the server-sent events `posts`, `unread` and `items`, until the token ends."""
        if self.account.is_group and not self.credential.is_server:
            # The stream would not notice when the admin's role or token ends.
            raise Forbidden("group_not_allowed", "An admin cannot open a stream as its group.")
        viewer = Viewer(self.account.id, self.credential)
        named = self.query.listed("watch", limit=MAX_LIMIT)
        watched = dict(zip(named, references.resolve_many(named, field="watch"), strict=True))
        if since := read_header(request, "Last-Event-ID") or self.query.get("since"):
            home.read_since(since, viewer)
        else:
            since = home.page(viewer, limit=1, rank=False).since
        subscription = Subscription(
            viewer.id, self.credential, since, self.only, watched, self.author_data
        )
        return EventStream(hub.open_stream(subscription))
