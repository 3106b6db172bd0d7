"""Changes to the graph. Each locks its accounts first, so two changes to a pair never overlap."""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from msgspec import UNSET

from accounts import actions as account_actions
from accounts import queries as accounts
from accounts.models import Account
from accounts.rules import ProfileChanges
from core import events, ids
from core.errors import Conflict, Invalid, NotFound
from core.jobs import outbox
from core.rate_limits import Limit, spend
from core.redis import news
from core.validation import check_until
from social import edges, groups, queries
from social.models import Block, FollowRequest, GraphEvent, Mute

VISIBILITY_CHANGED = outbox.JobKind("visibility_changed")
FOLLOW_LIMIT = Limit("FOLLOWS", "changes to follows", "FEEDSITE_ACTIONS_PER_MINUTE")
BLOCK_LIMIT = Limit("BLOCKS", "changes to blocks and mutes", "FEEDSITE_ACTIONS_PER_MINUTE")


@transaction.atomic
def follow(*, follower: Account, followee: Account) -> None:
    """Follow an account, or ask to if it is private. A repeat changes nothing."""
    _refuse_self(follower, followee, "follow")
    accounts.check_is_person(follower, "follow")
    follower, followee = _lock_and_check(FOLLOW_LIMIT, actor=follower, other=followee)
    queries.check_visible(followee, viewer=follower.id)
    if Block.objects.filter(pk=(follower.id, followee.id)).exists():
        raise Conflict("blocking", f"Unblock `{followee.handle}` before following it.")
    if queries.is_following(follower=follower.id, followee=followee.id):
        return
    _check_following_limit(follower)
    if followee.private:
        _, is_new = FollowRequest.objects.get_or_create(
            account=follower, target=followee, defaults={"since": ids.generate()}
        )
        if is_new:
            events.record(
                GraphEvent.REQUEST_CREATED,
                actor=follower.id,
                account=followee.id,
                concerned=groups.admins_or_self(followee),
            )
    else:
        edges.add(followers=[follower.id], followee=followee.id)
        _record_with_recipient(GraphEvent.FOLLOW_CREATED, actor=follower.id, other=followee.id)


@transaction.atomic
def unfollow(*, follower: Account, followee: Account) -> None:
    """End a follow, or withdraw the request for one."""
    _lock_and_check(FOLLOW_LIMIT, actor=follower, other=followee)
    _end_by_follower(follower=follower.id, followee=followee.id)
    if followee.is_group:
        groups.end_role(group=followee.id, admin=follower.id)


@transaction.atomic
def remove_follower(*, followee: Account, follower: Account) -> None:
    _lock_and_check(FOLLOW_LIMIT, actor=followee, other=follower)
    _end_by_followee(followee=followee.id, follower=follower.id)
    if followee.is_group:
        groups.end_role(group=followee.id, admin=follower.id)


@transaction.atomic
def accept_request(*, followee: Account, follower: Account) -> None:
    followee, follower = _lock_and_check(FOLLOW_LIMIT, actor=followee, other=follower)
    if FollowRequest.objects.filter(pk=(follower.id, followee.id)).exists():
        _check_following_limit(follower)
        _accept(followee=followee.id, followers=[follower.id])
    elif not queries.is_following(follower=follower.id, followee=followee.id):
        raise NotFound("request_not_found", f"`{follower.handle}` has not asked to follow.")


@transaction.atomic
def reject_request(*, followee: Account, follower: Account) -> None:
    _lock_and_check(FOLLOW_LIMIT, actor=followee, other=follower)
    if FollowRequest.objects.filter(pk=(follower.id, followee.id)).exists():
        _end_by_followee(followee=followee.id, follower=follower.id)


@transaction.atomic
def block(*, account: Account, target: Account) -> None:
    _lock_and_check(BLOCK_LIMIT, actor=account, other=target)
    _block(account=account, target=target)


@transaction.atomic
def block_as_moderator(*, account: Account, target: Account) -> bool:
    accounts.lock(account.id, target.id)
    return _block(account=account, target=target)


def _block(*, account: Account, target: Account) -> bool:
    """Add a block, which ends follows and requests both ways. Return whether it is new."""
    _refuse_self(account, target, "block")
    _end_by_follower(follower=account.id, followee=target.id)
    _end_by_followee(followee=account.id, follower=target.id)
    _, is_new = Block.objects.get_or_create(
        account=account, target=target, defaults={"since": ids.generate()}
    )
    if is_new:
        groups.end_role(group=account.id, admin=target.id)
        groups.end_role(group=target.id, admin=account.id)
        events.record(GraphEvent.BLOCK_CREATED, actor=account.id, account=target.id)
    return is_new


