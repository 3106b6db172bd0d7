"""Reading the graph, and who may read it."""

from collections.abc import Sequence
from functools import partial

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core.db.sql import PreparedStatement, int_array, rows_of_each
from core.errors import Forbidden
from social.models import FollowRequest
from social.profiles import IS_VISIBLE, AccountList
from social.relations import MUTE_IS_ACTIVE, follows

FollowerBatch = tuple[list[int], int | None]
"""Followers, and the position after them, which is None after the last."""

_list_with_hidden_ids = partial(AccountList, hidden_ids=True)

FOLLOWERS = _list_with_hidden_ids("social_follow", owner="followee_id", member="follower_id")
FOLLOWING = _list_with_hidden_ids("social_follow", owner="follower_id", member="followee_id")
REQUESTS = AccountList("social_followrequest", owner="target_id", member="account_id")
BLOCKS = _list_with_hidden_ids("social_block", owner="account_id", member="target_id")
MUTES = _list_with_hidden_ids(
    "social_mute", owner="account_id", member="target_id", where=MUTE_IS_ACTIVE
)
ADMINS = _list_with_hidden_ids("accounts_groupadmin", owner="group_id", member="account_id")

_IS_FOLLOWING = PreparedStatement(
    f"SELECT {follows('$follower', '$followee')}", follower="int", followee="int"
)
_IS_VISIBLE = PreparedStatement(
    f"SELECT {IS_VISIBLE} FROM accounts_account a WHERE a.id = $account",
    viewer="int",
    account="int",
)


def _batch_of(follows: str) -> PreparedStatement:
    return PreparedStatement(
        f"""
        SELECT coalesce(array_agg(follower_id), '{{}}'), max(since) FROM (
            SELECT * FROM {follows} ORDER BY since LIMIT $size
        ) batch
        """,
        followees="int[]",
        past="bigint",
        size="int",
    )


def _next_follows(followee: str) -> str:
    return f"""(
        SELECT follower_id, since FROM social_follow
        WHERE followee_id = {followee} AND since > $past ORDER BY since LIMIT $size
    ) follows"""


_BATCH_OF_ONE = _batch_of(_next_follows("($followees)[1]"))  # It needs no sort.
_BATCH_OF_MANY = _batch_of(f"unnest($followees) followee, LATERAL {_next_follows('followee')}")


def check_visible(account: Account, *, viewer: int) -> Account:
    """Refuse a hidden account, such as one that blocks the viewer, as if it did not exist."""
    if not _IS_VISIBLE.value(viewer=viewer, account=account.id):
        raise accounts.not_found(account.handle)
    return account


def check_connections_visible(account: Account, *, viewer: int) -> None:
    """Only a private account's followers and admins may see its lists of accounts."""
    check_visible(account, viewer=viewer)
    is_outsider = account.private and viewer not in (BACKEND, account.id)
    if is_outsider and not is_member_or_admin(viewer, of=account.id):
        detail = f"`{account.handle}` is private: only its followers see its lists."
        raise Forbidden("account_private", detail)


def is_following(*, follower: int, followee: int) -> bool:
    return bool(_IS_FOLLOWING.value(follower=follower, followee=followee))


def is_member_or_admin(account: int, *, of: int) -> bool:
    return is_following(follower=account, followee=of) or accounts.is_admin(account, of=of)


def requesters(account: int) -> list[int]:
    """Return the accounts that have asked to follow this one, earliest first."""
    requests = FollowRequest.objects.filter(target_id=account).order_by("since")
    return list(requests.values_list("account_id", flat=True))


def follower_batch(followees: Sequence[int], *, past: int, size: int) -> FollowerBatch:
    return follower_batches([(followees, past)], size=size)[0]


def follower_batches(
    audiences: Sequence[tuple[Sequence[int], int]], *, size: int
) -> list[FollowerBatch]:
    """For each set of followees and position, read the followers that come after it."""
    calls = [
        (_BATCH_OF_ONE if len(followees) == 1 else _BATCH_OF_MANY).bind(
            {"followees": int_array(followees), "past": past, "size": size}
        )
        for followees, past in audiences
    ]
    return [
        (followers, last if len(followers) == size else None)
        for [(followers, last)] in rows_of_each(calls)
    ]
