"""The cases, posts and accounts that a form acts on, and the state in which a screen shows each.

A form sends each subject's state back. If it differs by then, the decision is not applied.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from django.db.models import Q, QuerySet

from moderation import queries, search
from moderation.models import AuditEntry, Case, ModeratedAccount, ModeratedPost, Verb

Row = Case | ModeratedPost | ModeratedAccount

_UNDONE_BY: dict[str | None, Verb] = {
    Verb.TAKE_DOWN: Verb.RESTORE_POST,
    Verb.SUSPEND: Verb.RESTORE_ACCOUNT,
}
# New reports do not stop these. The worst posts are reported faster than anyone can read.
_UPHOLD_REPORTS = (Verb.TAKE_DOWN, Verb.DELETE_POST, Verb.SUSPEND)


@dataclass
class Subject:
    id: int
    account: ModeratedAccount
    """The account itself, or the post's author."""
    post: ModeratedPost | None = None
    case: Case | None = None
    open_case_id: int | None = None
    """The case that is open on the same post or account, if there is one."""
    open_reporter_count: int = 0
    decisions: list[AuditEntry] = field(default_factory=list)
    """The log's entries on it and on its account's suspensions, oldest first."""

    @property
    def value(self) -> str:
        """Its value in a form."""
        return f"{self.id}:{'.'.join(self._state().values())}"

    def change_since(self, state: str, verb: str) -> str | None:
        """Name the first part that differs from an earlier `value`, if that stops the action."""
        earlier = iter(state.split("."))
        changed = [name for name, now in self._state().items() if now != next(earlier, "")]
        if changed == ["reported"] and verb in _UPHOLD_REPORTS:
            return None
        return changed[0] if changed else None

    def reporters_since(self, state: str) -> int:
        """Count the reporters that its open case has gained since an earlier `value`."""
        seen = re.search(rf"\.{self.open_case_id}-([0-9]{{1,10}})$", state)
        return max(self.open_reporter_count - (int(seen[1]) if seen else 0), 0)

    def _state(self) -> dict[str, str]:
        account, post, case = self.account, self.post, self.case
        parts = {
            "decided": (
                [entry.id for entry in self.decisions[-1:]],
                case and case.outcome,
                post and post.taken_down_at,
                account.suspended_until,
            ),
            "deleted": (post and post.deleted_at, account.erased_at),
            # An account's own screen ignores profile edits, so that they cannot stop a suspension.
            "edited": (post.edited_at, post.timelines) if post else case and account.version,
        }
        hashes = {name: sha256(repr(part).encode()).hexdigest()[:8] for name, part in parts.items()}
        return hashes | {"reported": f"{self.open_case_id or 0}-{self.open_reporter_count}"}

    @property
    def is_open_case(self) -> bool:
        return self.case is not None and self.case.outcome is None

    @property
    def has_newer_case(self) -> bool:
        return self.case is not None and self.open_case_id not in (None, self.case.id)

    @property
    def restore(self) -> AuditEntry | None:
        """The entry that undid a closed case's outcome, if one did."""
        if not (self.case and (verb := _UNDONE_BY.get(self.case.outcome))):
            return None
        since = self.case.closed_at or self.case.opened_at
        return next((one for one in self.decisions if one.verb == verb and one.at > since), None)


def of(rows: Sequence[Row]) -> list[Subject]:
    """Return the subject of each row, in two queries."""
    found = list(map(_subject, rows))
    about = Q(account__in={one.account.id for one in found})
    itself = Q(post__in=[one.post.id for one in found if one.post]) | Q(post=None)
    open_cases = Case.objects.filter(about, itself, outcome=None)
    by_subject = {(case.account_id, case.post_id): case for case in open_cases}
    entries = AuditEntry.objects.filter(about, itself | Q(verb__in=queries.SUSPENSION_VERBS))
    by_account = defaultdict(list)
    for entry in entries.exclude(verb__in=[Verb.BLOCK, Verb.UNBLOCK]).order_by("id"):
        by_account[entry.account_id].append(entry)
    for one in found:
        post_id = one.post.id if one.post else None
        if case := by_subject.get((one.account.id, post_id)):
            one.open_case_id, one.open_reporter_count = case.id, case.reporter_count
        one.decisions = [
            entry
            for entry in by_account[one.account.id]
            if entry.post_id == post_id or entry.verb in queries.SUSPENSION_VERBS
        ]
    return found


def load(kind: str, ids: Collection[int]) -> list[Subject]:
    """Return those that exist, in the order of the ids."""
    sources: dict[str, QuerySet[Row]] = {
        "case": queries.cases(),
        "post": search.all_posts(),
        "account": ModeratedAccount.objects.filter(erased_at=None),
    }
    rows = sources[kind].in_bulk(ids)
    return of([rows[key] for key in ids if key in rows])


def _subject(row: Row) -> Subject:
    match row:
        case Case():
            return Subject(row.id, row.account, row.post, row)
        case ModeratedPost():
            return Subject(row.id, row.author, row)
        case ModeratedAccount():
            return Subject(row.id, row)
