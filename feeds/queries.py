"""Reading feeds and authors' lists from PostgreSQL, for rebuilds and when Redis cannot be used.

Each read is one statement, so its posts, versions and watermark come from the same snapshot.
"""

from collections.abc import Sequence

import numpy as np

from core.db.sql import PreparedStatement, int_array
from core.ids import MAX_ID
from feeds.store.lists import ENTRY, CachedList, Entries
from posts.queries import ON_TIMELINE

_PACKED = "coalesce(string_agg(int8send(id) || int4send(author), '' ORDER BY id), '')"


def _newest_by(author: str, *, above: str, limit: str) -> str:
    return f"""LATERAL (
        SELECT id FROM posts_post
        WHERE author_id = {author} AND {ON_TIMELINE} AND id > {above} AND id < $before
        ORDER BY id DESC LIMIT {limit}
    )"""


MANY_FOLLOWS = 500

# If the viewer follows many accounts, first scan the site's newest posts, which may hold enough.
# Scanning four posts for each follow costs less than one index lookup for each followee.
_FROM_SITE_SCAN = f"""
    SELECT id, author FROM (
        SELECT id, author_id AS author FROM posts_post
        WHERE {ON_TIMELINE} AND id > $after AND id < $before ORDER BY id DESC
        LIMIT (SELECT CASE WHEN follows >= $many THEN 4 * follows ELSE 0 END FROM me)
    ) newest WHERE (author IN (SELECT author FROM source)) IS TRUE ORDER BY id DESC LIMIT $count
"""
# Otherwise look up each followee. Reading `$count` posts from each would be far too many, so a
# small sample from each first gives the oldest id needed, and the authors who have newer posts.
_SAMPLE = "(SELECT 1 + 2 * $count / (follows + 1) FROM me)"
_FROM_EACH_FOLLOWEE = f"""
    WITH sample AS (
        SELECT id, author FROM source, {_newest_by("author", above="$after", limit=_SAMPLE)} newest
        ORDER BY id DESC LIMIT $count
    ), bound AS (
        SELECT CASE WHEN count(*) = $count THEN min(id) - 1 ELSE $after END AS id FROM sample
    )
    SELECT id, author FROM (SELECT DISTINCT author FROM sample) active,
        {_newest_by("author", above="(SELECT id FROM bound)", limit="$count")} newest
    ORDER BY id DESC LIMIT $count
"""
_FEED = PreparedStatement(
    f"""
    WITH me AS (
        SELECT following_count AS follows, graph_version FROM accounts_account WHERE id = $viewer
    ), followed AS (
        SELECT followee_id AS author FROM social_follow WHERE follower_id = $viewer
    ), pulled AS (
        SELECT account_id AS author FROM feeds_pulledauthor
        WHERE $skip_pulled AND account_id IN (SELECT author FROM followed)
    ), source AS (
        SELECT author FROM followed WHERE author NOT IN (SELECT author FROM pulled)
        UNION ALL SELECT $viewer
    )
    SELECT
        coalesce(
            (SELECT {_PACKED} FROM ({_FROM_SITE_SCAN}) chosen HAVING count(*) = $count),
            (SELECT {_PACKED} FROM ({_FROM_EACH_FOLLOWEE}) chosen)
        ),
        commit_watermark, generation,
        (SELECT graph_version FROM me),
        ARRAY(SELECT author FROM pulled)
    FROM feeds_site
    """,
    viewer="int",
    after="bigint",
    before="bigint",
    count="int",
    skip_pulled="bool",
    many="int",
)
_AUTHORS = PreparedStatement(
    f"""
    SELECT
        (SELECT {_PACKED} FROM {_newest_by("author", above="0", limit="$count")} newest),
        commit_watermark, generation
    FROM feeds_site, unnest($authors) WITH ORDINALITY AS wanted(author, place) ORDER BY place
    """,
    authors="int[]",
    before="bigint",
    count="int",
)


def feed(
    viewer: int, *, count: int, after: int = 0, before: int = MAX_ID, skip_pulled: bool = False
) -> CachedList:
    """Return the newest posts in an id range by the viewer and their followees, visible or not."""
    [(packed, *metadata)] = _FEED.rows(
        viewer=viewer,
        after=after,
        before=before,
        count=count + 1,
        skip_pulled=skip_pulled,
        many=MANY_FOLLOWS,
    )
    return CachedList(*_entries_and_floor(packed, count=count, after=after), *metadata)


def author_lists(authors: Sequence[int], *, count: int) -> list[CachedList]:
    rows = _AUTHORS.rows(authors=int_array(authors), before=MAX_ID, count=count + 1)
    return [
        CachedList(*_entries_and_floor(packed, count=count, after=0), *metadata)
        for packed, *metadata in rows
    ]


def _entries_and_floor(packed: bytes, *, count: int, after: int) -> tuple[Entries, int]:
    """Split up to `count + 1` entries, oldest first. If there is an extra one, it is the floor."""
    entries = np.frombuffer(packed, ENTRY)
    return (entries[1:], int(entries["id"][0])) if len(entries) > count else (entries, after)
