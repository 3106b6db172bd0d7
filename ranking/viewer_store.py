"""A viewer's affinities with the accounts that it follows, as one packed value in Redis."""

import struct
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement, short_lock_timeout
from core.metrics import HitRate
from core.outages import Outage
from core.redis.store import Command, cache_store
from ranking.signals import AFFINITY, JUST_FOLLOWED, Records, ViewerActivity, growth, sql_seconds_of

LIFETIME_SECONDS = 3_600
HIT_RATE = HitRate("ranker_viewers")

# The graph version, the viewer's activity and the number of authors. Authors and records follow.
_HEADER = struct.Struct("<qdddq")
_AUTHOR = np.dtype("<i4")
_SENTINEL = np.iinfo(_AUTHOR).max
"""The last author, which has a blank record, so that every binary search returns a valid index."""

_LOAD = PreparedStatement(
    f"""
    SELECT followee_id, coalesce(given.given / $growth, 0), coalesce(given.given_at, 0),
        coalesce(received.given / $growth, 0), coalesce(received.given_at, 0),
        coalesce(given.hides / $growth, 0), {sql_seconds_of("since")} > $recently
    FROM social_follow
    LEFT JOIN LATERAL (
        SELECT * FROM ranking_affinity WHERE viewer_id = $viewer AND author_id = followee_id
        OFFSET 0
    ) given ON true
    LEFT JOIN LATERAL (
        SELECT * FROM ranking_affinity WHERE viewer_id = followee_id AND author_id = $viewer
        OFFSET 0
    ) received ON true
    WHERE follower_id = $viewer AND (
        {sql_seconds_of("since")} > $recently OR coalesce(given.given, received.given) IS NOT NULL
    )
    ORDER BY followee_id
    """,
    viewer="int",
    growth="float8",
    recently="float8",
)
_ACTIVITY = PreparedStatement(
    """
    SELECT given / $growth, given_at, delays / $growth
    FROM ranking_activity WHERE account_id = $viewer
    """,
    viewer="int",
    growth="float8",
)


def command(viewer: int) -> Command:
    return b"GET", _key(viewer)


def read(
    viewer: int, authors: NDArray[np.int32], *, graph_version: int, now: float
) -> tuple[Records, ViewerActivity]:
    """Return an `AFFINITY` record for each author, and the viewer's own activity."""
    packed = _cached_or_loaded(viewer, graph_version=graph_version, now=now)
    _, *activity, count = _HEADER.unpack_from(packed)
    known = np.frombuffer(packed, _AUTHOR, count, _HEADER.size)
    records = np.frombuffer(packed, AFFINITY, count, _HEADER.size + known.nbytes)
    indices = known.searchsorted(authors)
    affinities = records.take(np.where(known.take(indices) == authors, indices, -1))
    return affinities, ViewerActivity(*activity)


def _cached_or_loaded(viewer: int, *, graph_version: int, now: float) -> bytes:
    store = cache_store()
    with suppress(Outage):
        packed: bytes = store.call(*command(viewer))
        if packed and _HEADER.unpack_from(packed)[0] == graph_version:
            HIT_RATE.hits.add()
            return packed
    HIT_RATE.misses.add()
    with short_lock_timeout():
        packed = _load(viewer, graph_version=graph_version, now=now)
    with suppress(Outage):
        store.call(b"SETEX", _key(viewer), LIFETIME_SECONDS, packed)
    return packed


def drop(viewers: Iterable[int]) -> None:
    """Delete these viewers' cached values. If Redis is down, the values expire by themselves."""
    with suppress(Outage):
        cache_store().pipeline([(b"DEL", _key(v)) for v in viewers])


def _key(viewer: int) -> bytes:
    return b"affinity:%d" % viewer


def _load(viewer: int, *, graph_version: int, now: float) -> bytes:
    recently = now - JUST_FOLLOWED.total_seconds()
    rows = _LOAD.rows(viewer=viewer, growth=growth(now), recently=recently)
    [activity] = _ACTIVITY.rows(viewer=viewer, growth=growth(now)) or [()]
    authors = np.array([*(row[0] for row in rows), _SENTINEL], dtype=_AUTHOR)
    records = np.zeros(len(authors), dtype=AFFINITY)
    records[:-1] = [row[1:] for row in rows]
    header = _HEADER.pack(graph_version, *ViewerActivity(*activity), len(authors))
    return header + authors.tobytes() + records.tobytes()
