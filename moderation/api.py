"""The HTTP calls for reports, and for moderating with the server key."""

from datetime import datetime
from functools import partial
from typing import Annotated

from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.api import ACCOUNT_NOT_FOUND
from accounts.auth import ENGAGE, SERVER, ApiView, HasScope
from accounts.models import Account
from accounts.queries import BACKEND
from accounts.tokens import Scope
from core.errors import Invalid
from core.http.responses import no_content
from core.http.schema import PAGING, PARAMETER_REFUSALS, PATH_PARAMETERS, Tag, add_example, having
from core.http.views import Page
from core.paging import PageRequest, Slice
from core.validation import NOT_BLANK, Until, check_text, described
from moderation import actions, queries
from moderation.models import AuditEntry, Case, Report, Verb
from moderation.rules import MAX_REASON_LENGTH, Decision
from posts import actions as post_actions
from posts import references
from posts.api.posts import POST_NOT_FOUND, POSTS, PostView
from posts.rules import Reference

MODERATION = Tag("moderation", "Reports, takedowns, suspensions and the audit log.")
PATH_PARAMETERS["target"] = {
    "description": "The id of the account that is blocked.",
    "example": "chloe",
}
PATH_PARAMETERS["case"] = {
    "description": "The `id` of an item of `GET /v1/reports`.",
    "schema": {"type": "string", "pattern": "^[0-9]+$"},
}
PARAMETER_REFUSALS["reason"] = {422: "too_long"}

_Reason = Annotated[str, described("For the audit log.", maxLength=MAX_REASON_LENGTH)]
REPORTS_PER_CASE = 10
REASON = OpenApiParameter(
    "reason",
    {"type": "string", "maxLength": MAX_REASON_LENGTH},
    description="For the audit log. It may be in the body instead.",
)
# Describes a moderator's action, which takes a reason in the query or in the body.
_describe_action = partial(MODERATION.describe, parameters=[REASON], takes_body=True)


class ReportRequest(Struct, forbid_unknown_fields=True):
    """Names either a post or an account."""

    reason: Annotated[str, described("Not blank.", pattern=NOT_BLANK, maxLength=MAX_REASON_LENGTH)]
    post_id: Reference | None = None
    account_id: str | None = None


class ReportCreated(Struct):
    report_id: str


class ModerationReason(Struct, forbid_unknown_fields=True):
    reason: _Reason | None = None


class SuspensionRequest(ModerationReason):
    until: Until = None


class ReportItem(Struct):
    reporter_id: str
    reason: str
    created_at: datetime


class CaseItem(Struct):
    """The open reports on an account, or on one of its posts. `reports` has the latest ones."""

    id: str
    account_id: str
    post_id: str | None
    reporter_count: int
    opened_at: datetime
    reports: list[ReportItem]

    @classmethod
    def of(cls, case: Case, reports: list[Report]) -> "CaseItem":
        return cls(
            id=str(case.id),
            account_id=case.account.handle,
            post_id=str(case.post_id) if case.post_id else None,
            reporter_count=case.reporter_count,
            opened_at=case.opened_at,
            reports=[
                ReportItem(one.reporter.handle, one.reason, one.created_at) for one in reports
            ],
        )


class LogItem(Struct):
    """`moderator` is null for the server key, and an account's id is null once it is erased."""

    id: str
    at: datetime
    moderator: str | None
    action: Verb
    account_id: str | None
    post_id: str | None
    target_id: str | None
    until: datetime | None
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
            until=entry.until,
            reason=entry.reason,
        )


def _handle(account: Account | None) -> str | None:
    return account.handle if account and not account.erased_at else None


class CasePage(Page[CaseItem]):
    pass


class LogPage(Page[LogItem]):
    pass


_TIME, _POST_ID = "2027-01-03T14:00:00.123000Z", "1886261234567890944"
_SUBJECT = {"account_id": "asha", "post_id": _POST_ID}
_REPORT = {"reporter_id": "ben", "reason": "Spam", "created_at": _TIME}
_CASE = {"id": "7", **_SUBJECT, "reporter_count": 1, "opened_at": _TIME, "reports": [_REPORT]}
_ENTRY = {"id": "3", "at": _TIME, "moderator": None, "action": "take_down", **_SUBJECT}
_ENTRY |= {"target_id": None, "until": None, "reason": "Spam"}
add_example(
    ReportRequest,
    {"post_id": "ext:42", "reason": "Spam"},
    **{
        "if": having("post_id", type="string"),
        "then": {"properties": {"account_id": {"type": "null"}}},
        "else": having("account_id", type="string"),
    },
)
add_example(ReportCreated, {"report_id": "19"})
add_example(ModerationReason, {"reason": "Spam"})
add_example(SuspensionRequest, {"reason": "Spam", "until": "2099-01-01T00:00:00Z"})
add_example(CasePage, {"items": [_CASE], "next": None})
add_example(LogPage, {"items": [_ENTRY], "next": None})


class _Queue:
    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[CaseItem]:
        found = queries.queue(page_request)
        reports = queries.latest_reports(found.items, each=REPORTS_PER_CASE)
        return Slice([CaseItem.of(case, reports[case.id]) for case in found.items], found.last_key)


