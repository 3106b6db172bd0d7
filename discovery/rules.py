"""SQL for what discovery may bring up, beyond what the viewer may see."""

from accounts.queries import is_active
from core.db.sql import exists
from posts.queries import PostsByIds
from posts.visibility import has_open_timeline, hidden_reason, post_rows
from posts.visible_posts import viewer_has
from social.relations import either_blocks, follows, mutes

STRANGER = -1
"""The viewer id of a visitor with no account, who follows, blocks and mutes nobody."""


def is_findable(account: str) -> str:
    """Return SQL for whether the viewer wants, and may be led to, this row of accounts."""
    return f"""(NOT {mutes("$viewer", f"{account}.id")} AND (
        {account}.discoverable OR {account}.id = $viewer OR {follows("$viewer", f"{account}.id")}
    ))"""


IS_DISCOVERABLE = f"""(
    {is_findable("a")} AND NOT {viewer_has("posts_hide", "p.id")} AND (
        p.is_plain OR a.id = $viewer OR (
            SELECT first.timelines IS NULL OR {has_open_timeline("first", is_findable("t"))}
            FROM posts_post first WHERE first.id = coalesce(p.reply_to_id, p.id)
        )
    )
)"""
"""SQL for whether the viewer may find the visible post `p` without knowing of it."""

DISCOVERABLE_POSTS = PostsByIds(where=IS_DISCOVERABLE)

IS_FINDABLE_ACCOUNT = f"""(
    {is_active("a")} AND {is_findable("a")} AND NOT {either_blocks("$viewer", "a.id")}
)"""
"""SQL for whether the viewer may find the account `a` without knowing of it."""

_EXCLUDES_NOBODY = """p.excluded IS NULL AND (
    p.reply_to_id IS NULL OR (SELECT excluded IS NULL FROM posts_post WHERE id = p.reply_to_id)
)"""


def may_find(post_id: str) -> str:
    """Return SQL for whether the viewer may both see and find a post."""
    return exists(
        f"{post_rows(post_id)} WHERE CASE WHEN {hidden_reason()} IS NULL THEN {IS_DISCOVERABLE} END"
    )


def is_public(post_id: str, also: str = "true") -> str:
    """Return SQL for whether everyone may see a post. `also` may test its `post_rows`."""
    query = f"""{post_rows(post_id)}
        WHERE CASE WHEN {_EXCLUDES_NOBODY} AND {hidden_reason()} IS NULL THEN {also} END
    """
    # A null viewer follows nobody and is nobody's author, so PostgreSQL drops those checks.
    return exists(query).replace("$viewer", "NULL::int")
