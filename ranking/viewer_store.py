"""A viewer's ties to the accounts that it follows, as one packed value in Redis."""

import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement, short_lock_timeout
from core.outages import Outage
from core.redis.store import Command, cache_store
from ranking import metrics
from ranking.signals import JUST_FOLLOWED, TIE, Habits, Records, growth, sql_seconds_of

LIFETIME_SECONDS = 3_600

# The graph version, the viewer's habits and the number of ties. Their authors and records follow.
_HEADER = struct.Struct("<qdddq")
_AUTHOR = np.dtype("<i4")
_STRANGER = np.iinfo(_AUTHOR).max
"""Ends the authors, with a blank record, so that every search lands on one."""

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
_HABITS = PreparedStatement(
    """
    SELECT given / $growth, given_at, delays / $growth
    FROM ranking_activity WHERE account_id = $viewer
    """,
    viewer="int",
    growth="float8",
)


@dataclass(slots=True)
class Ties:
    graph_version: int
    habits: Habits
    authors: NDArray[np.int32]
    records: Records

    def to(self, authors: NDArray[np.int32]) -> Records:
        """Return a `TIE` record for each author."""
        places = self.authors.searchsorted(authors)
        return self.records.take(np.where(self.authors.take(places) == authors, places, -1))


def command(viewer: int) -> Command:
    return b"GET", _key(viewer)


def read(viewer: int, *, graph_version: int, now: float) -> Ties:
    store = cache_store()
    with suppress(Outage):
        packed = store.call(*command(viewer))
        if packed and (ties := _unpack(packed)).graph_version == graph_version:
            metrics.VIEWER_STORE.hits.add()
            return ties
    metrics.VIEWER_STORE.misses.add()
    with short_lock_timeout():
        ties = _load(viewer, graph_version=graph_version, now=now)
    with suppress(Outage):
        store.call(b"SETEX", _key(viewer), LIFETIME_SECONDS, _pack(ties))
    return ties


def drop(viewers: Iterable[int]) -> None:
    """Have these viewers' ties read afresh. If Redis is down, their lifetime sees to that."""
    with suppress(Outage):
        cache_store().pipeline([(b"DEL", _key(v)) for v in viewers])


def _key(viewer: int) -> bytes:
    return b"affinity:%d" % viewer


def _load(viewer: int, *, graph_version: int, now: float) -> Ties:
    recently = now - JUST_FOLLOWED.total_seconds()
    rows = _LOAD.rows(viewer=viewer, growth=growth(now), recently=recently)
    [habits] = _HABITS.rows(viewer=viewer, growth=growth(now)) or [()]
    authors = np.array([*(row[0] for row in rows), _STRANGER], dtype=_AUTHOR)
    records = np.zeros(len(authors), dtype=TIE)
    records[:-1] = [row[1:] for row in rows]
    return Ties(graph_version, Habits(*habits), authors, records)


def _pack(ties: Ties) -> bytes:
    header = _HEADER.pack(ties.graph_version, *ties.habits, len(ties.authors))
    return header + ties.authors.tobytes() + ties.records.tobytes()


def _unpack(packed: bytes) -> Ties:
    graph_version, *habits, count = _HEADER.unpack_from(packed)
    authors = np.frombuffer(packed, _AUTHOR, count, _HEADER.size)
    records = np.frombuffer(packed, TIE, count, _HEADER.size + authors.nbytes)
    return Ties(graph_version, Habits(*habits), authors, records)
