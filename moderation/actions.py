"""Reporting, and all that a moderator can do, through the console or with the server key.

Each action locks its accounts, so decisions on one account and its posts never overlap. An action
that changes something writes the audit log in the same transaction, and returns the entry. If it
only closes a case, the entry says so. A repeat changes nothing, logs nothing and returns None.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import events, ids
from core.errors import Invalid
from core.rate_limits import Limit, spend
from core.validation import check_until
from moderation import queries
from moderation.models import AuditEntry, Case, ModerationEvent, Report, StruckTag, Verb
from moderation.rules import PERMANENT, Decision, check_report_reason
from posts import deleting, tags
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
    # An edit takes the author's lock too, so it keeps this version before it replaces it.
    version = Post.objects.filter(id=post or 0).values_list("version", flat=True).first()
    report, is_new = Report.objects.get_or_create(
        case=case, reporter_id=reporter, defaults={"reason": reason, "post_version": version}
    )
    if is_new:
        Case.objects.filter(id=case.id).update(reporter_count=F("reporter_count") + 1)
        events.record(ModerationEvent.REPORT_CREATED, actor=reporter, account=account, post=post)
    return report.id


@transaction.atomic
def dismiss(case: Case, decision: Decision) -> AuditEntry | None:
    """Close a case and change nothing else."""
    accounts.lock(case.account_id)
    if not _close(Verb.DISMISS, id=case.id):
        return None
    return _log(Verb.DISMISS, decision, account=case.account_id, post=case.post_id)


@transaction.atomic
def take_down(post_id: int, decision: Decision) -> AuditEntry | None:
    """Hide a post from everyone and withhold its media, until it is restored."""
    post = _lock_post(post_id)
    if post.taken_down_at or post.deleted_at:
        return _close_with_no_change(decision, account=post.author_id, post=post.id)
    Post.objects.filter(id=post.id).update(taken_down_at=Now())
    cleanup.review_posts([post.id])
    _close(Verb.TAKE_DOWN, post=post.id)
    return _log(Verb.TAKE_DOWN, decision, account=post.author_id, post=post.id)


@transaction.atomic
def restore_post(post_id: int, decision: Decision) -> AuditEntry | None:
    post = _lock_post(post_id)
    if not post.taken_down_at or post.deleted_at:
        return None
    Post.objects.filter(id=post.id).update(taken_down_at=None)
    cleanup.review_posts([post.id])
    return _log(Verb.RESTORE_POST, decision, account=post.author_id, post=post.id)


@transaction.atomic
def delete_post(post_id: int, decision: Decision) -> AuditEntry | None:
    post = _lock_post(post_id)
    if post.deleted_at:
        return _close_with_no_change(decision, account=post.author_id, post=post.id)
    deleting.delete(post.id, by=BACKEND)
    _close(Verb.DELETE_POST, post=post.id)
    return _log(Verb.DELETE_POST, decision, account=post.author_id, post=post.id)


@transaction.atomic
def remove_from_group(post_id: int, decision: Decision, *, group: Account) -> AuditEntry | None:
    """Take a post off one group's timeline. Its case stays open."""
    post = _lock_post(post_id)
    if not group.is_group or group.id not in (post.timelines or ()):
        return None
    deleting.remove_from_timeline(post.id, group=group, by=BACKEND)
    verb = Verb.REMOVE_FROM_GROUP
    return _log(verb, decision, account=post.author_id, post=post.id, target=group.id)


@transaction.atomic
def suspend(
    account_id: int,
    decision: Decision,
    *,
    until: datetime | None = None,
    post: int | None = None,
    may_shorten: bool = True,
) -> AuditEntry | None:
    """Hide an account and refuse its writes, until the given time or else permanently.

    This closes the case on `post`, if the suspension is for one, or else the case on the account.
    """
    until = check_until(until)
    end, current = until or PERMANENT, accounts.lock(account_id)[account_id].suspended_until
    if current and (current == end or (current > end and not may_shorten)):
        return _close_with_no_change(decision, account=account_id, post=post)
    Account.objects.filter(id=account_id).update(suspended_until=end)
    social_actions.announce_visibility_change(account_id)
    _close(Verb.SUSPEND, account=account_id, post=post)
    return _log(Verb.SUSPEND, decision, account=account_id, post=post, until=until)


@transaction.atomic
def restore_account(account_id: int, decision: Decision) -> AuditEntry | None:
    if not accounts.lock(account_id)[account_id].suspended:
        return None
    Account.objects.filter(id=account_id).update(suspended_until=None)
    social_actions.announce_visibility_change(account_id)
    return _log(Verb.RESTORE_ACCOUNT, decision, account=account_id)


@transaction.atomic
def block(decision: Decision, *, account: Account, target: Account) -> AuditEntry | None:
    """Have one account block another. It is the account's own block, which it may undo."""
    if not social_actions.block_as_moderator(account=account, target=target):
        return None
    return _log(Verb.BLOCK, decision, account=account.id, target=target.id)


@transaction.atomic
def unblock(decision: Decision, *, account: Account, target: Account) -> AuditEntry | None:
    if not social_actions.remove_block(account=account, target=target):
        return None
    return _log(Verb.UNBLOCK, decision, account=account.id, target=target.id)


@transaction.atomic
def strike_tag(tag: str, decision: Decision) -> AuditEntry | None:
    """Keep a tag from trending, in any letter case, until it is restored."""
    # The lock is logged, so a repeat also waits for the standbys when it commits.
    struck = StruckTag.objects.select_for_update()
    _, is_new = struck.get_or_create(term=tags.term(tag), defaults={"tag": tag})
    return _log(Verb.STRIKE_TAG, decision, tag=tag) if is_new else None


@transaction.atomic
def restore_tag(tag: str, decision: Decision) -> AuditEntry | None:
    removed, _ = StruckTag.objects.filter(term=tags.term(tag)).delete()
    return _log(Verb.RESTORE_TAG, decision, tag=tag) if removed else None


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
    """Lock a post's author and timelines, and return the post's current row."""
    post = Post.objects.filter(id=post_id).first()
    if post is None:
        raise posts.not_found()
    accounts.lock(post.author_id, *post.timelines or ())
    post.refresh_from_db()
    return post


def _close(outcome: Verb, **matching: int | None) -> bool:
    """Close the open case that matches, and return whether there was one."""
    still_open = Case.objects.filter(outcome=None, **matching)
    return bool(still_open.update(outcome=outcome, closed=ids.generate()))


def _close_with_no_change(
    decision: Decision, *, account: int, post: int | None
) -> AuditEntry | None:
    if not _close(Verb.CLOSE_CASE, account=account, post=post):
        return None
    return _log(Verb.CLOSE_CASE, decision, account=account, post=post)


def _log(
    verb: Verb,
    decision: Decision,
    *,
    account: int | None = None,
    tag: str | None = None,
    post: int | None = None,
    target: int | None = None,
    until: datetime | None = None,
) -> AuditEntry:
    """Write the audit log, and an event if an account is concerned."""
    entry = AuditEntry.objects.create(
        moderator=decision.moderator,
        reason=decision.reason,
        verb=verb,
        account_id=account,
        tag=tag,
        post_id=post,
        target_id=target,
        until=until,
    )
    if account:
        events.record(ModerationEvent(f"moderation.{verb}"), account=account, post=post)
    return entry
