"""Who may be suggested, and whose follows may be the reason."""

from enum import StrEnum

from accounts.queries import is_active
from core.db.sql import exists
from discovery.suggestions.popular import IS_OPEN_TO_ALL
from social.relations import either_blocks, follows, mutes, requests


class Reason(StrEnum):
    FOLLOWS_YOU = "follows_you"
    FRIENDS_OF_FRIENDS = "friends_of_friends"
    SIMILAR = "similar"
    POPULAR = "popular"


def _is_unwanted(account: str) -> str:
    return f"({either_blocks('$viewer', account)} OR {mutes('$viewer', account)})"


_IS_DISMISSED = exists("discovery_dismissal WHERE account_id = $viewer AND target_id = a.id")
MAY_BE_SUGGESTED = f"""(
    {IS_OPEN_TO_ALL} AND a.id <> $viewer AND a.kind = coalesce($kind, a.kind) AND NOT (
        {follows("$viewer", "a.id")} OR {requests("$viewer", "a.id")}
        OR {_is_unwanted("a.id")} OR {_IS_DISMISSED}
    )
)"""
"""SQL for whether the account `a` may be suggested to the viewer, who asks for `$kind`."""


def is_source(account: str) -> str:
    """Return SQL for whether the follows of and by this row of accounts may be used."""
    is_public = f"NOT {account}.private AND {is_active(account)}"
    return f"({is_public} AND NOT {_is_unwanted(f'{account}.id')})"
