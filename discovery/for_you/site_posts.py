"""The candidates that come from the whole site."""

from contextlib import suppress

import numpy as np

from core.db.sql import PreparedStatement, Row, int_array
from core.outages import Outage
from core.redis.cache import cache_store
from core.redis.store import Command
from discovery.for_you.rules import IS_ORIGINAL
from discovery.for_you.shown import sql_hash
from discovery.rules import IS_DISCOVERABLE, IS_FINDABLE_ACCOUNT, is_public, may_find
from discovery.trends.rules import window_start
from feeds.store.lists import ENTRY, Entries
from ranking.for_you import FROM_POPULAR

CACHE_SECONDS = 10
SCANNED = 2_000
"""How many of the site's posts one statement looks through."""
NEWEST_OF_EACH = 3
SPARES_OF_EACH = 7
"""An author's next posts. They are candidates if a viewer has too few of the newest left."""
NEWEST_KEPT = 300
MIN_LIKES = 2
"""One like may be the author's own."""
WINDOW = 100
EACH_IN_SWEEP = (5, 15, 45, SCANNED)
"""The site is read from the newest post once for each limit on an author's posts in a window."""

_KEY = b"for-you"
COMMAND: Command = (b"GET", _KEY)

_IS_FOR_ALL = is_public("listed.id", IS_DISCOVERABLE)
_SHARED = PreparedStatement(
    f"""
    WITH recent AS (
        SELECT id, author_id FROM (
            SELECT id, author_id, reply_to_id, repost_of_id, deleted_at FROM posts_post
            ORDER BY id DESC LIMIT {SCANNED}
        ) scanned WHERE {IS_ORIGINAL}
    ), popular AS (
        SELECT post_id AS id, score, 0 AS likes FROM discovery_trendingpost WHERE counted > $start
        UNION ALL SELECT post_id, 0, sum(likes) FROM posts_counter
        WHERE post_id >= (SELECT min(id) FROM recent) AND post_id IN (SELECT id FROM recent)
        GROUP BY post_id HAVING sum(likes) >= {MIN_LIKES}
    )
    (
        SELECT true, id, (SELECT author_id FROM posts_post WHERE id = listed.id) FROM (
            SELECT id FROM popular GROUP BY id
            ORDER BY max(score) DESC, max(likes) DESC, id DESC OFFSET 0
        ) listed WHERE {_IS_FOR_ALL} LIMIT {FROM_POPULAR}
    ) UNION ALL (
        SELECT false, id, author_id FROM (
            SELECT * FROM (
                SELECT *, row_number() OVER (PARTITION BY author_id ORDER BY id DESC) AS place,
                    count(*) OVER (PARTITION BY author_id) > {SCANNED // 2} AS floods
                FROM recent
            ) numbered
            WHERE place <= {NEWEST_OF_EACH} + CASE WHEN floods THEN 0 ELSE {SPARES_OF_EACH} END
            ORDER BY greatest(place, {NEWEST_OF_EACH}), id DESC OFFSET 0
        ) listed WHERE {_IS_FOR_ALL} LIMIT {NEWEST_KEPT}
    )
    """,
    start="bigint",
)

_MAY_FILL = f"""(
    {IS_ORIGINAL} AND (author_id <> $viewer OR $own)
    AND {sql_hash("id")} NOT IN (SELECT unnest($skipped))
)"""
_TYPES = {
    "viewer": "int",
    "before": "bigint",
    "own": "bool",
    "scanned": "int",
    "each": "int",
    "skipped": "bigint[]",
}
# The last row scanned is returned even if it is not wanted, because the next scan starts there.
_BY_TIME = PreparedStatement(
    f"""
    SELECT id, author_id, wanted, is_last FROM (
        SELECT id, author_id, is_last, may_fill AND row_number() OVER (
            PARTITION BY author_id, may_fill ORDER BY id DESC ROWS UNBOUNDED PRECEDING
        ) <= $each AS has_room
        FROM (
            SELECT id, author_id, {_MAY_FILL} AS may_fill,
                row_number() OVER (ORDER BY id DESC ROWS UNBOUNDED PRECEDING) = $scanned AS is_last
            FROM posts_post WHERE id < $before ORDER BY id DESC LIMIT $scanned
        ) scanned ORDER BY id DESC OFFSET 0
    ) listed, LATERAL (SELECT has_room AND {may_find("listed.id")} OFFSET 0) test(wanted)
    WHERE wanted OR is_last ORDER BY id DESC LIMIT {WINDOW}
    """,
    **_TYPES,
)
_BY_ACCOUNT = PreparedStatement(
    f"""
    SELECT id, author_id FROM (
        SELECT theirs.* FROM (
            SELECT id FROM accounts_account a
            WHERE discoverable AND NOT private AND {IS_FINDABLE_ACCOUNT} OFFSET 0
        ) author, LATERAL (
            SELECT id, author_id FROM posts_post listed
            WHERE author_id = author.id AND id < $before AND {_MAY_FILL}
                AND {may_find("listed.id")}
            ORDER BY id DESC LIMIT least($each, {WINDOW})
        ) theirs LIMIT $scanned
    ) found ORDER BY id DESC LIMIT {WINDOW}
    """,
    **_TYPES,
)


def popular_and_newest() -> tuple[Entries, Entries]:
    """Return public posts that are the same for every viewer, the best or newest first."""
    packed = None
    with suppress(Outage):
        packed = cache_store().call(*COMMAND)
    if packed is None:
        rows = _SHARED.rows(start=window_start())
        rows.sort(key=lambda row: not row[0])
        packed = bytes([sum(row[0] for row in rows)]) + _entries([r[1:] for r in rows]).tobytes()
        with suppress(Outage):
            cache_store().call(b"SETEX", _KEY, CACHE_SECONDS, packed)
    entries = np.frombuffer(packed, ENTRY, offset=1)
    return entries[: packed[0]], entries[packed[0] :]


def older(
    viewer: int, *, before: int, own: bool, each: int, skipped: list[int]
) -> tuple[Entries, int]:
    """Return the site's next posts for a viewer, and the `before` of the rest, or 0 at the end.

    It passes over the posts with `skipped` hashes, and all but the first `each` of an author's.
    """
    values = {
        "viewer": viewer,
        "before": before,
        "own": own,
        "scanned": SCANNED,
        "each": each,
        "skipped": int_array(skipped),
    }
    rows = _BY_TIME.rows(**values)
    wanted = [row[:2] for row in rows if row[2]]
    if wanted or not rows:
        has_more = len(rows) == WINDOW or any(row[3] for row in rows)
        return _entries(wanted), rows[-1][0] if has_more else 0
    # Few posts are public, so it is quicker to start from the accounts that can have any.
    wanted = _BY_ACCOUNT.rows(**values)
    return _entries(wanted), wanted[-1][0] if len(wanted) == WINDOW else 0


def _entries(rows: list[Row]) -> Entries:
    return np.array(rows, ENTRY)
