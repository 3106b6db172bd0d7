"""Reports, and the server key's powers of moderation."""

from datetime import datetime
from typing import Annotated

from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from accounts.tokens import Scope
from core.errors import Invalid
from core.paging import Slice, Window
from core.validation import NOT_BLANK, Until, check_text, described
from feedsite.api.base import ApiView, Page
from feedsite.api.parsing import read_body
from feedsite.api.responses import no_content, respond
from feedsite.api.schema import PAGING, describe
from moderation import actions, queries
from moderation.models import AuditEntry, Case, Report, Verb
from moderation.rules import MAX_REASON_LENGTH, Decision
from posts import references
from posts.rules import Reference

REPORTS_PER_CASE = 10
REASON = OpenApiParameter(
    "reason",
    {"type": "string", "maxLength": MAX_REASON_LENGTH},
    description="For the audit log. It may be in the body instead.",
)


class Complaint(Struct, forbid_unknown_fields=True):
    """Names either a post or an account."""

    reason: Annotated[str, described("Not blank.", pattern=NOT_BLANK, maxLength=MAX_REASON_LENGTH)]
    post_id: Reference | None = None
    account_id: str | None = None


class Receipt(Struct):
    report_id: str


class Grounds(Struct, forbid_unknown_fields=True):
    reason: Annotated[str, described("For the audit log.", maxLength=MAX_REASON_LENGTH)] | None = (
        None
    )


class SuspensionTerms(Grounds):
    until: Until = None


class ReportItem(Struct):
    reporter_id: str
    reason: str
    created_at: datetime

    @classmethod
    def of(cls, report: Report) -> "ReportItem":
        return cls(report.reporter.handle, report.reason, report.created_at)


class CaseItem(Struct):
    """The open reports on an account, or on one of its posts. `reports` has the latest."""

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
            reports=[ReportItem.of(report) for report in reports],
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


class _Queue:
    def page(self, owner: int, window: Window, *, viewer: int) -> Slice[CaseItem]:
        found = queries.queue(window)
        reports = queries.latest_reports(found.items, each=REPORTS_PER_CASE)
        return Slice([CaseItem.of(case, reports[case.id]) for case in found.items], found.last_key)


class _Log:
    def page(self, owner: int, window: Window, *, viewer: int) -> Slice[LogItem]:
        found = queries.page(window, queries.log())
        return Slice([LogItem.of(entry) for entry in found.items], found.last_key)


class ModeratingView(ApiView):
    def reason(self, grounds: Grounds | None = None) -> str:
        """It may be in the query, because some clients cannot send a body with a DELETE."""
        grounds = grounds or read_body(self.request, Grounds)
        in_query = self.query.get("reason") or ""
        check_text(in_query, field="reason", max_length=MAX_REASON_LENGTH)
        return grounds.reason or in_query

    def decision(self, grounds: Grounds | None = None) -> Decision:
        """Return the server key's decision."""
        self.require_server()
        return Decision(moderator=None, reason=self.reason(grounds))


class ReportsView(ApiView):
    @describe(
        "report",
        scope=Scope.ENGAGE,
        refuses={
            400: "invalid_post_id",
            404: "account_not_found post_not_found",
            422: "self_report too_long",
        },
        body=Complaint,
        returns=Receipt,
        status=201,
    )
    def post(self, request: HttpRequest) -> HttpResponse:
        """Report a post or an account. A block does not stop it, and a repeat counts once."""
        me = self.actor(Scope.ENGAGE)
        match read_body(request, Complaint):
            case Complaint(reason, post_id=str(reference), account_id=None):
                post = references.resolve(reference, field="post_id")
                report = actions.report_post(post, reporter=me, reason=reason)
            case Complaint(reason, post_id=None, account_id=str(handle)):
                report = actions.report_account(accounts.get(handle), reporter=me, reason=reason)
            case _:
                detail = "Give exactly one of `post_id` and `account_id`."
                raise Invalid("invalid_field", detail, field="post_id")
        return respond(Receipt(str(report)), status=201)

    @describe("list_reports", returns=CasePage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List open reports by their subject, the most reported first."""
        self.require_server()
        return self.paged(_Queue(), BACKEND, viewer=BACKEND)


class CaseView(ModeratingView):
    @describe("dismiss_reports", refuses={404: "case_not_found"}, parameters=[REASON])
    def delete(self, request: HttpRequest, case: int) -> HttpResponse:
        """Dismiss an item of the list of reports."""
        decision = self.decision()
        actions.dismiss(queries.get_case(case), decision)
        return no_content()


class TakedownView(ModeratingView):
    @describe("take_down_post", parameters=[REASON], refuses={404: "post_not_found"}, body=Grounds)
    def put(self, request: HttpRequest, post: str) -> HttpResponse:
        """Hide a post and its media from everyone, and close its reports."""
        decision = self.decision()
        actions.take_down(references.resolve(post), decision)
        return no_content()

    @describe("restore_post", refuses={404: "post_not_found"}, parameters=[REASON])
    def delete(self, request: HttpRequest, post: str) -> HttpResponse:
        """Undo a takedown."""
        decision = self.decision()
        actions.restore_post(references.resolve(post), decision)
        return no_content()


class SuspensionView(ModeratingView):
    @describe(
        "suspend_account",
        parameters=[REASON],
        refuses={404: "account_not_found"},
        body=SuspensionTerms,
    )
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Hide an account, refuse its writes and close the reports on it."""
        self.require_server()
        terms = read_body(request, SuspensionTerms)
        actions.suspend(accounts.get(handle).id, self.decision(terms), until=terms.until)
        return no_content()

    @describe("restore_account", refuses={404: "account_not_found"}, parameters=[REASON])
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """End a suspension."""
        decision = self.decision()
        actions.restore_account(accounts.get(handle).id, decision)
        return no_content()


class ImposedBlockView(ModeratingView):
    @describe(
        "add_block",
        parameters=[REASON],
        refuses={404: "account_not_found", 422: "self_block"},
        body=Grounds,
    )
    def put(self, request: HttpRequest, handle: str, target: str) -> HttpResponse:
        """Have an account block another, as a moderator."""
        actions.block(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()

    @describe("remove_block", refuses={404: "account_not_found"}, parameters=[REASON])
    def delete(self, request: HttpRequest, handle: str, target: str) -> HttpResponse:
        """Remove an account's block of another, as a moderator."""
        actions.unblock(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()


class AuditLogView(ApiView):
    @describe("list_audit_log", returns=LogPage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List what moderators and the server key have done, latest first."""
        self.require_server()
        return self.paged(_Log(), BACKEND, viewer=BACKEND)
