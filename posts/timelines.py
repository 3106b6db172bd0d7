"""The timelines that a post is on: its author's, those of groups, or both.

The index `post_timeline` is an author's timeline. `TimelineEntry` has what others post to a group.
"""

from collections.abc import Sequence

from core.db.sql import PreparedStatement, Statement, int_array
from posts.models import Post, TimelineEntry

MAX_TIMELINES = 10

ON_TIMELINE = "reply_to_id IS NULL AND deleted_at IS NULL"
"""The posts that can be on timelines and in feeds. The index `post_timeline` has them."""
ON_AUTHORS_TIMELINE = "(timelines IS NULL OR author_id = ANY(timelines))"
TIMELINE_IDS = "coalesce(timelines, ARRAY[author_id])"
MARKED_AUTHOR = "CASE WHEN is_plain THEN author_id ELSE -author_id END"
"""The author as a cached list holds it. It is negative unless the post is plain."""
ENTRY_COLUMNS = "timeline_id, post_id, author_id, type, aggregate_key"
DUE_ENTRIES = f"""
    SELECT timeline, id, author_id, type, aggregate_key FROM posts_post, unnest(timelines) timeline
    WHERE timeline <> author_id AND {ON_TIMELINE}
"""
"""A query for the rows that `TimelineEntry` should have."""

_COUNT = PreparedStatement(
    "UPDATE accounts_account SET post_count = post_count + $change WHERE id = $timeline",
    timeline="int",
    change="int",
)
_ADD_ENTRIES = Statement(
    f"""
    INSERT INTO posts_timelineentry ({ENTRY_COLUMNS})
    {DUE_ENTRIES} AND ($posts IS NULL OR id = ANY($posts))
    """,
    posts="bigint[]",
)


def newest_on(
    timeline: str,
    *,
    where: str,
    limit: str,
    is_own: str = "false",
    in_group: str = "true",
    by_owner: str = "true",
) -> str:
    """Return a subquery with the `id` and marked `author` of a timeline's newest posts.

    `where` may test `id`, `type` and `aggregate_key`. If `is_own`, it has all that the account
    wrote. `in_group` is a further test of the `author_id` of what others posted. Unless
    `by_owner` holds, it has only those.
    """
    newest = f"AND {where} ORDER BY id DESC LIMIT {limit}"
    return f"""(
        (
            SELECT id, {MARKED_AUTHOR} AS author FROM posts_post
            WHERE author_id = {timeline} AND {ON_TIMELINE} AND ({ON_AUTHORS_TIMELINE} OR {is_own})
            AND {by_owner} {newest}
        ) UNION ALL (
            SELECT id, -author_id FROM (SELECT post_id AS id, * FROM posts_timelineentry) entry
            WHERE timeline_id = {timeline} AND {in_group} {newest}
        )
    )"""


def ids_of(post: Post) -> list[int]:
    if post.reply_to_id:
        return []
    return [post.author_id] if post.timelines is None else post.timelines


def add(post: Post) -> None:
    """Put a new post on its timelines. Hold their accounts' locks."""
    for timeline in ids_of(post):
        _COUNT.run(timeline=timeline, change=+1)
    if post.timelines:
        add_entries([post.id])


def add_entries(post_ids: Sequence[int] | None) -> None:
    """Add the entries of these new posts, or of every post."""
    _ADD_ENTRIES.run(posts=post_ids and int_array(post_ids))


def remove(post: Post, timeline_ids: Sequence[int]) -> None:
    """Take a post off timelines that it is on. Hold their accounts' locks."""
    for timeline in timeline_ids:
        _COUNT.run(timeline=timeline, change=-1)
    if post.timelines:
        TimelineEntry.objects.filter(timeline__in=timeline_ids, post=post.id).delete()
