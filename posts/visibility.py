"""Who may see a post, written once, as SQL that every read includes.

The functions take table aliases and read the viewer from the `$viewer` parameter.
"""

from accounts.queries import BACKEND
from social.relations import blocks, follows

# Selecting only the columns that the rules need makes each statement quicker to start.
_POST_COLUMNS = (
    "id, author_id, reply_to_id, repost_of_id, answered_id, deleted_at, taken_down_at, audience, "
    "excluded"
)


def post_row(post_id: str) -> str:
    """Return a subquery that is one index probe, whatever the statistics say."""
    return f"(SELECT {_POST_COLUMNS}, imported FROM posts_post WHERE id = {post_id} OFFSET 0)"


def author_row(post: str) -> str:
    columns = "id, version, private, suspended_until, erased_at"
    return f"(SELECT {columns} FROM accounts_account WHERE id = {post}.author_id OFFSET 0)"


def post_rows(post_id: str) -> str:
    """Return a FROM list: the post `p`, its author `a` and, for a repost, its original `o`."""
    return f"""
        {post_row(post_id)} p
        CROSS JOIN LATERAL {author_row("p")} a
        LEFT JOIN LATERAL (
            SELECT id, author_id, reply_to_id, excluded,
                (SELECT version FROM accounts_account WHERE id = author_id) AS author_version
            FROM posts_post WHERE id = p.repost_of_id OFFSET 0
        ) o ON true
    """


def own_reason(
    post: str, author: str, *, followed: bool = False, despite_blocks: bool = False
) -> str:
    """Return SQL for why the post itself is hidden, or null. Its parent is not checked.

    `followed` says that the caller keeps only the viewer's own posts and followed accounts' posts.
    """
    blocked = f"""
        WHEN {blocks("$viewer", f"{author}.id")} THEN 'blocking'
        WHEN {blocks(f"{author}.id", "$viewer")} THEN 'blocked'
    """
    # A block ends the follows between its accounts, so blocks are not checked for a follower.
    return f"""CASE
        WHEN {post}.deleted_at IS NOT NULL THEN 'deleted'
        WHEN {post}.taken_down_at IS NOT NULL THEN 'taken_down'
        WHEN {author}.erased_at IS NOT NULL THEN 'author_erased'
        WHEN {author}.suspended_until > now() THEN 'author_suspended'
        WHEN $viewer IN ({BACKEND}, {author}.id) THEN NULL
        WHEN $viewer = ANY({post}.excluded) THEN 'excepted'
        WHEN {"true" if followed else follows("$viewer", f"{author}.id")} THEN NULL
        {"" if despite_blocks else blocked}
        WHEN $viewer = {post}.answered_id THEN NULL
        WHEN {post}.audience <> 'public' OR {author}.private THEN 'followers_only'
    END"""


def hidden_reason(*, followed: bool = False, despite_blocks: bool = False) -> str:
    """Return SQL for why the viewer may not see the post of `post_rows`, or null if it may."""
    of_parent = own_reason("parent", "parent_author", despite_blocks=despite_blocks)
    is_own_reply = "p.reply_to_id IS NOT NULL AND p.author_id = $viewer"
    # A post has at most two parents: for a repost of a reply, the reply and its first post.
    reason = f"""coalesce(
        {own_reason("p", "a", followed=followed, despite_blocks=despite_blocks)},
        CASE WHEN coalesce(p.repost_of_id, p.reply_to_id) IS NOT NULL THEN (
            SELECT 'parent_' || min({of_parent})
            FROM posts_post parent, LATERAL {author_row("parent")} parent_author
            WHERE parent.id = ANY(ARRAY[coalesce(p.repost_of_id, p.reply_to_id), o.reply_to_id])
        ) END
    )"""
    return f"""CASE
        WHEN {is_own_reply} AND coalesce(p.deleted_at, p.taken_down_at) IS NULL THEN NULL
        ELSE {reason}
    END"""


def may_see_any_by(author_id: str) -> str:
    """Return SQL for whether the viewer could see even the most public post by an account."""
    return f"""(
        SELECT {own_reason("open_post", "author")} IS NULL
        FROM accounts_account author, jsonb_populate_record(
            NULL::posts_post, '{{"audience": "public"}}'
        ) open_post
        WHERE author.id = {author_id}
    )"""