@transaction.atomic
def unblock(*, account: Account, target: Account) -> None:
    spend(account.id, BLOCK_LIMIT)
    remove_block(account=account, target=target)


@transaction.atomic
def remove_block(*, account: Account, target: Account) -> bool:
    """Remove a block, and return whether there was one."""
    removed, _ = Block.objects.filter(pk=(account.id, target.id)).delete()
    if removed:
        events.record(GraphEvent.BLOCK_DELETED, actor=account.id, account=target.id)
    return bool(removed)


@transaction.atomic
def mute(*, account: Account, target: Account, until: datetime | None = None) -> None:
    """Keep an account out of the home feed. Muting again replaces the end time."""
    _refuse_self(account, target, "mute")
    until = check_until(until)
    _lock_and_check(BLOCK_LIMIT, actor=account, other=target)
    Mute.objects.filter(pk=(account.id, target.id), until__lte=timezone.now()).delete()
    if not Mute.objects.filter(pk=(account.id, target.id)).update(until=until):
        Mute.objects.create(account=account, target=target, since=ids.generate(), until=until)
    news.send_on_commit(news.News(accounts=[account.id]))


@transaction.atomic
def unmute(*, account: Account, target: Account) -> None:
    spend(account.id, BLOCK_LIMIT)
    Mute.objects.filter(pk=(account.id, target.id)).delete()
    news.send_on_commit(news.News(accounts=[account.id]))


@transaction.atomic
def save_profile(handle: str, changes: ProfileChanges) -> bool:
    """Create or update an account, and return whether it is new.

    An account that turns public accepts its pending requests.
    """
    was_private = None
    if changes.private is not UNSET and (existing := accounts.find(handle)):
        requesters = [] if changes.private else queries.requesters(existing.id)
        was_private = accounts.lock(existing.id, *requesters)[existing.id].private
    account, created = account_actions.save_profile(handle, changes)
    if was_private not in (None, account.private):
        announce_visibility_change(account.id)
    # Read the requests again, because the account's lock now prevents new ones.
    if not account.private and (waiting := queries.requesters(account.id)):
        locked = accounts.lock(*waiting)
        accepted = [follower for follower in waiting if _is_below_limit(locked[follower])]
        _accept(followee=account.id, followers=accepted)
        for follower in queries.requesters(account.id):
            _end_by_followee(followee=account.id, follower=follower)
    return created


def prune_mutes() -> None:
    Mute.objects.filter(until__lt=timezone.now()).delete()


def announce_visibility_change(account_id: int) -> None:
    """Have a worker review the files of an account's posts, and of replies, and wake streams."""
    # This runs before the job that moves files, which may take long.
    outbox.record(VISIBILITY_CHANGED, account_id, priority=outbox.BACKGROUND - 1)
    news.send_on_commit(news.News(everyone=True))


def _lock_and_check(limit: Limit, *, actor: Account, other: Account) -> tuple[Account, Account]:
    """Lock both accounts, apply the actor's rate limit, and return their current rows."""
    locked = accounts.lock(actor.id, other.id)
    accounts.check_may_write(locked[actor.id])
    spend(actor.id, limit)
    return locked[actor.id], locked[other.id]


def _accept(*, followee: int, followers: list[int]) -> None:
    edges.add(followers=followers, followee=followee)
    for follower in followers:
        _record_with_recipient(GraphEvent.REQUEST_ACCEPTED, actor=followee, other=follower)


def _end_by_follower(*, follower: int, followee: int) -> None:
    followed, requested = edges.remove(follower=follower, followee=followee)
    if followed or requested:
        event = GraphEvent.FOLLOW_DELETED if followed else GraphEvent.REQUEST_DELETED
        events.record(event, actor=follower, account=followee)


def _end_by_followee(*, followee: int, follower: int) -> None:
    followed, requested = edges.remove(follower=follower, followee=followee)
    if followed or requested:
        event = GraphEvent.FOLLOWER_REMOVED if followed else GraphEvent.REQUEST_REJECTED
        events.record(event, actor=followee, account=follower)


def _record_with_recipient(event: GraphEvent, *, actor: int, other: int) -> None:
    events.record(event, actor=actor, account=other, concerned=[other])


def _refuse_self(actor: Account, other: Account, verb: str) -> None:
    if actor.id == other.id:
        raise Invalid(f"self_{verb}", f"An account cannot {verb} itself.")


def _is_below_limit(follower: Account) -> bool:
    return follower.following_count < settings.FEEDSITE_MAX_FOLLOWING


def _check_following_limit(follower: Account) -> None:
    if not _is_below_limit(follower):
        limit = settings.FEEDSITE_MAX_FOLLOWING
        detail = f"`{follower.handle}` already follows {limit:,} accounts, which is the limit."
        raise Conflict("following_limit", detail)
