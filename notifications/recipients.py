"""Whom to notify of an event. This is decided when the event is read, not when it is written."""

from accounts.queries import is_active
from core.db.sql import exists
from posts.models import PostEvent
from posts.visibility import BLOCKED_OR_MUTED, hidden_reason, post_rows
from social.models import GraphEvent
from social.relations import either_blocks, follows, mutes, requests


def may_hear_of_actor(*, for_many_actors: bool = False) -> str:
    """Return SQL for whether `$viewer` may be notified of what the account `actor` does."""
    is_unwanted = f"{mutes('$viewer', 'actor.id')} OR {either_blocks('$viewer', 'actor.id')}"
    if for_many_actors:  # Reading the viewer's lists once is then quicker than two probes each.
        is_unwanted = f"actor.id IN {BLOCKED_OR_MUTED}"
    return f"({is_active('actor')} AND NOT ({is_unwanted}))"


_SEES_POST = exists(f"{post_rows('e.post')} WHERE {hidden_reason()} IS NULL")
# A like or follow that was undone and made again has a newer row, and a later event of its own.
_IS_OLDER = "since < e.id"
_STILL_LIKES = f"posts_like WHERE account_id = e.actor AND post_id = e.post AND {_IS_OLDER}"
_MENTIONED_AGAIN = f"""core_event later
    WHERE later.type = '{PostEvent.MENTION_CREATED}'
        AND later.post = e.post AND later.account = e.account AND later.id > e.id
"""
_NOT_UNDONE = f"""CASE e.type
    WHEN '{PostEvent.LIKE_CREATED}' THEN {exists(_STILL_LIKES)}
    WHEN '{GraphEvent.FOLLOW_CREATED}' THEN {follows("e.actor", "e.account", _IS_OLDER)}
    WHEN '{GraphEvent.REQUEST_CREATED}' THEN {requests("e.actor", "e.account", _IS_OLDER)}
    WHEN '{GraphEvent.REQUEST_ACCEPTED}' THEN {follows("e.account", "e.actor", _IS_OLDER)}
    WHEN '{PostEvent.MENTION_CREATED}'
        THEN e.account = ANY(p.mentions) AND NOT {exists(_MENTIONED_AGAIN)}
    ELSE true
END"""
_MAY_BE_NOTIFIED = f"""
    viewer.id <> actor.id AND {is_active("viewer")} AND {may_hear_of_actor()}
    AND (e.post IS NULL OR {_SEES_POST}) AND {_NOT_UNDONE}
""".replace("$viewer", "viewer.id")

RECIPIENTS = f"""ARRAY(
    SELECT handle FROM accounts_account viewer
    WHERE id = ANY(e.concerned) AND {_MAY_BE_NOTIFIED} ORDER BY handle
)"""
"""SQL for the recipients' handles, given the event `e`, its post `p` and its `actor`."""
