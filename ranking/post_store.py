"""The ranker's copy of each post's counts and its author's totals, kept in the process."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement, int_array, short_lock_timeout
from ranking import metrics
from ranking.record_cache import RecordCache
from ranking.signals import POST, Records, growth, sql_has_media, sql_seconds_of

LEAST_FRESH_SECONDS = 2
MOST_FRESH_SECONDS = 600
FRESH_SHARE_OF_AGE = 1 / 20
BUCKET_BITS = 16
"""Room for half a million posts in 32 MB."""

_LAST_ENGAGEMENT = """greatest(
    0,
    CASE WHEN likes > 0 THEN (SELECT max(since) FROM posts_like WHERE post_id = o.id) END,
    CASE WHEN replies > 0 THEN (
        SELECT max(id) FROM posts_post WHERE reply_to_id = o.id AND deleted_at IS NULL
    ) END
)"""
_LOAD = PreparedStatement(
    f"""
    SELECT coalesce(likes, 0), coalesce(replies, 0), coalesce(reposts, 0),
        {sql_has_media("o", "image")}, {sql_has_media("o", "video")}, p.repost_of_id IS NOT NULL,
        {sql_seconds_of(_LAST_ENGAGEMENT)},
        coalesce(a.posts / $growth, 0), coalesce(a.received / $growth, 0),
        coalesce(a.given / $growth, 0), coalesce(a.given_at, 0)
    FROM unnest($ids) WITH ORDINALITY AS wanted(id, place)
    LEFT JOIN LATERAL (
        SELECT author_id, repost_of_id, media FROM posts_post WHERE id = wanted.id OFFSET 0
    ) p ON true
    LEFT JOIN LATERAL (SELECT * FROM ranking_activity WHERE account_id = author_id OFFSET 0) a
        ON true,
    LATERAL (
        SELECT coalesce(p.repost_of_id, wanted.id) AS id, CASE
            WHEN p.repost_of_id IS NULL THEN p.media
            ELSE (SELECT media FROM posts_post WHERE id = p.repost_of_id)
        END AS media OFFSET 0
    ) o,
    LATERAL (
        SELECT sum(likes) AS likes, sum(replies) AS replies, sum(reposts) AS reposts
        FROM posts_counter WHERE post_id = o.id
    ) counts
    ORDER BY place
    """,
    ids="bigint[]",
    growth="float8",
)


def read(ids: NDArray[np.int64], *, ages: NDArray[np.float64], now: float) -> Records:
    """Return a `POST` record for each id, with one statement at most."""
    records, stored_at = _cache().get(ids)
    fresh_for = np.maximum(ages * FRESH_SHARE_OF_AGE, LEAST_FRESH_SECONDS)
    fresh_for = np.minimum(fresh_for, MOST_FRESH_SECONDS)
    staleness = (now - stored_at) / fresh_for
    stale = int(np.count_nonzero(staleness > 1))
    metrics.POST_STORE.note(len(ids) - stale, of=len(ids))
    if stale:
        # Those that would soon need a statement of their own share this one.
        due = staleness > 0.5
        with short_lock_timeout():
            rows = _LOAD.rows(ids=int_array(ids[due].tolist()), growth=growth(now))
        records[due] = loaded = np.array(rows, dtype=POST)
        _cache().put(ids[due], loaded, now=now)
    return records


def forget() -> None:
    _cache.cache_clear()


@cache
def _cache() -> RecordCache:
    return RecordCache(POST, bucket_bits=BUCKET_BITS)
