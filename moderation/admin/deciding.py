"""Applying a valid form to its subjects, and saying what happened to each."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts import queries as accounts
from accounts.models import Account
from core.errors import Invalid, NotFound
from moderation import actions
from moderation.admin import subjects
from moderation.admin.action_form import SHORTEN
from moderation.admin.subjects import Subject
from moderation.models import AuditEntry, Verb
from moderation.rules import Decision

_ON_POSTS = {
    Verb.TAKE_DOWN: actions.take_down,
    Verb.RESTORE_POST: actions.restore_post,
    Verb.DELETE_POST: actions.delete_post,
}
_ON_TAGS = {Verb.STRIKE_TAG: actions.strike_tag, Verb.RESTORE_TAG: actions.restore_tag}
_DECIDE_A_CASE = (Verb.DISMISS, Verb.TAKE_DOWN, Verb.SUSPEND)
_WHY_NO_CHANGE = {
    Verb.DISMISS: "The case was already closed.",
    Verb.TAKE_DOWN: "The post was already taken down.",
    Verb.RESTORE_POST: "The post is not taken down.",
    Verb.REMOVE_FROM_GROUP: "The post is not in that group.",
    Verb.SUSPEND: "The account is already suspended for as long or longer.",
    SHORTEN: "That would not end its suspension sooner.",
    Verb.RESTORE_ACCOUNT: "The account is not suspended.",
    Verb.BLOCK: "It already blocks that account.",
    Verb.UNBLOCK: "It does not block that account.",
    Verb.STRIKE_TAG: "It was already struck.",
    Verb.RESTORE_TAG: "It is not struck.",
}


@dataclass(frozen=True, kw_only=True)
class Result:
    subject: Subject | None = None
    tag: str | None = None
    entry: AuditEntry | None = None
    """What was logged, if anything was done."""
    why_not: str = ""
    """Why the action was not taken, if it was not."""
    unread: int = 0
    """How many of the reports that it closed arrived after the screen was opened."""


class SubjectsChanged(Exception):
    """Some subjects are no longer as the screen showed them."""

    def __init__(self, changes: list[tuple[Subject, str]]) -> None:
        super().__init__()
        self.changes = changes


@transaction.atomic
def apply(given: Mapping[str, Any], *, moderator: str) -> list[Result]:
    """Act on every subject of a form's cleaned data. If this raises, nothing was done."""
    verb, kind, target = given["verb"], given["kind"], given["target"]
    if kind == "tag":
        decision = Decision(moderator=moderator, reason=_reason(given, None))
        return [_on_tag(verb, tag, decision) for tag in given["tag"]]
    until = timezone.now() + timedelta(days=given["days"]) if given["days"] else None
    results = []
    for subject in _lock_unchanged(verb, kind, given[kind], target):
        decision = Decision(moderator=moderator, reason=_reason(given, subject))
        if obstacle := _obstacle(verb, subject):
            results.append(Result(subject=subject, why_not=obstacle))
            continue
        entry = _act(verb, subject, decision, until, target)
        is_done = entry and entry.verb != Verb.CLOSE_CASE
        why_not = "" if is_done else _why_no_change(verb, subject)
        unread = subject.reporters_since(given[kind][subject.id]) if entry else 0
        results.append(Result(subject=subject, entry=entry, why_not=why_not, unread=unread))
    return results


def _lock_unchanged(
    verb: str, kind: str, seen: Mapping[int, str], target: Account | None
) -> list[Subject]:
    """Lock the subjects until commit, and return them if all are as they were seen."""
    # Reports, edits and decisions take these locks too. One call takes them in a safe order.
    concerned = [target.id] if target else []
    for subject in subjects.load(kind, seen):
        concerned += [subject.account.id, *((subject.post and subject.post.timelines) or ())]
    accounts.lock(*concerned)
    current = subjects.load(kind, seen)
    if len(current) < len(seen):
        raise NotFound("gone", f"A selected {kind} no longer exists. It may have been erased.")
    changes = [(one, part) for one in current if (part := one.change_since(seen[one.id], verb))]
    if changes:
        raise SubjectsChanged(changes)
    return current


def _reason(given: Mapping[str, Any], subject: Subject | None) -> str:
    """Return the typed reason. Deciding an open case needs none, so that it takes one click."""
    if given["reason"]:
        return str(given["reason"])
    if not (subject and subject.case and subject.is_open_case and given["verb"] in _DECIDE_A_CASE):
        raise Invalid("invalid_field", "Give a reason. It goes in the audit log.")
    count = subject.case.reporter_count
    # The reports are a reason to act, but not a reason to dismiss them.
    return (
        "" if given["verb"] == Verb.DISMISS else f"Reported by {count:,} account{pluralize(count)}"
    )


def _obstacle(verb: str, subject: Subject) -> str | None:
    if verb in _ON_POSTS and not subject.post:
        return "This case is about an account, not a post."
    if verb in _DECIDE_A_CASE and subject.has_newer_case:
        return "It was reported again, so decide its open case."
    return None


def _act(
    verb: str, subject: Subject, decision: Decision, until: datetime | None, target: Account
) -> AuditEntry | None:
    account, post = subject.account, subject.post
    match verb:
        case Verb.DISMISS if subject.case:
            return actions.dismiss(subject.case, decision)
        case Verb.TAKE_DOWN | Verb.RESTORE_POST | Verb.DELETE_POST if post:
            return _ON_POSTS[Verb(verb)](post.id, decision)
        case Verb.REMOVE_FROM_GROUP if post:
            return actions.remove_from_group(post.id, decision, group=target)
        case Verb.SUSPEND:
            post_id = post.id if post else None
            return actions.suspend(
                account.id, decision, until=until, post=post_id, may_shorten=False
            )
        case Verb.RESTORE_ACCOUNT:
            return actions.restore_account(account.id, decision)
        case Verb.BLOCK:
            return actions.block(decision, account=account, target=target)
        case Verb.UNBLOCK:
            return actions.unblock(decision, account=account, target=target)
    if verb == SHORTEN and until and account.suspended_until and until < account.suspended_until:
        return actions.suspend(account.id, decision, until=until)
    return None


def _why_no_change(verb: str, subject: Subject) -> str:
    if verb in _ON_POSTS and subject.post and subject.post.deleted_at:
        return "The post was already deleted."
    return _WHY_NO_CHANGE[verb]


def _on_tag(verb: Verb, tag: str, decision: Decision) -> Result:
    entry = _ON_TAGS[verb](tag, decision)
    return Result(tag=tag, entry=entry, why_not="" if entry else _WHY_NO_CHANGE[verb])
