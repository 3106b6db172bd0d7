"""Making, listing and dismissing reports."""

from typing import Annotated

from msgspec import Raw, Struct, convert
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import ENGAGE, SERVER, ApiView
from accounts.queries import BACKEND
from core.errors import Invalid
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    PATH_PARAMETERS,
    Json,
    add_example,
    having,
)
from core.http.views import Page
from core.paging import PageRequest, Slice
from core.validation import NOT_BLANK, Data, Time, described
from moderation import actions, history, queries
from moderation.api.base import (
    EXAMPLE_SUBJECT,
    EXAMPLE_TIME,
    MODERATION,
    ModeratingView,
    describe_action,
)
from moderation.history import History, Version
from moderation.models import Case, Report
from moderation.rules import MAX_REASON_LENGTH
from posts import references
from posts.items import Attachment
from posts.media.addresses import base_url, with_url
from posts.rules import Reference

PATH_PARAMETERS["case"] = {
    "description": "The `id` of an item of `GET /v1/reports`.",
    "schema": {"type": "string", "pattern": "^[0-9]+$"},
}

REPORTS_PER_CASE = 10
LATEST_VERSIONS = 10


class ReportRequest(Struct, forbid_unknown_fields=True):
    """Names either a post or an account."""

    reason: Annotated[str, described("Not blank.", pattern=NOT_BLANK, maxLength=MAX_REASON_LENGTH)]
    post_id: Reference | None = None
    account_id: str | None = None


class ReportCreated(Struct):
    report_id: str


class ReportItem(Struct):
    reporter_id: str
    reason: str
    created_at: Time
    version: Annotated[int | None, described("The `number` of the version that was reported.")]


class PostVersionItem(Struct):
    """A reported post between two edits. Version 1 is the post as it was at its first report."""

    number: int
    replaced_at: Annotated[Time | None, described("Null for the current version.")]
    content: str
    data: Data
    tags: list[str]
    mentions: list[str]
    media: list[Attachment]

    @classmethod
    def of(cls, version: Version) -> "PostVersionItem":
        return cls(
            number=version.number,
            replaced_at=version.replaced_at,
            content=version.content,
            data=Raw(version.data.encode()),
            tags=version.all_tags,
            mentions=[account.handle for account in version.mentioned],
            media=convert([with_url(file, base_url()) for file in version.media], list[Attachment]),
        )


class CaseItem(Struct):
    """The open reports on an account, or on one of its posts. `reports` has the latest ones.

    `versions` has the post's first version, those that `reports` name, and its latest ten, oldest
    first. It is empty for an account and for a deleted post.
    """

    id: str
    account_id: str
    post_id: str | None
    reporter_count: int
    opened_at: Time
    reports: list[ReportItem]
    versions: list[PostVersionItem]

    @classmethod
    def of(
        cls, case: Case, reports: list[Report], edits: History | None, versions: list[Version]
    ) -> "CaseItem":
        return cls(
            id=str(case.id),
            account_id=case.account.handle,
            post_id=str(case.post_id) if case.post_id else None,
            reporter_count=case.reporter_count,
            opened_at=case.opened_at,
            reports=[
                ReportItem(
                    one.reporter.handle,
                    one.reason,
                    one.created_at,
                    edits.number_at(one) if edits else None,
                )
                for one in reports
            ],
            versions=list(map(PostVersionItem.of, versions)),
        )


class CasePage(Page[CaseItem]):
    pass


_REPORT = {"reporter_id": "ben", "reason": "Spam", "created_at": EXAMPLE_TIME, "version": 1}
_VERSION: Json = {"number": 1, "replaced_at": None, "content": "Buy now", "data": {}}
_VERSION |= {"tags": [], "mentions": [], "media": []}
_CASE = {
    "id": "7",
    **EXAMPLE_SUBJECT,
    "reporter_count": 1,
    "opened_at": EXAMPLE_TIME,
    "reports": [_REPORT],
}
_CASE |= {"versions": [_VERSION]}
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
add_example(CasePage, {"items": [_CASE], "next": None})


class _Queue:
    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[CaseItem]:
        found = queries.queue(page_request)
        reports = queries.latest_reports(found.items, each=REPORTS_PER_CASE)

        def numbers(case: Case, edits: History) -> set[int]:
            latest = range(edits.current, 0, -1)[:LATEST_VERSIONS]
            return {1, *map(edits.number_at, reports[case.id]), *latest}

        versions = history.of_cases(found.items, numbers)
        items = [
            CaseItem.of(case, reports[case.id], *versions.get(case.id, (None, [])))
            for case in found.items
        ]
        return Slice(items, found.last_key)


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
    @describe_action("dismiss_reports", SERVER, refuses={404: "case_not_found"})
    def delete(self, request: Request, case: int) -> Response:
        """Dismiss a case, which is an item of the list of reports."""
        decision = self.decision()
        actions.dismiss(queries.get_case(case), decision)
        return no_content()
