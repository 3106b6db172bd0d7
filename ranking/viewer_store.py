"""A viewer's affinities, activity and similar accounts, as one packed value in Redis."""

import struct
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from core.db.sql import PreparedStatement
from core.metrics import HitRate
from core.outages import Outage
from core.redis.cache import cache_store
from core.redis.store import Command
from ranking import interest_store, similar_accounts, time_limit
from ranking.engagements import sql_latest_by
from ranking.signals import (
    AFFINITY,
    JUST_FOLLOWED,
    Records,
    ViewerActivity,
    growth,
    sql_growth_at,
    sql_seconds_of,
)
from ranking.similarity import Similar

LIFETIME_SECONDS = 3_600
MAX_AUTHORS = 1_000
"""Beyond its follows, a viewer has affinities with so many of the authors it engages with most."""
MAX_HIDES = 500
HIT_RATE = HitRate("ranker_viewers")

# The graph version, the viewer's activity, and the numbers of authors and of similar accounts.
# The authors, their records, the similar accounts and their cosines follow.
_HEADER = struct.Struct("<qddddii")
_AUTHOR = np.dtype("<i4")
_SENTINEL = np.iinfo(_AUTHOR).max
"""The last author, which has a blank record, so that every binary search returns a valid index."""

_LOAD = PreparedStatement(
    f"""
    SELECT author, coalesce(given.given / $growth, 0), coalesce(given.given_at, 0),
        coalesce(received.given / $growth, 0), coalesce(received.given_at, 0),
        hides / $growth, just_followed
    FROM (
        SELECT author, sum(hides) AS hides, bool_or(just_followed) AS just_followed FROM (
            SELECT followee_id, 0, {sql_seconds_of("since")} > $recently
            FROM social_follow WHERE follower_id = $viewer
            UNION ALL (
                SELECT author_id, 0, false FROM ranking_affinity WHERE viewer_id = $viewer
                ORDER BY given DESC LIMIT {MAX_AUTHORS}
            ) UNION ALL (
                SELECT author_id, {sql_growth_at("since")}, false FROM posts_hide, LATERAL (
                    SELECT author_id FROM posts_post WHERE id = post_id OFFSET 0
                ) hidden
                WHERE account_id = $viewer AND author_id <> $viewer
                ORDER BY post_id DESC LIMIT {MAX_HIDES}
            )
        ) known(author, hides, just_followed) GROUP BY author
    ) authors
    LEFT JOIN LATERAL (
        SELECT * FROM ranking_affinity WHERE viewer_id = $viewer AND author_id = author OFFSET 0
    ) given ON true
    LEFT JOIN LATERAL (
        SELECT * FROM ranking_affinity WHERE viewer_id = author AND author_id = $viewer OFFSET 0
    ) received ON true
    WHERE just_followed OR hides > 0 OR coalesce(given.given, received.given) IS NOT NULL
    ORDER BY author
    """,
    viewer="int",
    growth="float8",
    recently="float8",
)
_ACTIVITY = PreparedStatement(
    f"""
    SELECT coalesce(given / $growth, 0), coalesce(given_at, 0), coalesce(delays / $growth, 0),
        coalesce({sql_seconds_of("at")}, 0)
    FROM (SELECT max(at) AS at FROM {sql_latest_by("$viewer", limit=1)} latest) last_act
    LEFT JOIN ranking_activity ON account_id = $viewer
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
    _, given, given_at, delays, visited_at, count, alike = _HEADER.unpack_from(packed)
    known = np.frombuffer(packed, _AUTHOR, count, _HEADER.size)
    records = np.frombuffer(packed, AFFINITY, count, _HEADER.size + known.nbytes)
    rest = np.frombuffer(packed, _AUTHOR, offset=_HEADER.size + known.nbytes + records.nbytes)
    similar = Similar(rest[:alike], rest[alike:].view(np.float32))
    indices = known.searchsorted(authors)
    affinities = records.take(np.where(known.take(indices) == authors, indices, -1))
    return affinities, ViewerActivity(given, given_at, delays, visited_at, similar)


def _cached_or_loaded(viewer: int, *, graph_version: int, now: float) -> bytes:
    store = cache_store()
    with suppress(Outage):
        packed: bytes = store.call(*command(viewer))
        if packed and _HEADER.unpack_from(packed)[0] == graph_version:
            HIT_RATE.hits.add()
            return packed
    HIT_RATE.misses.add()
    with time_limit.loading():
        packed = _load(viewer, graph_version=graph_version, now=now)
    with suppress(Outage):
        store.call(b"SETEX", _key(viewer), LIFETIME_SECONDS, packed)
    return packed


def drop(viewers: Iterable[int]) -> None:
    """Delete these viewers' cached values. If Redis is down, the values expire by themselves."""
    with suppress(Outage):
        keys = (key for viewer in viewers for key in (_key(viewer), interest_store.key(viewer)))
        cache_store().pipeline([(b"DEL", key) for key in keys])


def _key(viewer: int) -> bytes:
    return b"viewer:%d" % viewer


def _load(viewer: int, *, graph_version: int, now: float) -> bytes:
    recently = now - JUST_FOLLOWED.total_seconds()
    rows = _LOAD.rows(viewer=viewer, growth=growth(now), recently=recently)
    [activity] = _ACTIVITY.rows(viewer=viewer, growth=growth(now))
    similar = similar_accounts.read(viewer)
    authors = np.array([*(row[0] for row in rows), _SENTINEL], dtype=_AUTHOR)
    records = np.zeros(len(authors), dtype=AFFINITY)
    records[:-1] = [row[1:] for row in rows]
    header = _HEADER.pack(graph_version, *activity, len(authors), len(similar.accounts))
    return header + b"".join(array.tobytes() for array in (authors, records, *similar))
