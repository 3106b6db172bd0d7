"""Changes to the graph. Each locks both accounts first, so changes to a pair run in turn."""

from django.conf import settings
from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account
from core import ids
from core.errors import Conflict, Invalid
from core.sql import Statement
from social import queries
from social.models import Block, Follow, FollowRequest

_COUNT_FOLLOW = Statement(
    """
    UPDATE accounts_account SET
        follower_count = follower_count + CASE id WHEN $followee THEN $change ELSE 0 END,
        following_count = following_count + CASE id WHEN $follower THEN $change ELSE 0 END,
        graph_version = CASE id WHEN $follower THEN draw_ids(1) ELSE graph_version END
    WHERE id IN ($follower, $followee)
    """,
    follower="int",
    followee="int",
    change="int",
)


@transaction.atomic
def follow(*, follower: Account, followee: Account) -> None:
    """Follow an account, or ask to if it is private. A repeat changes nothing."""
    if follower.id == followee.id:
        raise Invalid("self_follow", "An account cannot follow itself.")
    follower, followee = _lock_pair(follower, followee)
    queries.check_visible(followee, viewer=follower.id)
    if Block.objects.filter(pk=(follower.id, followee.id)).exists():
        raise Conflict("blocking", f"Unblock `{followee.handle}` before following it.")
    if Follow.objects.filter(pk=(follower.id, followee.id)).exists():
        return
    _check_room_to_follow(follower)
    if followee.private:
        request = FollowRequest(account=follower, target=followee, since=ids.draw())
        FollowRequest.objects.bulk_create([request], ignore_conflicts=True)
    else:
        _add_follow(follower=follower, followee=followee)


@transaction.atomic
def unfollow(*, follower: Account, followee: Account) -> None:
    """End a follow, or withdraw the request for one."""
    _lock_pair(follower, followee)
    FollowRequest.objects.filter(pk=(follower.id, followee.id)).delete()
    removed, _ = Follow.objects.filter(pk=(follower.id, followee.id)).delete()
    if removed:
        _COUNT_FOLLOW.run(follower=follower.id, followee=followee.id, change=-1)


def _lock_pair(first: Account, second: Account) -> tuple[Account, Account]:
    locked = accounts.lock(first.id, second.id)
    return locked[first.id], locked[second.id]


def _check_room_to_follow(follower: Account) -> None:
    if follower.following_count >= (limit := settings.FEEDSITE_MAX_FOLLOWING):
        detail = f"`{follower.handle}` already follows {limit:,} accounts, which is the limit."
        raise Conflict("following_limit", detail)


def _add_follow(*, follower: Account, followee: Account) -> None:
    FollowRequest.objects.filter(pk=(follower.id, followee.id)).delete()
    Follow.objects.create(follower=follower, followee=followee, since=ids.draw())
    _COUNT_FOLLOW.run(follower=follower.id, followee=followee.id, change=+1)
