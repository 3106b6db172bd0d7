"""What a viewer's similar accounts have engaged with lately, kept in Redis for a short time."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accounts.queries import is_active
from core.db.sql import PreparedStatement, exists, int_array
from core.outages import Outage
from core.redis.cache import cache_store
from core.redis.store import Command
from posts.visibility import BLOCKED_OR_MUTED
from ranking import similar_accounts, time_limit
from ranking.engagements import sql_latest_by
from ranking.for_you import ENGAGEMENTS_EACH, SIMILAR_ACCOUNTS, Interest
from ranking.signals import seconds_of

LIFETIME_SECONDS = 30
OWN_ENGAGEMENTS = 500
"""So many of the posts that the viewer last engaged with are left out."""


class Found(NamedTuple):
    interest: Interest
    authors: NDArray[np.int32]
    sources: NDArray[np.int32]
    """The similar accounts whose engagements it was made from."""


def may_be_source(account: str) -> str:
    """Return SQL for whether an account's engagements may bring up posts for the viewer."""
    active = exists(f"accounts_account s WHERE s.id = {account} AND {is_active('s')}")
    return f"({account} NOT IN {BLOCKED_OR_MUTED} AND {active})"


# A cached value has the number of sources in one byte, the sources, and then the entries.
_SOURCE = np.dtype("<i4")
_ENTRY = np.dtype([("post", "<i8"), ("author", "<i4"), ("score", "<f4")])
_ENGAGEMENTS = PreparedStatement(
    f"""
    SELECT place - 1, post, author_id, at
    FROM (
        SELECT * FROM unnest($accounts) WITH ORDINALITY listed(account, place)
        WHERE {may_be_source("listed.account")} OFFSET 0
    ) allowed,
    LATERAL {sql_latest_by("account", limit=ENGAGEMENTS_EACH)} latest,
    LATERAL (SELECT author_id FROM posts_post WHERE id = post AND deleted_at IS NULL OFFSET 0) p
    WHERE author_id NOT IN (account, $viewer)
    """,
    accounts="int[]",
    viewer="int",
)
_OWN = PreparedStatement(
    f"SELECT post FROM {sql_latest_by('$viewer', limit=OWN_ENGAGEMENTS)} latest", viewer="int"
)


def command(viewer: int) -> Command:
    return b"GET", key(viewer)


def key(viewer: int) -> bytes:
    return b"interests:%d" % viewer


def read(viewer: int, *, now: float) -> Found:
    """The caller must check that the viewer may see each post, and `may_be_source` each source."""
    packed = None
    with suppress(Outage):
        packed = cache_store().call(*command(viewer))
    if packed is None:
        with time_limit.loading():
            packed = _load(viewer, now)
        with suppress(Outage):
            cache_store().call(b"SETEX", key(viewer), LIFETIME_SECONDS, packed)
    sources = np.frombuffer(packed, _SOURCE, packed[0], offset=1)
    entries = np.frombuffer(packed, _ENTRY, offset=1 + sources.nbytes)
    return Found(Interest(entries["post"], entries["score"]), entries["author"], sources)


def _load(viewer: int, now: float) -> bytes:
    similar = similar_accounts.read(viewer).closest(SIMILAR_ACCOUNTS)
    if not len(similar.accounts):
        return bytes(1)
    rows = _ENGAGEMENTS.rows(accounts=int_array(similar.accounts.tolist()), viewer=viewer)
    places, posts, authors, times = np.array(rows, np.int64).reshape(-1, 4).T
    interest = Interest.of(
        posts,
        cosines=similar.cosines[places],
        seconds_ago=now - seconds_of(times),
        acted_on=np.array(_OWN.rows(viewer=viewer), np.int64).ravel(),
    )
    entries = np.empty(len(interest.posts), _ENTRY)
    entries["post"], entries["score"] = interest
    by_post = posts.argsort()
    entries["author"] = authors[by_post[posts.searchsorted(interest.posts, sorter=by_post)]]
    sources = similar.accounts[np.unique(places)].astype(_SOURCE)
    return bytes([len(sources)]) + sources.tobytes() + entries.tobytes()
