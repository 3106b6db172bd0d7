"""The HTTP calls for the inbox."""

from functools import partial
from typing import Annotated

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import ENGAGE, SERVER, ApiView
from core.http.responses import no_content, rendered
from core.http.schema import PATH_PARAMETERS, Tag, add_example
from core.validation import described
from feeds.api import IDEMPOTENCY_KEY, READ_FEED, read_idempotency_key
from feeds.read.viewer import as_viewer
from notifications.inbox import actions, queries
from notifications.inbox.actions import OwnNotification
from posts import items
from posts.api.posts import ITEM_PAGING, TYPES, ItemsView

INBOX = Tag("inbox", "An account's notifications, and which of them it has read.")
_ID = "1886261234567890951"
PATH_PARAMETERS["notification"] = {"name": "id", "description": "An item's id.", "example": _ID}
_TYPES = OpenApiParameter(
    "types", TYPES.type, description="Only items of these types.", style="form", explode=False
)


class UnreadCount(Struct):
    count: Annotated[int, described(f"At most {queries.MAX_UNREAD}.")]


class ReadThrough(Struct, forbid_unknown_fields=True):
    through: Annotated[str, described("From a page of the inbox.")]


class NotificationSent(Struct):
    id: Annotated[str, described("The item that it started or joined.")]


_ITEM = {
    "id": _ID,
    "type": "like",
    "count": 4,
    "accounts": [{"id": "ben", "name": "Ben", "avatar_url": None}],
    "post": items.EXAMPLE,
    "group": None,
    "data": {},
    "time": "2027-01-04T09:00:00.123000Z",
    "read": False,
}
add_example(queries.InboxPage, {"items": [_ITEM], "next": None, "through": "opaque-token"})
add_example(UnreadCount, {"count": 3})
add_example(ReadThrough, {"through": "opaque-token"})
add_example(OwnNotification, {"type": "badge", "data": {"name": "100 km"}})
add_example(NotificationSent, {"id": _ID})


class InboxView(ItemsView):
    @INBOX.describe(
        "list_notifications",
        READ_FEED,
        returns=queries.InboxPage,
        parameters=[*ITEM_PAGING, _TYPES],
    )
    def get(self, request: Request) -> HttpResponse:
        """List the account's notifications, latest first."""
        read = partial(
            queries.page,
            limit=self.query.limit(),
            cursor=self.query.get("cursor"),
            types=self.types,
            author_data=self.author_data,
        )
        return rendered(as_viewer(self.credential, read))


class UnreadView(ApiView):
    @INBOX.describe("count_unread", READ_FEED, returns=UnreadCount)
    def get(self, request: Request) -> HttpResponse:
        """Count the unread items of the list."""
        return rendered(UnreadCount(as_viewer(self.credential, queries.count_unread)))


class ReadAllView(ApiView):
    @INBOX.describe("mark_all_read", ENGAGE, body=ReadThrough, refuses={400: "through_invalid"})
    def put(self, request: Request) -> Response:
        """Mark as read what had arrived by the time of a page, and nothing later."""
        actions.mark_read_through(self.account, self.body(ReadThrough).through)
        return no_content()


class ReadOneView(ApiView):
    @INBOX.describe("mark_read", ENGAGE, refuses={404: "notification_not_found"})
    def put(self, request: Request, notification: str) -> Response:
        """Mark one item as read."""
        actions.mark_read(self.account, notification)
        return no_content()


class SendView(ApiView):
    @INBOX.describe(
        "notify",
        SERVER,
        body=OwnNotification,
        returns=NotificationSent,
        status=201,
        parameters=[IDEMPOTENCY_KEY],
        refuses={
            400: "invalid_post_id",
            404: "post_not_found",
            422: "account_unknown too_long idempotency_key_reused",
            429: "rate_limited",
        },
    )
    def post(self, request: Request, handle: str) -> Response:
        """Put a notification of the app's own in an account's inbox."""
        given, key = self.body(OwnNotification), read_idempotency_key(request)
        sent = actions.notify(accounts.get(handle), given, idempotency_key=key)
        return Response(NotificationSent(str(sent)), status=201)
