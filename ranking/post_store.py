"""The ranker's copy of each post's counts and its author's totals, kept in the process."""

import threading
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement, Row, int_array
from core.metrics import HitRate
from ranking import labels, time_limit
from ranking.engagements import IN_TIME_ORDER, sql_likes, sql_replies, sql_reposts
from ranking.labels import Label
from ranking.signals import (
    MAX_PACE,
    NOBODY,
    PACE_SECONDS,
    POST,
    Records,
    growth,
    sql_has_media,
    sql_seconds_of,
)
from ranking.similarity import RECENT_ENGAGERS

MIN_TTL_SECONDS = 2
MAX_TTL_SECONDS = 600
TTL_SHARE_OF_AGE = 1 / 20
BUCKET_BITS = 16
"""This gives room for half a million posts in 70 MB."""
MAX_REPLIES = 1_000
"""The accounts that replied to a post are counted among so many of its latest replies."""
WAYS = 8
BATCH = 128
"""Each batch is cached as it arrives, so pages that run out of time still warm the cache."""
HIT_RATE = HitRate("ranker_posts")
_BLANK = -1
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2**64 / the golden ratio.

Ids = NDArray[np.int64]


def _latest(acts: str, *, count: str, limit: int) -> str:
    """Return SQL for the latest of these acts by others. With a count of 0, no index is read."""
    return f"""
        SELECT * FROM {acts} acts
        WHERE {count} > 0 AND {IN_TIME_ORDER} AND account <> o.author_id
        ORDER BY at DESC LIMIT {limit}
    """


def _by_others(acts: str, *, count: str) -> str:
    """Return SQL for a count of acts that an account can do once, without the author's."""
    own = f"(SELECT count(*) FROM {acts} acts WHERE account = o.author_id)"
    return f"CASE WHEN {count} > 0 THEN {count} - {own} ELSE 0 END"


