"""SQL for the timelines that a home feed draws on, and for the aggregates among their posts."""

from datetime import timedelta

from core import ids
from posts.visibility import MUTED

DAY = ids.span(timedelta(days=1))

FOLLOWED = "(SELECT followee_id FROM social_follow WHERE follower_id = $viewer)"
UNMUTED_TIMELINES = f"""(
    SELECT timeline FROM {FOLLOWED} followed(timeline) WHERE timeline NOT IN {MUTED}
    UNION ALL SELECT $viewer
)"""


def day_of(post_id: str) -> str:
    """Return SQL for the first id of a post's UTC day."""
    return f"({post_id} - {post_id} % {DAY})"


IS_NOT_BEHIND_HEAD = f"""(
    aggregate_key IS NULL OR cardinality($heads) = 0 OR id = ANY($heads)
    OR (aggregate_key, {day_of("id")}) NOT IN (
        SELECT aggregate_key, {day_of("id")} FROM posts_post
        WHERE id = ANY($heads) AND aggregate_key IS NOT NULL
    )
)"""
"""SQL that leaves out the posts for which one of the posts `$heads` stands."""
