"""The gate: one SQL statement that makes the final decision on which posts a page shows."""

from collections.abc import Sequence

from core.db.sql import PreparedStatement, Statement, int_array
from core.ids import MAX_ID
from feeds.read.candidates import Candidates
from feeds.read.definition import feed_post_sql
from feeds.read.viewer import Viewer, ViewerGone
from posts.queries import ON_TIMELINE
from posts.visible_posts import VisiblePost

MAX_SCANNED = 10_000
"""A page ends early rather than look through more hidden posts than this."""
MAX_BATCH = 1_000


class Outdated(Exception):
    """The cached feed was built before a change to the graph, or before an import."""


class OwnPostMissing(Exception):
    """One of the viewer's own posts has not been delivered to the cached feed yet."""


_VIEWER_ROW = f"""(
    SELECT id, following_count, tokens_revoked_at, graph_version,
        (SELECT generation FROM feeds_site),
        EXISTS (
            SELECT FROM posts_post WHERE author_id = $viewer AND {ON_TIMELINE}
            AND id > $delivered AND id <> ALL($listed_above)
        ) AS own_post_missing
    FROM accounts_account WHERE id = $viewer AND handle = $handle AND erased_at IS NULL OFFSET 0
) viewer"""
_CHECKS = "tokens_revoked_at, generation, graph_version, own_post_missing"
_TYPES = {"viewer": "int", "handle": "text", "delivered": "bigint", "listed_above": "bigint[]"}


def _gate(*, for_poll: bool) -> Statement:
    return PreparedStatement(
        f"""
        SELECT {_CHECKS}, kept.* FROM {_VIEWER_ROW} LEFT JOIN LATERAL (
            SELECT visible.* FROM unnest($ids) WITH ORDINALITY AS candidate(id, place),
                {feed_post_sql("candidate.id", for_poll=for_poll)} visible
            ORDER BY place LIMIT $limit
        ) kept ON true
        """,
        **_TYPES,
        ids="bigint[]",
        limit="int",
    )


_GATES = {for_poll: _gate(for_poll=for_poll) for for_poll in (False, True)}
# Most polls have no candidates, and PostgreSQL takes longer to start the full gate than to run it.
_EMPTY_GATE = PreparedStatement(f"SELECT {_CHECKS}, NULL FROM {_VIEWER_ROW}", **_TYPES)


def batch_size(limit: int) -> int:
    """Return how many candidates to gate for a page. The gate stops early, so extras are free."""
    return limit + limit // 2 + 2


def next_batch_size(size: int) -> int:
    return min(size * 4, MAX_BATCH)


def admit(
    ids: Sequence[int],
    viewer: Viewer,
    gathered: Candidates | None,
    *,
    limit: int,
    for_poll: bool = False,
) -> list[VisiblePost]:
    """Return the first `limit` of the posts that belong in the viewer's feed, in the order given.

    Raises if the credential is no longer valid, or if `gathered` is out of date.
    """
    versions, delivered, listed_above = None, MAX_ID, []
    if gathered and gathered.versions:
        versions, delivered = gathered.versions, max(gathered.watermark, gathered.floor)
        listed_above = gathered.above(delivered)
    rows = (_GATES[for_poll] if ids else _EMPTY_GATE).rows(
        viewer=viewer.id,
        handle=viewer.credential.handle,
        delivered=delivered,
        listed_above=int_array(listed_above),
        ids=int_array(ids),
        limit=limit,
    )
    if not rows:
        raise ViewerGone
    revoked_at, generation, graph_version, own_post_missing = rows[0][:4]
    viewer.credential.check_not_revoked(revoked_at)
    if versions and versions != (generation, graph_version):
        raise Outdated
    if own_post_missing:
        raise OwnPostMissing
    return [VisiblePost(*row[4:]) for row in rows if row[4]]
