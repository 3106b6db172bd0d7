"""Trending posts: counting the accounts that engage with a post, and checking them on a read."""

from collections.abc import Sequence

from django.db.models import Q

from accounts.queries import is_active
from core.db.sql import PreparedStatement, Statement, exists, int_array
from discovery.models import TrendingPost
from discovery.rules import IS_DISCOVERABLE, is_public
from discovery.trends.rules import MAX_KEPT, MIN_ACCOUNTS, WINDOW, freshness, window_start
from posts.models import PostEvent
from posts.timelines import ON_TIMELINE
from posts.visible_posts import VisiblePost, visible_post_sql

MAX_ACTS = 2_000
"""The most likes, replies and reposts of one post that are counted, of each."""
SAMPLE_SIZE = 20
USUAL_POSTS = 10
"""How many of an author's earlier posts show what is usual for it."""

_MAY_TREND = f"p.reply_to_id IS NULL AND p.repost_of_id IS NULL AND {IS_DISCOVERABLE}"


def _total(post: str) -> str:
    return f"(SELECT sum(likes + replies + reposts) FROM posts_counter WHERE post_id = {post})"


def _is_active(account: str) -> str:
    return exists(f"accounts_account actor WHERE actor.id = {account} AND {is_active('actor')}")


# An imported like has no event, so the counts of the range's own posts are read too.
_CANDIDATES = Statement(
    f"""
    SELECT post FROM (
        SELECT post, acts, {_total("post")} AS total FROM (
            SELECT post, sum(acts) AS acts FROM (
                SELECT post, 1 FROM core_event
                WHERE id > $after AND id <= $last AND type = '{PostEvent.LIKE_CREATED}'
                UNION ALL SELECT coalesce(reply_to_id, repost_of_id), 1 FROM posts_post
                WHERE id > $after AND id <= $last
                UNION ALL SELECT post_id, likes FROM posts_counter
                WHERE post_id > $after AND post_id <= $last
            ) found(post, acts) WHERE post IS NOT NULL
            GROUP BY post ORDER BY acts DESC LIMIT {MAX_KEPT * 10}
        ) busiest ORDER BY acts DESC, total DESC OFFSET 0
    ) candidate
    WHERE total >= {MIN_ACCOUNTS} AND {is_public("candidate.post", _MAY_TREND)} AND post NOT IN (
        SELECT post_id FROM discovery_trendingpost WHERE counted = $until
    ) LIMIT {MAX_KEPT}
    """,
    after="bigint",
    last="bigint",
    until="bigint",
)
_IN_WINDOW = f"BETWEEN $until - {WINDOW} AND $until"
_POSTED = f"deleted_at IS NULL AND id {_IN_WINDOW} AND {is_public('made.id')}"
_COUNT = Statement(
    f"""
    INSERT INTO discovery_trendingpost (post_id, score, counted, accounts, acts)
    SELECT post.id, weight / sqrt(1 + least(usual, {MAX_ACTS})), $until, accounts, acts
    FROM (
        SELECT id, author_id FROM posts_post wanted
        WHERE id = ANY($posts) AND {is_public("wanted.id", _MAY_TREND)}
    ) post, LATERAL (
        SELECT count(*) AS account_count, sum({freshness("act")}) AS weight,
            (array_agg(account ORDER BY act DESC))[:{SAMPLE_SIZE}] AS accounts,
            (array_agg(act ORDER BY act DESC))[:{SAMPLE_SIZE}] AS acts
        FROM (
            SELECT account, min(act) AS act FROM (
                (
                    SELECT account_id, since FROM posts_like
                    WHERE post_id = post.id AND since {_IN_WINDOW}
                    ORDER BY since DESC LIMIT {MAX_ACTS}
                ) UNION ALL (
                    SELECT author_id, id FROM posts_post made
                    WHERE reply_to_id = post.id AND {_POSTED} ORDER BY id DESC LIMIT {MAX_ACTS}
                ) UNION ALL (
                    SELECT author_id, id FROM posts_post made
                    WHERE repost_of_id = post.id AND {_POSTED} LIMIT {MAX_ACTS}
                )
            ) every_act(account, act) WHERE account <> post.author_id GROUP BY account
        ) first_acts WHERE {_is_active("account")}
    ) counts, LATERAL (
        SELECT coalesce(avg(coalesce({_total("earlier.id")}, 0)), 0)::float AS usual FROM (
            SELECT id FROM posts_post
            WHERE author_id = post.author_id AND {ON_TIMELINE} AND id < post.id
            ORDER BY id DESC LIMIT {USUAL_POSTS}
        ) earlier
    ) history
    WHERE account_count >= {MIN_ACCOUNTS}
    """,
    posts="bigint[]",
    until="bigint",
)

_LIKE = exists("posts_like WHERE account_id = account AND post_id = trend.post_id")
_POST = exists(
    """posts_post WHERE id = act AND author_id = account
    AND deleted_at IS NULL AND taken_down_at IS NULL"""
)
_HAS_ENOUGH_ACCOUNTS = f"""EXISTS (
    SELECT FROM unnest(trend.accounts, trend.acts) sample(account, act)
    WHERE ({_LIKE} OR {_POST}) AND {_is_active("account")} OFFSET {MIN_ACCOUNTS - 1}
)"""
_READ = PreparedStatement(
    f"""
    SELECT visible.* FROM (
        SELECT * FROM discovery_trendingpost WHERE counted > $start AND post_id <> ALL($skipped)
        ORDER BY score DESC, post_id DESC OFFSET 0
    ) trend, {visible_post_sql("trend.post_id", where=IS_DISCOVERABLE)} visible
    WHERE {is_public("trend.post_id", _MAY_TREND)} AND {_HAS_ENOUGH_ACCOUNTS}
    ORDER BY score DESC, trend.post_id DESC LIMIT $limit
    """,
    viewer="int",
    start="bigint",
    skipped="bigint[]",
    limit="int",
)


def read(*, viewer: int, skipped: Sequence[int], limit: int) -> list[VisiblePost]:
    rows = _READ.rows(viewer=viewer, start=window_start(), skipped=int_array(skipped), limit=limit)
    return [VisiblePost(*row) for row in rows]


def find(*, after: int, last: int, until: int) -> list[int]:
    """Return the uncounted posts that had the most engagement between two ids."""
    return [post for (post,) in _CANDIDATES.rows(after=after, last=last, until=until)]


def add(posts: list[int], until: int) -> None:
    """Count these posts, and keep the best of all."""
    _count(posts, until)
    best = TrendingPost.objects.order_by("-score").values("post")[:MAX_KEPT]
    TrendingPost.objects.exclude(post__in=best).delete()


def count_remaining(until: int) -> bool:
    """Count some of the posts that this pass has not counted. Return whether there were any."""
    waiting = list(TrendingPost.objects.filter(counted__lt=until).values_list("post")[:50])
    _count([post for (post,) in waiting], until)
    return bool(waiting)


def count_without(account: int, until: int) -> None:
    """Count again the posts that an erased account wrote, or is in the sample of."""
    rows = TrendingPost.objects.filter(Q(accounts__contains=[account]) | Q(post__author=account))
    _count(list(rows.values_list("post", flat=True)), until)


def _count(posts: list[int], until: int) -> None:
    if posts:
        TrendingPost.objects.filter(post__in=posts).delete()
        _COUNT.run(posts=int_array(posts), until=until)
