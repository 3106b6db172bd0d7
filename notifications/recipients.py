"""Whom to notify of an event. It is decided when the event is read, like a feed."""

from accounts.queries import in_good_standing
from core.db.sql import exists
from posts.models import PostEvent
from posts.visibility import hidden_reason, post_rows
from social.models import GraphEvent
from social.relations import blocks, follows, mutes, requests

_SEES_POST = exists(f"{post_rows('e.post')} WHERE {hidden_reason()} IS NULL")
# Its row is older than the event. One that was undone and made again has a later event of its own.
_IS_OLDER = "since < e.id"
_STILL_LIKES = f"posts_like WHERE account_id = e.actor AND post_id = e.post AND {_IS_OLDER}"
_STANDS = f"""CASE type
    WHEN '{PostEvent.LIKE_CREATED}' THEN {exists(_STILL_LIKES)}
    WHEN '{GraphEvent.FOLLOW_CREATED}' THEN {follows("e.actor", "e.account", _IS_OLDER)}
    WHEN '{GraphEvent.REQUEST_CREATED}' THEN {requests("e.actor", "e.account", _IS_OLDER)}
    WHEN '{GraphEvent.REQUEST_ACCEPTED}' THEN {follows("e.account", "e.actor", _IS_OLDER)}
    ELSE true
END"""
_MAY_BE_TOLD = f"""
    viewer.id <> actor.id AND {in_good_standing("viewer")} AND {in_good_standing("actor")}
    AND NOT {mutes("$viewer", "actor.id")}
    AND NOT {blocks("$viewer", "actor.id")} AND NOT {blocks("actor.id", "$viewer")}
    AND (e.post IS NULL OR {_SEES_POST}) AND {_STANDS}
""".replace("$viewer", "viewer.id")

RECIPIENTS = f"""ARRAY(
    SELECT handle FROM accounts_account viewer
    WHERE id = ANY(e.concerned) AND {_MAY_BE_TOLD} ORDER BY handle
)"""
"""SQL for their ids, given the event `e` and its `actor`."""
