"""Reporting, and all that a moderator can do, through the console or with the server key.

Each action locks its accounts, so decisions on one account and its posts never overlap. An action
that changes something writes the audit log in the same transaction, and returns True. A repeat
changes nothing, logs nothing and returns False.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import events
from core.errors import Invalid
from core.rate_limits import Limit, spend
from core.validation import check_until
from moderation import queries
from moderation.models import AuditEntry, Case, ModerationEvent, Report, Verb
from moderation.rules import PERMANENT, Decision, check_report_reason
from posts import actions as post_actions
from posts import queries as posts
from posts.media import cleanup
from posts.models import Post
from social import actions as social_actions

REPORT_LIMIT = Limit("REPORTS", "reports", "FEEDSITE_REPORTS_PER_MINUTE")


def report_post(post_id: int, *, reporter: Account, reason: str) -> int:
    """Report a post, or a repost's original, and return the report's id."""
    post = queries.reportable(post_id, reporter=reporter.id)
    return _report(reporter=reporter.id, account=post.author_id, post=post.id, reason=reason)


def report_account(account: Account, *, reporter: Account, reason: str) -> int:
    return _report(reporter=reporter.id, account=account.id, post=None, reason=reason)


@transaction.atomic
def _report(*, reporter: int, account: int, post: int | None, reason: str) -> int:
    if reporter == account:
        raise Invalid("self_report", "An account cannot report itself or its own posts.")
    check_report_reason(reason)
    locked = accounts.lock(reporter, account)
    accounts.check_may_write(locked[reporter])
    if locked[account].erased_at:
        raise posts.not_found() if post else accounts.not_found(locked[account].handle)
    spend(reporter, REPORT_LIMIT)
    case, _ = Case.objects.select_for_update().get_or_create(
        account_id=account, post_id=post, outcome=None
    )
    report, is_new = Report.objects.get_or_create(
        case=case, reporter_id=reporter, defaults={"reason": reason}
    )
    if is_new:
        Case.objects.filter(id=case.id).update(reporter_count=F("reporter_count") + 1)
        events.record(ModerationEvent.REPORT_CREATED, actor=reporter, account=account, post=post)
    return report.id


@transaction.atomic
def dismiss(case: Case, decision: Decision) -> bool:
    """Close a case and change nothing else."""
    changed = _close(case, Verb.DISMISS)
    return changed and _log(Verb.DISMISS, decision, account=case.account_id, post=case.post_id)


@transaction.atomic
def take_down(post_id: int, decision: Decision) -> bool:
    """Hide a post from everyone and withhold its media, until it is restored."""
    post = _lock_post(post_id)
    closed = _close_open(Verb.TAKE_DOWN, account=post.author_id, post=post.id)
    if not (post.taken_down_at or post.deleted_at):
        Post.objects.filter(id=post.id).update(taken_down_at=Now())
        cleanup.review_posts([post.id])
    elif not closed:
        return False
    return _log(Verb.TAKE_DOWN, decision, account=post.author_id, post=post.id)


@transaction.atomic
def restore_post(post_id: int, decision: Decision) -> bool:
    post = _lock_post(post_id)
    if not post.taken_down_at or post.deleted_at:
        return False
    Post.objects.filter(id=post.id).update(taken_down_at=None)
    cleanup.review_posts([post.id])
    return _log(Verb.RESTORE_POST, decision, account=post.author_id, post=post.id)


@transaction.atomic
def delete_post(post_id: int, decision: Decision) -> bool:
    post = _lock_post(post_id)
    closed = _close_open(Verb.DELETE_POST, account=post.author_id, post=post.id)
    if post.deleted_at and not closed:
        return False
    post_actions.delete(post.id, by=BACKEND)
    return _log(Verb.DELETE_POST, decision, account=post.author_id, post=post.id)


@transaction.atomic
def suspend(account_id: int, decision: Decision, *, until: datetime | None = None) -> bool:
    """Hide an account and refuse its writes, until the given time or else permanently."""
    until = check_until(until)
    account = accounts.lock(account_id)[account_id]
    closed = _close_open(Verb.SUSPEND, account=account_id, post=None)
    if account.suspended_until == (until or PERMANENT) and not closed:
        return False
    Account.objects.filter(id=account_id).update(suspended_until=until or PERMANENT)
    social_actions.announce_visibility_change(account_id)
    return _log(Verb.SUSPEND, decision, account=account_id, until=until)


@transaction.atomic
def suspend_for_case(case: Case, decision: Decision, *, until: datetime | None = None) -> bool:
    """Decide a case by suspending its account. This never shortens a suspension."""
    account = accounts.lock(case.account_id)[case.account_id]
    closed = _close(case, Verb.SUSPEND)
    if account.suspended_until and account.suspended_until >= (until or PERMANENT):
        until = None if account.suspended_until == PERMANENT else account.suspended_until
        return closed and _log(
            Verb.SUSPEND, decision, account=account.id, post=case.post_id, until=until
        )
    return suspend(account.id, decision, until=until)


@transaction.atomic
def restore_account(account_id: int, decision: Decision) -> bool:
    if not accounts.lock(account_id)[account_id].suspended:
        return False
    Account.objects.filter(id=account_id).update(suspended_until=None)
    social_actions.announce_visibility_change(account_id)
    return _log(Verb.RESTORE_ACCOUNT, decision, account=account_id)


@transaction.atomic
def block(decision: Decision, *, account: Account, target: Account) -> bool:
    """Have one account block another. It is the account's own block, which it may undo."""
    changed = social_actions.block_as_moderator(account=account, target=target)
    return changed and _log(Verb.BLOCK, decision, account=account.id, target=target.id)


