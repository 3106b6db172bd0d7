"""SQL that decides which of the posts that a viewer may see belong in For You."""

from core.db.sql import exists
from discovery.rules import IS_DISCOVERABLE
from feeds.read.definition import is_followed
from feeds.read.gate import Gate
from posts.visibility import post_row, post_rows
from posts.visible_posts import visible_post_sql
from ranking.interest_store import may_be_source

IS_ORIGINAL = "reply_to_id IS NULL AND repost_of_id IS NULL AND deleted_at IS NULL"
"""The rows of the posts table that may come from beyond the viewer's follows."""


_ORIGINAL_IS_DISCOVERABLE = exists(
    f"""(SELECT o.id OFFSET 0) original,
    LATERAL (SELECT FROM {post_rows("original.id")} WHERE {IS_DISCOVERABLE}) found"""
)
_BELONGS = f"""(p.reply_to_id IS NULL AND {IS_DISCOVERABLE} AND (
    o.id IS NULL OR {is_followed("p")} AND {_ORIGINAL_IS_DISCOVERABLE}
))"""
_HAS_BARRED_SOURCE = exists(
    f"unnest($sources) source(account) WHERE NOT {may_be_source('source.account')}"
)

GATE = Gate(
    f"""LATERAL (
        SELECT post.*, (SELECT {is_followed("p", plain=False)} FROM {post_row("post.id")} p),
            {_HAS_BARRED_SOURCE}
        FROM {visible_post_sql("candidate.id", where=_BELONGS)} post
    )""",
    sources="int[]",
)
"""A row is a `VisiblePost`, whether the viewer follows it, and whether any source is barred."""
