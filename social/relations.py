"""SQL conditions on two accounts, each given as a SQL expression for its id."""

from core.db.sql import exists


def follows(follower: str, followee: str, also: str = "true") -> str:
    pair = f"follower_id = {follower} AND followee_id = {followee}"
    return exists(f"social_follow WHERE {pair} AND {also}")


def _has_edge(table: str, account: str, target: str, also: str = "true") -> str:
    return exists(f"{table} WHERE account_id = {account} AND target_id = {target} AND {also}")


def requests(account: str, target: str, also: str = "true") -> str:
    return _has_edge("social_followrequest", account, target, also)


def blocks(account: str, target: str) -> str:
    return _has_edge("social_block", account, target)


def either_blocks(one: str, other: str) -> str:
    """No account blocks itself, so one index scan finds a block in either direction."""
    pair = f"ANY(ARRAY[{one}, {other}])"
    return _has_edge("social_block", pair, pair)


def administers(account: str, group: str) -> str:
    return exists(f"accounts_groupadmin WHERE group_id = {group} AND account_id = {account}")


MUTE_IS_ACTIVE = "(until IS NULL OR until > now())"


def mutes(account: str, target: str) -> str:
    return _has_edge("social_mute", account, target, MUTE_IS_ACTIVE)
