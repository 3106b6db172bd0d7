"""The gate: one SQL statement that makes the final decision on which posts a page shows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.db.sharing import SharedStatement
from core.db.sql import Row, int_array
from core.ids import MAX_ID
from feeds.read import aggregates
from feeds.read.candidates import Candidates
from feeds.read.definition import feed_post_sql
from feeds.read.viewer import Viewer, ViewerGone
from posts.timelines import ON_TIMELINE
from posts.visible_posts import VisiblePost

MAX_SCANNED = 10_000
"""A page ends early rather than look through more hidden posts than this."""
MAX_BATCH = 1_000
MAX_SHARED = 200
"""A larger batch does not share a statement with other pages."""
MIN_CROWD = 8
"""If this many of a batch are in one aggregate, later batches skip its posts."""
MIN_REJECTED = 24
"""If this many of a cached list's batch are rejected, and most of it, the list is given up."""


class Outdated(Exception):
    """The cached feed was built before a change to the graph, to history, or to an aggregate."""


class PostMissing(Exception):
    """The cached feed lacks a post of the viewer's, or a head that stands for posts that it has."""


class MostlyRejected(Exception):
    """The cached feed is full of posts that a query can skip faster than the gate can."""

    def __init__(self, *, crowding: Sequence[int]) -> None:
        self.crowding = crowding


_VIEWER_ROW = f"""(
    SELECT id, following_count, tokens_revoked_at, graph_version,
        (SELECT generation FROM feeds_site),
        EXISTS (
            SELECT FROM posts_post WHERE author_id = $viewer AND {ON_TIMELINE}
            AND id > $delivered AND id <> ALL($listed_above) ORDER BY id OFFSET 0
        ) AS own_post_missing
    FROM accounts_account WHERE id = $viewer AND handle = $handle AND erased_at IS NULL OFFSET 0
) viewer"""
_VERSIONS = "tokens_revoked_at, generation, graph_version"
_CHECKS = f"{_VERSIONS}, own_post_missing"
_TYPES = {"viewer": "int", "handle": "text", "delivered": "bigint", "listed_above": "bigint[]"}
_BATCH_TYPES = {**_TYPES, "ids": "bigint[]", "limit": "int"}


def _kept(post_sql: str) -> str:
    return f"""LEFT JOIN LATERAL (
        SELECT visible.* FROM unnest($ids) WITH ORDINALITY AS candidate(id, place),
            {post_sql} visible
        ORDER BY place LIMIT $limit
    ) kept ON true"""


def _gate(*, for_poll: bool, plain: bool) -> SharedStatement:
    kept = _kept(feed_post_sql("candidate.id", for_poll=for_poll, plain=plain))
    if plain:
        return SharedStatement(
            f"SELECT {_CHECKS}, true, NULL, NULL, kept.* FROM {_VIEWER_ROW} {kept}", **_BATCH_TYPES
        )
    return SharedStatement(
        f"""
        SELECT {_CHECKS}, page.* FROM {_VIEWER_ROW}, LATERAL (
            WITH {aggregates.AGGREGATES}
            SELECT summary.*, kept.* FROM (
                SELECT $heads <@ coalesce(array_agg(head), '{{}}') AS heads_hold,
                    array_agg(head) FILTER (WHERE offered >= $crowd) AS crowding,
                    array_agg(head) FILTER (WHERE offered > 0 AND head <> ALL($marked)) AS elsewhere
                FROM aggregates WHERE head IS NOT NULL
            ) summary {kept}
        ) page
        """,
        **_BATCH_TYPES,
        **aggregates.PARAMETER_TYPES,
        crowd="int",
    )


_GATES = {
    (for_poll, plain): _gate(for_poll=for_poll, plain=plain)
    for for_poll in (False, True)
    for plain in (False, True)
}
# Most polls have no candidates, and PostgreSQL takes longer to start the full gate than to run it.
_EMPTY_GATE = SharedStatement(
    f"SELECT {_CHECKS}, true, NULL, NULL, NULL FROM {_VIEWER_ROW}", **_TYPES
)


def batch_size(limit: int) -> int:
    """Return how many candidates to gate for a page. The gate stops early, so extras are free."""
    return limit + limit // 2 + 2


