"""Reading reports and the audit log. No list is counted, and each is paged by a key."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Count, Model, OuterRef, Q, QuerySet

from core.db.sql import Statement
from core.errors import NotFound
from core.paging import PageRequest, Slice, cut
from moderation.models import CLOSING_ORDER, AuditEntry, Case, Report, Verb
from moderation.rules import PERMANENT
from posts import queries as posts
from posts.models import Post
from posts.visibility import hidden_reason, post_rows
from social.relations import blocks

M = TypeVar("M", bound=Model)

SUSPENSION_VERBS = (Verb.SUSPEND, Verb.RESTORE_ACCOUNT)

# A block ends follows, so the blocked account may have seen what is now for followers only. The
# blocker does not get this exception, or it could use blocks to learn which posts exist.
_MAY_REPORT = Statement(
    f"""
    SELECT reason IS NULL OR (
        reason IN ('followers_only', 'parent_followers_only') AND {blocks("a.id", "$viewer")}
    )
    FROM {post_rows("$post")},
        LATERAL (SELECT {hidden_reason(despite_blocks=True)} AS reason) hidden
    """,
    viewer="int",
    post="bigint",
)


@dataclass(frozen=True)
class ModerationCounts:
    """How often an account has been reported and acted on."""

    open_cases: int
    dismissed: int
    removals: int
    suspensions: int


def reportable(post_id: int, *, reporter: int) -> Post:
    """Return the post, or a repost's original, if it is visible or only a block hides it."""
    if not _MAY_REPORT.value(viewer=reporter, post=post_id):
        raise posts.not_found()
    return Post.objects.get(id=posts.subject_of(post_id))


def page(page_request: PageRequest, *sources: QuerySet[M], key: str = "id") -> Slice[M]:
    """Merge the sources into one page, highest key first."""
    beyond = {f"{key}__lt": page_request.past} if page_request.past else {}
    found = (
        source.filter(**beyond).order_by(f"-{key}")[: page_request.lookahead] for source in sources
    )
    keyed = [(getattr(row, key), row) for row in chain(*found)]
    return cut(sorted(keyed, key=lambda pair: -pair[0]), page_request)


def cases() -> QuerySet[Case]:
    return Case.objects.select_related("account", "post__author")


def get_case(case_id: int) -> Case:
    if case := cases().filter(id=case_id).first():
        return case
    raise NotFound("case_not_found", "There is no such case.")


def queue(page_request: PageRequest, among: Q | None = None) -> Slice[Case]:
    """Return open cases: those with the most reporters first, then the oldest."""
    return page(page_request, cases().filter(among or Q(), outcome=None), key="urgency")


def closed_cases(page_request: PageRequest, among: Q) -> Slice[Case]:
    """Return closed cases, the last to be closed first."""
    closed = cases().filter(among, outcome__isnull=False).annotate(order=CLOSING_ORDER)
    return page(page_request, closed, key="order")


def latest_reports(of: Sequence[Case], *, each: int) -> dict[int, list[Report]]:
    """Return the last few reports of each case, however many it has."""
    latest = Report.objects.filter(case=OuterRef("id")).order_by("-id").values("id")[:each]
    wanted = Case.objects.filter(id__in=[case.id for case in of])
    chosen: dict[int, Any] = dict(wanted.values_list("id", ArraySubquery(latest)))
    reports = Report.objects.select_related("reporter").in_bulk(list(chain(*chosen.values())))
    return {case.id: [reports[n] for n in chosen.get(case.id, ()) if n in reports] for case in of}


def log() -> QuerySet[AuditEntry]:
    return AuditEntry.objects.select_related("account", "target")


def counts_of(account: int) -> ModerationCounts:
    done = AuditEntry.objects.filter(account_id=account).aggregate(
        dismissed=Count("id", filter=Q(verb=Verb.DISMISS)),
        removals=Count(
            "post", filter=Q(verb__in=[Verb.TAKE_DOWN, Verb.DELETE_POST]), distinct=True
        ),
    )
    open_cases = Case.objects.filter(account_id=account, outcome=None).count()
    return ModerationCounts(open_cases, suspensions=_count_suspensions(account), **done)


def _count_suspensions(account: int) -> int:
    """Count those that began. A change to the end of a suspension is not another one."""
    entries = AuditEntry.objects.filter(account_id=account, verb__in=SUSPENSION_VERBS)
    count, end = 0, None
    for verb, at, until in entries.order_by("id").values_list("verb", "at", "until"):
        if verb == Verb.SUSPEND and (end is None or end <= at):
            count += 1
        end = (until or PERMANENT) if verb == Verb.SUSPEND else None
    return count
