"""The HTTP call for events, with which a backend notifies its users and updates its tables."""

import re

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import SERVER, ApiView
from core import ids
from core.errors import Malformed
from core.http.schema import PAGING, Tag, add_example
from notifications.queries import EventPage, event_page

EVENTS = Tag("events", "What happened, for notifications.")
_CURSOR = re.compile("[0-9]{1,19}")
_EXAMPLE = {
    "id": "1886261234567890950",
    "type": "like.created",
    "time": "2027-01-03T14:00:00.123000Z",
    "actor_id": "ben",
    "account_id": "asha",
    "post_id": "1886261234567890944",
    "parent_id": None,
    "recipients": ["asha"],
}
add_example(EventPage, {"items": [_EXAMPLE], "next": "1886261234567890951"})


class EventsView(ApiView):
    writes_on_get = True  # Reading gives new events their position in the log.

    @EVENTS.describe(
        "list_events", SERVER, refuses={410: "cursor_expired"}, returns=EventPage, parameters=PAGING
    )
    def get(self, request: Request) -> Response:
        """List what has happened, oldest first and without gaps."""
        cursor = self.query.get("cursor")
        if cursor and not (_CURSOR.fullmatch(cursor) and int(cursor) < ids.generate()):
            detail = "`cursor` was not returned by this call."
            raise Malformed("cursor_invalid", detail, field="cursor")
        return Response(event_page(int(cursor) if cursor else None, limit=self.query.limit()))
