"""SQL that checks a cause `c` of a notification `n`, by the rule for an event's recipients."""

from datetime import timedelta

from accounts.queries import is_active
from core.db.sql import exists
from notifications.models import NotificationType
from notifications.recipients import may_hear_of_actor
from posts.visibility import own_reason
from social.relations import administers, follows, requests

LIFETIME = timedelta(days=90)
"""A notification is kept for this long after its latest cause."""

UNDOABLE = (NotificationType.LIKE, NotificationType.REPOST, NotificationType.FOLLOW)
"""Many causes of these types join one notification, and each can be undone and done again."""

# A request that is made again has a newer row, and a notification of its own.
_IS_OLDER = "since < c.happened"


def _stands(*, repost: str = "r.taken_down_at IS NULL", other_types: str = "") -> str:
    like = "posts_like WHERE account_id = c.actor_id AND post_id = c.post"
    reposted = f"""posts_post r WHERE repost_of_id = c.post AND author_id = c.actor_id
        AND deleted_at IS NULL AND {repost}"""
    return f"""CASE c.type
        WHEN '{NotificationType.LIKE}' THEN {exists(like)}
        WHEN '{NotificationType.REPOST}' THEN {exists(reposted)}
        WHEN '{NotificationType.FOLLOW}' THEN {follows("c.actor_id", "c.recipient_id")}
        {other_types}
        ELSE true
    END"""


IS_NOT_UNDONE = _stands()
"""What `Cause.counted` should be."""

_STANDS_FOR_VIEWER = _stands(
    repost=f"{own_reason('r', 'actor', plain=True)} IS NULL",
    other_types=f"""
        WHEN '{NotificationType.REQUEST}' THEN
            {requests("c.actor_id", "coalesce(n.group_id, $viewer)", _IS_OLDER)}
        WHEN '{NotificationType.REQUEST_ACCEPTED}' THEN
            {follows("$viewer", "c.actor_id", _IS_OLDER)}
    """,
)

ACTOR = """LEFT JOIN LATERAL (
    SELECT id, version, private, suspended_until, erased_at FROM accounts_account
    WHERE id = c.actor_id OFFSET 0
) actor ON true"""
_MAY_HEAR = may_hear_of_actor(for_many_actors=True)
IS_SHOWN = f"(c.actor_id IS NULL OR {_MAY_HEAR} AND {_STANDS_FOR_VIEWER})"
"""It needs the join `ACTOR`. The notification's post and group are checked apart."""

STILL_MENTIONS = f"(n.type <> '{NotificationType.MENTION}' OR $viewer = ANY(p.mentions))"
"""A test of the notification's visible post `p`."""
_OPEN_GROUP = exists(
    f"""accounts_account g WHERE id = n.group_id AND {is_active("g")}
    AND {administers("$viewer", "g.id")}"""
)
STILL_ADMINISTERS = f"(n.group_id IS NULL OR {_OPEN_GROUP})"
