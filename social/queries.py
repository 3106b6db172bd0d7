from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core.errors import Forbidden
from core.paging import Slice, Window
from core.sql import Statement
from social.models import Follow
from social.profiles import IS_VISIBLE, AccountList, Profile

FOLLOWERS = AccountList("social_follow", owner="followee_id", member="follower_id")
FOLLOWING = AccountList("social_follow", owner="follower_id", member="followee_id")

_IS_VISIBLE = Statement(
    f"SELECT {IS_VISIBLE} FROM accounts_account a WHERE a.id = $account",
    viewer="int",
    account="int",
)
_FOLLOWER_BATCH = Statement(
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
    """To those whom it blocks, an account does not exist."""
    if not _IS_VISIBLE.value(viewer=viewer, account=account.id):
        raise accounts.not_found(account.handle)
    return account


def connections(
    which: AccountList, account: Account, window: Window, *, viewer: int
) -> Slice[Profile]:
    """Page an account's followers, or those it follows."""
    check_visible(account, viewer=viewer)
    is_outsider = account.private and viewer not in (BACKEND, account.id)
    if is_outsider and not Follow.objects.filter(pk=(viewer, account.id)).exists():
        detail = f"`{account.handle}` is private: only its followers see its lists."
        raise Forbidden("account_private", detail)
    return which.page(account.id, window, viewer=viewer)


def follower_batch(followee: int, *, past: int, size: int) -> tuple[list[int], int | None]:
    """Return the followers after a position, and the next position unless they are the last."""
    [(followers, last)] = _FOLLOWER_BATCH.rows(followee=followee, past=past, size=size)
    followers = followers or []
    return followers, last if len(followers) == size else None
