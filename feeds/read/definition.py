"""SQL that decides which of the posts that a viewer may see belong in the home feed."""

from datetime import timedelta

from accounts.queries import is_active
from core import ids
from core.db.sql import exists
from posts.visibility import any_timeline, author_row, own_reason, post_row
from posts.visible_posts import viewer_has, viewer_rarely_has, visible_post_sql
from social.relations import MUTE_IS_ACTIVE, follows, mutes

FOLD_PERIOD = timedelta(hours=24)
"""A repost is left out ("folded") if the feed has the same post up to this much earlier."""
MANY_MUTES = 20


def is_followed(post: str, also: str = "true", *, plain: bool = True) -> str:
    """Return SQL for whether the viewer wrote the post or follows one of its timelines."""
    author = f"{post}.author_id"
    followed = follows("$viewer", author, also)
    if not plain:
        wanted = f"{is_active('t')} AND {follows('$viewer', 't.id', also)}"
        on_any = any_timeline(post, f"{wanted} AND NOT {mutes('$viewer', 't.id')}")
        followed = f"CASE WHEN {post}.timelines IS NULL THEN {followed} ELSE {on_any} END"
    return f"({author} = $viewer OR {followed})"


def _is_muted(post: str) -> str:
    return mutes("$viewer", f"{post}.author_id")


def _is_hidden(post: str) -> str:
    return viewer_has("posts_hide", f"{post}.id")


def belongs_by_itself(post: str, author: str) -> str:
    """Return SQL for whether a post would be in the feed if no other post mattered."""
    return f"""CASE WHEN {is_followed(post, plain=False)} THEN
        {own_reason(post, author, followed=True)} IS NULL
        AND NOT ({_is_muted(post)} OR {_is_hidden(post)})
    END"""


def _is_shortly_before(post: str) -> str:
    """Return SQL for whether the post is older than `p` by less than `FOLD_PERIOD`."""
    end_of_millisecond = f"(p.id | {2**ids.SEQUENCE_BITS - 1})"
    return f"({post}.id < p.id AND {post}.id > {end_of_millisecond} - {ids.span(FOLD_PERIOD)})"


# The sum keeps PostgreSQL from also reading a day of the primary key, which it takes to be short.
_EARLIER_REPOSTS = f"""
    SELECT id FROM (SELECT id + 0 AS id, author_id FROM posts_post
        WHERE repost_of_id = o.id AND deleted_at IS NULL
    ) r WHERE {_is_shortly_before("r")}
"""
_FOLLOWED = "ARRAY(SELECT followee_id FROM social_follow WHERE follower_id = $viewer) || $viewer"
_IS_VIRAL = "counts.reposts > viewer.following_count"
# Search the original's reposts or the viewer's follows, whichever are fewer. Before the follows,
# search the page's other candidates: they are even fewer, and most likely to hold such a repost.
_HAS_EARLIER_REPOST = exists(
    f"""(
        {_EARLIER_REPOSTS} AND NOT {_IS_VIRAL} AND {is_followed("r")}
        UNION ALL
        SELECT r.id FROM unnest($ids) AS offered(id), LATERAL (
            SELECT id, author_id, repost_of_id FROM posts_post WHERE id = offered.id OFFSET 0
        ) r
        WHERE {_IS_VIRAL} AND {_is_shortly_before("offered")}
            AND r.repost_of_id = o.id AND {is_followed("r")}
        UNION ALL
        SELECT theirs.id FROM unnest({_FOLLOWED}) AS followed,
            LATERAL ({_EARLIER_REPOSTS} AND author_id = followed OFFSET 0) theirs
        WHERE {_IS_VIRAL}
        OFFSET 0
    ) found,
    LATERAL {post_row("found.id")} earlier,
    LATERAL {author_row("earlier")} reposter
    WHERE {own_reason("earlier", "reposter", followed=True, plain=True)} IS NULL
        AND NOT ({_is_muted("earlier")} OR {_is_hidden("earlier")})"""
)
# All that the viewer mutes, read once for a page. It is null if there are many.
_FEW_MUTED = f"""(
    SELECT CASE WHEN count(*) < {MANY_MUTES} THEN
        coalesce(array_agg(target_id) FILTER (WHERE {MUTE_IS_ACTIVE}), '{{}}')
    END FROM (SELECT * FROM social_mute WHERE account_id = $viewer LIMIT {MANY_MUTES}) mute
)::int[]"""
# A feed that lists an aggregate's posts one by one passes no `$marked`.
_IS_AGGREGATED = """
    p.aggregate_key IS NOT NULL AND cardinality($marked) > 0
    AND NOT EXISTS (SELECT FROM aggregates WHERE head = p.id OFFSET 0)
"""
_AGGREGATE = """CASE WHEN p.aggregate_key IS NOT NULL THEN (
    SELECT (authors, versions) FROM aggregates WHERE head = p.id
) END"""


def left_out_reason(*, for_poll: bool = False, plain: bool = False) -> str:
    """Return SQL for why a post is not in the feed even if the viewer may see it, or null.

    The query must have the joins of `post_joins_sql`, the account as `viewer`, and the page's
    candidates as `$ids`. `for_poll` leaves out imported posts and those from before the follow.
    Unless `plain`, it must also have `feeds.read.aggregates.AGGREGATES`.
    """
    is_wanted = is_followed("p", plain=plain)
    if for_poll:
        is_wanted = f"NOT p.imported AND {is_followed('p', 'since < p.id', plain=plain)}"
    is_aggregated = "false" if plain else _IS_AGGREGATED
    return f"""CASE
        WHEN p.reply_to_id IS NOT NULL THEN 'reply'
        WHEN NOT ({is_wanted}) THEN 'not_followed'
        WHEN coalesce(p.author_id = ANY({_FEW_MUTED}), {_is_muted("p")}) THEN 'muted'
        WHEN {viewer_rarely_has("posts_hide", "p.id")} THEN 'hidden'
        WHEN {is_aggregated} THEN 'aggregated'
        WHEN o.id IS NULL THEN NULL
        WHEN {_is_muted("o")} THEN 'original_muted'
        WHEN {_is_hidden("o")} THEN 'original_hidden'
        WHEN {_is_shortly_before("o")} AND o.reply_to_id IS NULL
            AND {is_followed("o", plain=plain)} THEN 'folded_into_original'
        WHEN counts.reposts <> 1 AND {_HAS_EARLIER_REPOST} THEN 'folded_into_repost'
    END"""


def feed_post_sql(post_id: str, *, for_poll: bool, plain: bool) -> str:
    """Return a lateral subquery that gives the post's `VisiblePost` if it belongs in the feed."""
    belongs = f"{left_out_reason(for_poll=for_poll, plain=plain)} IS NULL"
    return visible_post_sql(
        post_id, where=belongs, followed=True, plain=plain, aggregate=_AGGREGATE
    )