class _Log:
    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[LogItem]:
        found = queries.page(page_request, queries.log())
        return Slice([LogItem.of(entry) for entry in found.items], found.last_key)


class ModeratingView(ApiView):
    def decision(self, body: ModerationReason | None = None) -> Decision:
        """The reason may be in the query, because some clients cannot send a body with a DELETE."""
        body = body or self.body(ModerationReason)
        in_query = self.query.get("reason") or ""
        check_text(in_query, field="reason", max_length=MAX_REASON_LENGTH)
        return Decision(moderator=None, reason=body.reason or in_query)


class ReportsView(ApiView):
    @MODERATION.describe(
        "report",
        ENGAGE,
        refuses={
            400: "invalid_post_id",
            404: "account_not_found post_not_found",
            422: "self_report too_long",
        },
        body=ReportRequest,
        returns=ReportCreated,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """Report a post or an account. A block does not stop it, and a repeat counts once."""
        me = self.account
        match self.body(ReportRequest):
            case ReportRequest(reason, post_id=str(reference), account_id=None):
                post = references.resolve(reference, field="post_id")
                report = actions.report_post(post, reporter=me, reason=reason)
            case ReportRequest(reason, post_id=None, account_id=str(handle)):
                report = actions.report_account(accounts.get(handle), reporter=me, reason=reason)
            case _:
                detail = "Give exactly one of `post_id` and `account_id`."
                raise Invalid("invalid_field", detail, field="post_id")
        return Response(ReportCreated(str(report)), status=201)

    @MODERATION.describe("list_reports", SERVER, returns=CasePage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List open reports by their subject, the most reported first."""
        return self.paged(_Queue(), BACKEND, viewer=BACKEND)


class CaseView(ModeratingView):
    @_describe_action("dismiss_reports", SERVER, refuses={404: "case_not_found"})
    def delete(self, request: Request, case: int) -> Response:
        """Dismiss a case, which is an item of the list of reports."""
        decision = self.decision()
        actions.dismiss(queries.get_case(case), decision)
        return no_content()


class TakedownView(ModeratingView):
    @_describe_action("take_down_post", SERVER, refuses=POST_NOT_FOUND, body=ModerationReason)
    def put(self, request: Request, post_id: str) -> Response:
        """Hide a post and its media from everyone, and close its reports."""
        decision = self.decision()
        actions.take_down(references.resolve(post_id), decision)
        return no_content()

    @_describe_action("restore_post", SERVER, refuses=POST_NOT_FOUND)
    def delete(self, request: Request, post_id: str) -> Response:
        """Undo a takedown."""
        decision = self.decision()
        actions.restore_post(references.resolve(post_id), decision)
        return no_content()


class DeletablePostView(PostView, ModeratingView):
    @POSTS.describe(
        "delete_post",
        HasScope(Scope.PUBLISH, or_server=True),
        parameters=[REASON],
        takes_body=True,
        refuses={403: "not_author", 404: "post_not_found"},
    )
    def delete(self, request: Request, post_id: str) -> Response:
        """Delete a post. Its author may, and so may the author of its thread's first post.

        The server key on its own acts as a moderator: it closes the post's reports, and is logged.
        """
        if self.credential.handle is None:
            actions.delete_post(references.resolve(post_id), self.decision())
        else:
            self.decision()  # The reason is not used, but it is validated for every caller.
            post_actions.delete(references.resolve(post_id), by=self.account.id)
        return no_content()


class SuspensionView(ModeratingView):
    @_describe_action("suspend_account", SERVER, refuses=ACCOUNT_NOT_FOUND, body=SuspensionRequest)
    def put(self, request: Request, handle: str) -> Response:
        """Hide an account, refuse its writes and close the reports on it."""
        body = self.body(SuspensionRequest)
        actions.suspend(accounts.get(handle).id, self.decision(body), until=body.until)
        return no_content()

    @_describe_action("restore_account", SERVER, refuses=ACCOUNT_NOT_FOUND)
    def delete(self, request: Request, handle: str) -> Response:
        """End a suspension."""
        decision = self.decision()
        actions.restore_account(accounts.get(handle).id, decision)
        return no_content()


class ModeratorBlockView(ModeratingView):
    @_describe_action(
        "add_block", SERVER, refuses={**ACCOUNT_NOT_FOUND, 422: "self_block"}, body=ModerationReason
    )
    def put(self, request: Request, handle: str, target: str) -> Response:
        """Have an account block another, as a moderator."""
        actions.block(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()

    @_describe_action("remove_block", SERVER, refuses=ACCOUNT_NOT_FOUND)
    def delete(self, request: Request, handle: str, target: str) -> Response:
        """Remove an account's block of another, as a moderator."""
        actions.unblock(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()


class AuditLogView(ApiView):
    @MODERATION.describe("list_audit_log", SERVER, returns=LogPage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List what moderators and the server key have done, latest first."""
        return self.paged(_Log(), BACKEND, viewer=BACKEND)