@transaction.atomic
def unblock(decision: Decision, *, account: Account, target: Account) -> bool:
    changed = social_actions.remove_block(account=account, target=target)
    return changed and _log(Verb.UNBLOCK, decision, account=account.id, target=target.id)


@transaction.atomic
def delete_reports(account_id: int) -> None:
    """Remove the reports that an erased account made, and those about it or its posts."""
    made = Report.objects.filter(reporter_id=account_id)
    about = Case.objects.filter(account_id=account_id)
    # Lock in id order to prevent deadlock, because two erasures may share cases.
    concerned = Case.objects.filter(id__in=made.values("case").union(about.values("id")))
    locked = list(concerned.select_for_update().order_by("id").values_list("id", flat=True))
    Case.objects.filter(id__in=made.values("case")).update(reporter_count=F("reporter_count") - 1)
    made.delete()
    Report.objects.filter(case__in=about).delete()
    about.delete()
    Case.objects.filter(id__in=locked, reporter_count=0).delete()


def _lock_post(post_id: int) -> Post:
    """Lock a post's author, and return the post's current row."""
    post = Post.objects.filter(id=post_id).first()
    if post is None:
        raise posts.not_found()
    accounts.lock(post.author_id)
    post.refresh_from_db()
    return post


def _close(case: Case, outcome: Verb) -> bool:
    return bool(Case.objects.filter(id=case.id, outcome=None).update(outcome=outcome))


def _close_open(outcome: Verb, *, account: int, post: int | None) -> bool:
    still_open = Case.objects.filter(account_id=account, post_id=post, outcome=None)
    return bool(still_open.update(outcome=outcome))


def _log(
    verb: Verb,
    decision: Decision,
    *,
    account: int,
    post: int | None = None,
    target: int | None = None,
    until: datetime | None = None,
) -> bool:
    """Write the audit log and the event. Return True, for the action to return."""
    AuditEntry.objects.create(
        moderator=decision.moderator,
        reason=decision.reason,
        verb=verb,
        account_id=account,
        post_id=post,
        target_id=target,
        until=until,
    )
    events.record(ModerationEvent(f"moderation.{verb}"), account=account, post=post)
    return True