_PACE = ", ".join(
    f"least(count(*) FILTER (WHERE first_at > $now - {seconds}), {MAX_PACE})"
    for seconds in PACE_SECONDS
)
# An account that did several things is one engager. That is exact until a post has `MAX_PACE`
# likes or reposts. Beyond that, the older ones are taken to be by different accounts.
_ENGAGERS = f"""
    SELECT count(*) FILTER (WHERE replied) AS repliers, coalesce(sum(kinds - 1), 0) AS repeats,
        coalesce(max(engaged_at), 0) AS engaged_at, ARRAY[{_PACE}] AS pace,
        (array_agg(account ORDER BY first_at DESC))[:{RECENT_ENGAGERS}] AS accounts,
        (array_agg(floor(first_at)::bigint ORDER BY first_at DESC))[:{RECENT_ENGAGERS}] AS times
    FROM (
        SELECT account, count(*) AS kinds, bool_or(kind = 'reply') AS replied,
            {sql_seconds_of("min(at)")} AS first_at,
            {sql_seconds_of("max(at) FILTER (WHERE kind <> 'repost')")} AS engaged_at
        FROM (
            SELECT *, 'like' AS kind
            FROM ({_latest(sql_likes("o.id"), count="likes", limit=MAX_PACE)}) latest
            UNION ALL SELECT *, 'repost'
            FROM ({_latest(sql_reposts("o.id"), count="reposts", limit=MAX_PACE)}) latest
            UNION ALL SELECT account, min(at), 'reply'
            FROM ({_latest(sql_replies("o.id"), count="replies", limit=MAX_REPLIES)}) latest
            GROUP BY account
        ) acts GROUP BY account
    ) engagers
"""
_LOAD = PreparedStatement(
    f"""
    SELECT others.likes, coalesce(repliers, 0), others.reposts,
        (others.likes + others.reposts + coalesce(repliers - repeats, 0))::bigint,
        coalesce(engaged_at, 0), coalesce(a.given_at, 0), coalesce(a.posts / $growth, 0),
        coalesce(a.received / $growth, 0), coalesce(a.given / $growth, 0),
        {sql_has_media("o", "image")}, {sql_has_media("o", "video")}, p.repost_of_id IS NOT NULL,
        accounts, times, pace, p.type, CASE WHEN o.timelines IS NOT NULL THEN (
            SELECT handle FROM unnest(o.timelines) WITH ORDINALITY listed(timeline, place),
            LATERAL (SELECT handle, kind FROM accounts_account WHERE id = timeline OFFSET 0) g
            WHERE kind = 'group' ORDER BY place LIMIT 1
        ) END
    FROM unnest($ids) WITH ORDINALITY AS wanted(id, place)
    LEFT JOIN LATERAL (
        SELECT author_id, repost_of_id, type, media, timelines FROM posts_post
        WHERE id = wanted.id OFFSET 0
    ) p ON true
    LEFT JOIN LATERAL (SELECT * FROM ranking_activity WHERE account_id = author_id OFFSET 0) a
        ON true
    LEFT JOIN LATERAL (
        SELECT wanted.id, p.author_id, p.media, p.timelines WHERE p.repost_of_id IS NULL
        UNION ALL SELECT id, author_id, media, timelines FROM posts_post WHERE id = p.repost_of_id
        OFFSET 0
    ) o ON true
    CROSS JOIN LATERAL (
        SELECT sum(likes) AS likes, sum(replies) AS replies, sum(reposts) AS reposts
        FROM posts_counter WHERE post_id = o.id
    ) counts
    LEFT JOIN LATERAL (
        SELECT * FROM ({_ENGAGERS} OFFSET 0) found WHERE likes + replies + reposts > 0 OFFSET 0
    ) engagers ON true
    CROSS JOIN LATERAL (
        SELECT {_by_others(sql_likes("o.id"), count="counts.likes")} AS likes,
            {_by_others(sql_reposts("o.id"), count="counts.reposts")} AS reposts
        OFFSET 0
    ) others
    ORDER BY place
    """,
    ids="bigint[]",
    growth="float8",
    now="float8",
)
_NO_ENGAGERS = [NOBODY] * RECENT_ENGAGERS
_NO_TIMES = [0] * RECENT_ENGAGERS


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

    def clear(self) -> None:
        self._ids.fill(0)
        self._slots.view(np.uint8).fill(0)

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
    """Return a `POST` record for each id."""
    if labels.forget_if_full():
        forget()
    records, stored_at = _cache().get(ids)
    ttl = np.minimum(np.maximum(ages * TTL_SHARE_OF_AGE, MIN_TTL_SECONDS), MAX_TTL_SECONDS)
    staleness = (now - stored_at) / ttl
    stale = int(np.count_nonzero(staleness > 1))
    HIT_RATE.note(len(ids) - stale, of=len(ids))
    if stale:
        # Also reload records that expire soon, so that they do not need another statement.
        [due] = (staleness > 0.5).nonzero()
        with time_limit.loading():
            for start in range(0, len(due), BATCH):
                if start:
                    time_limit.limit_statements()
                batch = due[start : start + BATCH]
                records[batch] = _load(ids[batch], now)
    return records


def _load(ids: Ids, now: float) -> Records:
    rows = _LOAD.rows(ids=int_array(ids.tolist()), growth=growth(now), now=now)
    records = np.array([_record(row) for row in rows], dtype=POST)
    _cache().put(ids, records, now=now)
    return records


def _record(row: Row) -> Row:
    """Return the fields of `POST`, in order, from a row of `_LOAD`."""
    *totals, has_image, has_video, is_repost, accounts, times, pace, type_, group = row
    return (
        *totals,
        (accounts + _NO_ENGAGERS)[:RECENT_ENGAGERS] if accounts else _NO_ENGAGERS,
        (times + _NO_TIMES)[:RECENT_ENGAGERS] if times else _NO_TIMES,
        pace or 0,
        *(has_image, has_video, is_repost, group is not None),
        labels.number_of(Label(type_, group or "")) if type_ else 0,
    )


def allocate() -> None:
    """Take the cache's memory now. Its first use could otherwise take a page's whole time limit."""
    _cache().clear()


def forget() -> None:
    _cache.cache_clear()


@cache
def _cache() -> RecordCache:
    return RecordCache(POST, bucket_bits=BUCKET_BITS)
