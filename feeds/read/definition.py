"""SQL that decides which of the posts that a viewer may see belong in the home feed."""

from datetime import timedelta

from core import ids
from core.db.sql import exists
from posts.visibility import author_row, own_reason, post_row
from posts.visible_posts import viewer_has, visible_post_sql
from social.relations import follows, mutes

FOLD_PERIOD = timedelta(hours=24)
"""A repost is left out ("folded") if the feed has the same post up to this much earlier."""


def _is_followed(post: str, also: str = "true") -> str:
    author = f"{post}.author_id"
    return f"({author} = $viewer OR {follows('$viewer', author, also)})"


def _is_muted(post: str) -> str:
    return mutes("$viewer", f"{post}.author_id")


def _is_hidden(post: str) -> str:
    return viewer_has("posts_hide", f"{post}.id")


def _is_shortly_before(post: str) -> str:
    """Return SQL for whether the post is older than `p` by less than `FOLD_PERIOD`."""
    end_of_millisecond = f"(p.id | {2**ids.SEQUENCE_BITS - 1})"
    return f"({post}.id < p.id AND {post}.id > {end_of_millisecond} - {ids.span(FOLD_PERIOD)})"


_EARLIER_REPOSTS = f"""
    SELECT id FROM posts_post r
    WHERE repost_of_id = o.id AND deleted_at IS NULL AND {_is_shortly_before("r")}
"""
_FOLLOWED = "ARRAY(SELECT followee_id FROM social_follow WHERE follower_id = $viewer) || $viewer"
_IS_VIRAL = "counts.reposts > viewer.following_count"
# Search the original's reposts or the viewer's follows, whichever are fewer. Before the follows,
# search the page's other candidates: they are even fewer, and most likely to hold such a repost.
_HAS_EARLIER_REPOST = exists(
    f"""(
        {_EARLIER_REPOSTS} AND NOT {_IS_VIRAL} AND {_is_followed("r")}
        UNION ALL
        SELECT r.id FROM unnest($ids) AS offered(id), LATERAL (
            SELECT id, author_id, repost_of_id FROM posts_post WHERE id = offered.id OFFSET 0
        ) r
        WHERE {_IS_VIRAL} AND {_is_shortly_before("offered")}
            AND r.repost_of_id = o.id AND {_is_followed("r")}
        UNION ALL
        SELECT theirs.id FROM unnest({_FOLLOWED}) AS followed,
            LATERAL ({_EARLIER_REPOSTS} AND author_id = followed OFFSET 0) theirs
        WHERE {_IS_VIRAL}
        OFFSET 0
    ) found,
    LATERAL {post_row("found.id")} earlier,
    LATERAL {author_row("earlier")} reposter
    WHERE {own_reason("earlier", "reposter", followed=True)} IS NULL
        AND NOT ({_is_muted("earlier")} OR {_is_hidden("earlier")})"""
)


def left_out_reason(*, for_poll: bool = False) -> str:
    """Return SQL for why a post is not in the feed even if the viewer may see it, or null.

    The query must have the joins of `post_joins_sql`, the account as `viewer`, and the page's
    candidates as `$ids`. `for_poll` leaves out imported posts and those from before the follow.
    """
    is_wanted = _is_followed("p")
    if for_poll:
        is_wanted = f"NOT p.imported AND {_is_followed('p', 'since < p.id')}"
    return f"""CASE
        WHEN p.reply_to_id IS NOT NULL THEN 'reply'
        WHEN NOT ({is_wanted}) THEN 'not_followed'
        WHEN {_is_muted("p")} THEN 'muted'
        WHEN {_is_hidden("p")} THEN 'hidden'
        WHEN o.id IS NULL THEN NULL
        WHEN {_is_muted("o")} THEN 'original_muted'
        WHEN {_is_hidden("o")} THEN 'original_hidden'
        WHEN {_is_shortly_before("o")} AND o.reply_to_id IS NULL AND {_is_followed("o")}
            THEN 'folded_into_original'
        WHEN counts.reposts <> 1 AND {_HAS_EARLIER_REPOST} THEN 'folded_into_repost'
    END"""


def feed_post_sql(post_id: str, *, for_poll: bool = False) -> str:
    """Return a lateral subquery that gives the post's `VisiblePost` if it belongs in the feed."""
    return visible_post_sql(
        post_id, where=f"{left_out_reason(for_poll=for_poll)} IS NULL", followed=True
    )
