"""Reading the graph, and who may read it."""

from functools import partial

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core.db.sql import PreparedStatement
from core.errors import Forbidden
from social.models import FollowRequest
from social.profiles import IS_VISIBLE, AccountList
from social.relations import MUTE_IS_ACTIVE, follows

_list_with_hidden_ids = partial(AccountList, hidden_ids=True)

FOLLOWERS = _list_with_hidden_ids("social_follow", owner="followee_id", member="follower_id")
FOLLOWING = _list_with_hidden_ids("social_follow", owner="follower_id", member="followee_id")
REQUESTS = AccountList("social_followrequest", owner="target_id", member="account_id")
BLOCKS = _list_with_hidden_ids("social_block", owner="account_id", member="target_id")
MUTES = _list_with_hidden_ids(
    "social_mute", owner="account_id", member="target_id", where=MUTE_IS_ACTIVE
)

_IS_FOLLOWING = PreparedStatement(
    f"SELECT {follows('$follower', '$followee')}", follower="int", followee="int"
)
_IS_VISIBLE = PreparedStatement(
    f"SELECT {IS_VISIBLE} FROM accounts_account a WHERE a.id = $account",
    viewer="int",
    account="int",
)
_FOLLOWER_BATCH = PreparedStatement(
    """
    SELECT array_agg(follower_id), max(since) FROM (
        SELECT follower_id, since FROM social_follow
        WHERE followee_id = $followee AND since > $past ORDER BY since LIMIT $size
    ) batch
    """,
    followee="int",
    past="bigint",
    size="int",
)


def check_visible(account: Account, *, viewer: int) -> Account:
    """Refuse a hidden account, such as one that blocks the viewer, as if it did not exist."""
    if not _IS_VISIBLE.value(viewer=viewer, account=account.id):
        raise accounts.not_found(account.handle)
    return account


def check_connections_visible(account: Account, *, viewer: int) -> None:
    """Only a private account's followers may see its lists of followers and followed accounts."""
    check_visible(account, viewer=viewer)
    is_outsider = account.private and viewer not in (BACKEND, account.id)
    if is_outsider and not is_following(follower=viewer, followee=account.id):
        detail = f"`{account.handle}` is private: only its followers see its lists."
        raise Forbidden("account_private", detail)


def is_following(*, follower: int, followee: int) -> bool:
    return bool(_IS_FOLLOWING.value(follower=follower, followee=followee))


def requesters(account: int) -> list[int]:
    """Return the accounts that have asked to follow this one, earliest first."""
    requests = FollowRequest.objects.filter(target_id=account).order_by("since")
    return list(requests.values_list("account_id", flat=True))


def follower_batch(followee: int, *, past: int, size: int) -> tuple[list[int], int | None]:
    """Return the followers after a position, and the next position, or None after the last."""
    [(followers, last)] = _FOLLOWER_BATCH.rows(followee=followee, past=past, size=size)
    followers = followers or []
    return followers, last if len(followers) == size else None
