"""Finding the accounts whose affinities or partners new posts and likes can have changed."""

from core.db.sql import Statement
from core.ids import span
from posts.models import PostEvent
from ranking.engagements import IN_TIME_ORDER, sql_likes, sql_replies, sql_reposts
from ranking.similarity import PARTNER_GAP, RECENT_ENGAGERS

_IN_RANGE = "id > $after AND id <= $last"
_EARLIER = f"WHERE {IN_TIME_ORDER} AND at > $counted - {span(PARTNER_GAP)} AND at <= $counted"
# One more, because the post's author is nobody's partner. One account can reply many times, so
# replies have no such limit.
_LATEST = f"{_EARLIER} ORDER BY at DESC LIMIT {RECENT_ENGAGERS + 1}"
# All workers insert in one order, so they cannot deadlock.
_ADD = Statement(
    f"""
    WITH acts(account, post) AS (
        SELECT actor, post FROM core_event WHERE {_IN_RANGE} AND type = '{PostEvent.LIKE_CREATED}'
        UNION ALL SELECT author_id, coalesce(reply_to_id, repost_of_id) FROM posts_post
        WHERE {_IN_RANGE}
    )
    INSERT INTO ranking_changedaccount (account_id)
    SELECT account FROM acts
    UNION SELECT account FROM (SELECT DISTINCT post FROM acts WHERE post IS NOT NULL) engaged,
    LATERAL (
        (SELECT account FROM {sql_likes("engaged.post")} likes {_LATEST})
        UNION ALL (SELECT account FROM {sql_reposts("engaged.post")} reposts {_LATEST})
        UNION ALL (SELECT account FROM {sql_replies("engaged.post")} replies {_EARLIER})
    ) partners
    ORDER BY 1 ON CONFLICT DO NOTHING
    """,
    after="bigint",
    last="bigint",
    counted="bigint",
)


def add(*, after: int, last: int, counted: int) -> None:
    """Store who acted between two ids, and who was last on the same posts up to `counted`."""
    _ADD.run(after=after, last=last, counted=counted)
