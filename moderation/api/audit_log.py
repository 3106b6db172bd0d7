"""Listing the audit log."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import SERVER, ApiView
from accounts.models import Account
from accounts.queries import BACKEND
from core.http.schema import (
    PAGING,
    add_example,
)
from core.http.views import Page
from core.paging import PageRequest, Slice
from core.validation import Time
from moderation import queries
from moderation.api.base import (
    EXAMPLE_SUBJECT,
    EXAMPLE_TIME,
    MODERATION,
)
from moderation.models import AuditEntry, Verb


class LogItem(Struct):
    """`moderator` is null for the server key, and an account's id is null once it is erased."""

    id: str
    at: Time
    moderator: str | None
    action: Verb
    account_id: str | None
    post_id: str | None
    target_id: str | None
    tag: str | None
    until: Time | None
    reason: str

    @classmethod
    def of(cls, entry: AuditEntry) -> "LogItem":
        return cls(
            id=str(entry.id),
            at=entry.at,
            moderator=entry.moderator,
            action=Verb(entry.verb),
            account_id=_handle(entry.account),
            post_id=str(entry.post_id) if entry.post_id else None,
            target_id=_handle(entry.target),
            tag=entry.tag,
            until=entry.until,
            reason=entry.reason,
        )


def _handle(account: Account | None) -> str | None:
    return account.handle if account and not account.erased_at else None


class LogPage(Page[LogItem]):
    pass


_ENTRY = {
    "id": "3",
    "at": EXAMPLE_TIME,
    "moderator": None,
    "action": "take_down",
    **EXAMPLE_SUBJECT,
}
_ENTRY |= {"target_id": None, "tag": None, "until": None, "reason": "Spam"}
add_example(LogPage, {"items": [_ENTRY], "next": None})


class _Log:
    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[LogItem]:
        found = queries.page(page_request, queries.log())
        return Slice([LogItem.of(entry) for entry in found.items], found.last_key)


class AuditLogView(ApiView):
    @MODERATION.describe("list_audit_log", SERVER, returns=LogPage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List what moderators and the server key have done, latest first."""
        return self.paged(_Log(), BACKEND, viewer=BACKEND)
