"""Who may see a post, written once, as SQL that every read includes.

The functions take table aliases and read the viewer from the `$viewer` parameter. With `plain`,
they leave out the rules for groups, and the caller must keep only posts that are `is_plain`.
PostgreSQL sets up every subquery of a statement each time, even one that it does not run.
"""

from accounts.queries import BACKEND, is_active
from core.db.sql import exists
from social.relations import MUTE_IS_ACTIVE, blocks, either_blocks, follows

# Selecting only the columns that the rules need makes each statement quicker to start.
_POST_COLUMNS = """
    id, author_id, reply_to_id, repost_of_id, quote_of_id, answered_id, deleted_at, taken_down_at,
    audience, excluded, timelines, under_group_post, is_plain, imported, type, aggregate_key,
    mentions, version
"""

# These let a scan of an index pass over a long run of posts that would be rejected one by one.
BLOCKED = """(
    SELECT target_id FROM social_block WHERE account_id = $viewer
    UNION ALL SELECT account_id FROM social_block WHERE target_id = $viewer
)"""
MUTED = f"(SELECT target_id FROM social_mute WHERE account_id = $viewer AND {MUTE_IS_ACTIVE})"
BLOCKED_OR_MUTED = f"({BLOCKED} UNION ALL {MUTED})"


def post_row(post_id: str) -> str:
    """Return a subquery that is one index probe, whatever the statistics say."""
    return f"(SELECT {_POST_COLUMNS} FROM posts_post WHERE id = {post_id} OFFSET 0)"


def author_row(post: str) -> str:
    columns = "id, version, private, discoverable, suspended_until, erased_at"
    return f"(SELECT {columns} FROM accounts_account WHERE id = {post}.author_id OFFSET 0)"


def post_rows(post_id: str) -> str:
    """Return a FROM list: the post `p`, its author `a` and, for a repost, its original `o`."""
    return f"""
        {post_row(post_id)} p
        CROSS JOIN LATERAL {author_row("p")} a
        LEFT JOIN LATERAL (
            SELECT {_POST_COLUMNS},
                (SELECT version FROM accounts_account WHERE id = author_id) AS author_version
            FROM posts_post WHERE id = p.repost_of_id OFFSET 0
        ) o ON true
    """


def is_open(timeline: str, *, audience: str = "'public'") -> str:
    """Return SQL for whether the timeline of the account with that alias is open to the viewer."""
    return f"""({is_active(timeline)} AND (
        {timeline}.id = $viewer OR {follows("$viewer", f"{timeline}.id")}
        OR {audience} = 'public' AND NOT {timeline}.private
            AND NOT {either_blocks("$viewer", f"{timeline}.id")}
    ))"""


def any_timeline(post: str, where: str) -> str:
    """Return SQL for whether an account `t` among the post's `timelines` meets a condition."""
    return exists(f"accounts_account t WHERE t.id = ANY({post}.timelines) AND {where}")


def has_open_timeline(post: str, also: str = "true") -> str:
    return any_timeline(post, f"{is_open('t', audience=f'{post}.audience')} AND {also}")


def is_shareable(post: str) -> str:
    """Return SQL for whether a post can be reposted or quoted by those who may see it."""
    return f"""(
        {post}.audience = 'public'
        AND NOT (SELECT private FROM accounts_account WHERE id = {post}.author_id)
        AND (
            SELECT first.timelines IS NULL OR {any_timeline("first", "NOT t.private")}
            FROM posts_post first WHERE first.id = coalesce({post}.reply_to_id, {post}.id)
        )
    )"""


def own_reason(
    post: str,
    author: str,
    *,
    followed: bool = False,
    plain: bool = False,
    despite_blocks: bool = False,
) -> str:
    """Return SQL for why the post itself is hidden, or null. Its parent is not checked.

    `followed` says that the caller keeps only the viewer's own posts, and those on an active
    timeline that the viewer follows.
    """
    has_timelines = "false" if plain else f"{post}.timelines IS NOT NULL"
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
        WHEN NOT {has_timelines} AND {"true" if followed else follows("$viewer", f"{author}.id")}
            THEN NULL
        {"" if despite_blocks else blocked}
        WHEN {has_timelines} THEN CASE
            WHEN NOT {"true" if followed else has_open_timeline(post)} THEN 'no_open_timeline'
        END
        WHEN $viewer = {post}.answered_id THEN NULL
        WHEN {post}.audience <> 'public' OR {author}.private AND NOT {post}.under_group_post
            THEN 'followers_only'
    END"""


def hidden_reason(
    *, followed: bool = False, plain: bool = False, despite_blocks: bool = False
) -> str:
    """Return SQL for why the viewer may not see the post of `post_rows`, or null if it may."""
    of_parent = own_reason("parent", "parent_author", plain=plain, despite_blocks=despite_blocks)
    is_own_reply = "p.reply_to_id IS NOT NULL AND p.author_id = $viewer"
    # A post has at most two parents: for a repost of a reply, the reply and its first post.
    reason = f"""coalesce(
        {own_reason("p", "a", followed=followed, plain=plain, despite_blocks=despite_blocks)},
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


def may_read_timeline(account_id: str) -> str:
    """Return SQL for whether the viewer may list a timeline, whose posts may be on others too."""
    return exists(
        f"""accounts_account t WHERE t.id = {account_id}
        AND ({is_open("t")} OR $viewer = {BACKEND} AND {is_active("t")})"""
    )