def next_batch_size(size: int) -> int:
    return min(size * 4, MAX_BATCH)


def admit(
    ids: NDArray[np.int64],
    marked_authors: NDArray[np.int32],
    viewer: Viewer,
    gathered: Candidates | None,
    *,
    limit: int,
    for_poll: bool = False,
) -> list[VisiblePost]:
    """Return the first `limit` of the posts that belong in the viewer's feed, in the order given.

    Raises if the credential is no longer valid, or if `gathered` should be gathered again.
    """
    versions, delivered, listed_above = None, MAX_ID, []
    heads: Sequence[int] = ()
    if gathered and gathered.versions:
        versions, delivered = gathered.versions, max(gathered.watermark, gathered.floor)
        listed_above, heads = gathered.above(delivered), gathered.heads
    marked = ids[marked_authors < 0].tolist()
    is_plain = not (marked or heads)
    rows = _run(
        _GATES[for_poll, is_plain] if len(ids) or heads else _EMPTY_GATE,
        ids,
        viewer,
        versions,
        delivered=delivered,
        listed_above=int_array(listed_above),
        limit=limit,
        marked=int_array(() if viewer.only.aggregate_key else marked),
        heads=int_array(heads),
        types=viewer.only.types or None,
        crowd=MIN_CROWD,
    )
    own_post_missing, heads_hold, crowding, elsewhere = rows[0][3:7]
    if not heads_hold:
        raise Outdated
    if own_post_missing or (elsewhere and not for_poll and gathered and gathered.lacks(elsewhere)):
        raise PostMissing
    viewer.heads.update(heads, crowding or ())
    kept = [VisiblePost(*row[7:]) for row in rows if row[7]]
    if gathered and versions and len(kept) < limit and _is_wasted(marked_authors, kept, gathered):
        raise MostlyRejected(crowding=crowding or ())
    return kept


class Gate:
    """The gate of a feed that draws on the home feed's lists, with its own test of what belongs.

    `post_sql` is a lateral subquery that gives a row for `candidate.id` if that post belongs.
    `types` are those of its own parameters.
    """

    def __init__(self, post_sql: str, **types: str) -> None:
        self._statement = SharedStatement(
            f"SELECT {_VERSIONS}, kept.* FROM {_VIEWER_ROW} {_kept(post_sql)}",
            **_BATCH_TYPES,
            **types,
        )

    def admit(
        self,
        ids: NDArray[np.int64],
        viewer: Viewer,
        gathered: Candidates | None,
        *,
        limit: int,
        **values: str,
    ) -> list[Row]:
        """Return the first `limit` rows. It raises as the home feed's `admit` does."""
        rows = _run(
            self._statement,
            ids,
            viewer,
            gathered.versions if gathered else None,
            delivered=MAX_ID,
            listed_above=(),
            limit=limit,
            **values,
        )
        return [row[3:] for row in rows if row[3]]


def _run(
    gate: SharedStatement,
    ids: NDArray[np.int64],
    viewer: Viewer,
    versions: tuple[int, int] | None,
    **values: object,
) -> list[Row]:
    """Return a gate's rows, once they show that the viewer and the list's versions are valid."""
    values.update(viewer=viewer.id, handle=viewer.credential.handle, ids=int_array(ids.tolist()))
    rows = gate.rows(values, is_quick=len(ids) <= MAX_SHARED)
    if not rows:
        raise ViewerGone
    revoked_at, generation, graph_version = rows[0][:3]
    viewer.credential.check_not_revoked(revoked_at)
    if versions and versions != (generation, graph_version):
        raise Outdated
    return rows


def _is_wasted(offered: NDArray[np.int32], kept: list[VisiblePost], gathered: Candidates) -> bool:
    """Return whether most of a batch was rejected, or all of it that the list's crowd wrote."""
    if len(offered) - len(kept) >= max(MIN_REJECTED, 3 * len(kept)):
        return True
    crowd = set(gathered.crowd)
    by_crowd = sum(abs(author) in crowd for author in offered.tolist())
    return by_crowd >= MIN_CROWD and crowd.isdisjoint(post.author for post in kept)
