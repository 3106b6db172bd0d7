"""The ranker's copy of each post's counts and its author's totals, kept in the process."""

import threading
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement, int_array, short_lock_timeout
from core.metrics import HitRate
from ranking.signals import POST, Records, growth, sql_has_media, sql_seconds_of

MIN_TTL_SECONDS = 2
MAX_TTL_SECONDS = 600
TTL_SHARE_OF_AGE = 1 / 20
BUCKET_BITS = 16
"""This gives room for half a million posts in 32 MB."""
WAYS = 8
HIT_RATE = HitRate("ranker_posts")
_BLANK = -1
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2**64 / the golden ratio.

Ids = NDArray[np.int64]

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


class RecordCache:
    """A set-associative cache: an id hashes to a bucket of `WAYS` slots, which evicts its oldest.

    With one slot for each hash, two of a page's hundreds of ids would collide and always miss.
    """

    def __init__(self, shape: np.dtype[np.void], *, bucket_bits: int) -> None:
        self._shift = np.uint64(64 - bucket_bits)
        self._ids = np.zeros((2**bucket_bits, WAYS), dtype=np.int64)
        # A record is stored with its time, so one memory read gets both. The last slot stays blank.
        self._slots = np.zeros(self._ids.size + 1, [("stored_at", "f8"), ("record", shape)])
        self._lock = threading.Lock()

    def get(self, ids: Ids) -> tuple[Records, NDArray[np.float64]]:
        """Return the records and when each was stored. The time is 0 for a cache miss."""
        with self._lock:
            found = self._slots.take(self._find(ids, self._buckets(ids)))
        return found["record"], found["stored_at"]

    def put(self, ids: Ids, records: Records, *, now: float) -> None:
        stored_at = self._slots["stored_at"]
        with self._lock:
            # Two new ids may choose one slot. The overwritten one tries again in the next round.
            while len(ids):
                buckets = self._buckets(ids)
                slots = self._find(ids, buckets)
                stored_at[slots[slots != _BLANK]] = now
                oldest = buckets * WAYS + stored_at[:_BLANK].reshape(-1, WAYS)[buckets].argmin(1)
                slots = np.where(slots == _BLANK, oldest, slots)
                self._ids.put(slots, ids)
                won = self._ids.take(slots) == ids
                self._slots["record"][slots[won]] = records[won]
                stored_at[slots] = now
                ids, records = ids[~won], records[~won]

    def _buckets(self, ids: Ids) -> Ids:
        return (ids.view(np.uint64) * _HASH_MULTIPLIER >> self._shift).view(np.int64)

    def _find(self, ids: Ids, buckets: Ids) -> Ids:
        [matches] = (self._ids.take(buckets, axis=0).ravel() == ids.repeat(WAYS)).nonzero()
        found = matches // WAYS
        slots = np.full(len(ids), _BLANK)
        slots[found] = (buckets.take(found) - found) * WAYS + matches
        return slots


def read(ids: Ids, *, ages: NDArray[np.float64], now: float) -> Records:
    """Return a `POST` record for each id, with one statement at most."""
    records, stored_at = _cache().get(ids)
    ttl = np.minimum(np.maximum(ages * TTL_SHARE_OF_AGE, MIN_TTL_SECONDS), MAX_TTL_SECONDS)
    staleness = (now - stored_at) / ttl
    stale = int(np.count_nonzero(staleness > 1))
    HIT_RATE.note(len(ids) - stale, of=len(ids))
    if stale:
        # Also reload records that expire soon, so that they do not need another statement.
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
