"""Reading feeds and timelines' lists from PostgreSQL, for rebuilds and when Redis cannot be used.

Each read is one statement, so its posts, versions and watermark come from the same snapshot.
"""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from core.db.sql import PreparedStatement, Statement, int_array
from core.ids import MAX_ID
from feeds.sources import FOLLOWED, IS_NOT_BEHIND_HEAD, UNMUTED_TIMELINES
from feeds.store.lists import ENTRY, CachedList, Entries
from posts.timelines import MARKED_AUTHOR, MAX_TIMELINES, ON_TIMELINE, newest_on
from posts.visibility import BLOCKED_OR_MUTED

MANY_FOLLOWS = 500
_MIN_COUNT = MAX_TIMELINES + 1
"""A post comes once for each of its timelines, and must not take up the whole result."""


class FeedFilter(Struct, array_like=True, frozen=True):
    types: tuple[str, ...] = ()
    aggregate_key: str | None = None
    """Lists the posts with this key one by one."""


NO_FILTER = FeedFilter()

_PACKED = "coalesce(string_agg(int8send(id) || int4send(author), '' ORDER BY id), '')"
_PULLED = f"(SELECT account_id FROM feeds_pulledauthor WHERE account_id IN {FOLLOWED})"
_IN_SOURCE = "IN (SELECT timeline FROM source)) IS TRUE"


def _from_site_scan(where: str) -> str:
    """If the viewer follows many accounts, the site's newest posts may hold enough.

    Scanning four posts for each follow costs less than one index lookup for each followee.
    """
    return f"""
        SELECT id, {MARKED_AUTHOR} AS author FROM (
            SELECT id, author_id, timelines, is_plain, type, aggregate_key FROM posts_post
            WHERE {ON_TIMELINE} AND id > $after AND id < $before ORDER BY id DESC
            LIMIT (SELECT CASE WHEN follows >= $many THEN 4 * follows ELSE 0 END FROM me)
        ) newest WHERE {where} AND CASE WHEN timelines IS NULL THEN (author_id {_IN_SOURCE}
            ELSE author_id = $viewer
                OR EXISTS (SELECT FROM unnest(timelines) t WHERE (t {_IN_SOURCE})
        END ORDER BY id DESC LIMIT $count
    """


def _from_each_timeline(where: str, *, in_group: str, by_owner: str) -> str:
    """Reading `$count` posts from each timeline would be far too many.

    So a small sample from each gives the oldest id needed, and the timelines with newer posts.
    """

    def newest(above: str, limit: str) -> str:
        in_range = f"id > {above} AND id < $before AND {where}"
        return newest_on(
            "timeline",
            where=in_range,
            limit=limit,
            is_own="timeline = $viewer",
            in_group=in_group,
            by_owner=by_owner,
        )

    return f"""
        WITH sample AS (
            SELECT id, source.* FROM source,
                LATERAL {newest("$after", "(SELECT 1 + 2 * $count / (follows + 1) FROM me)")} newest
            ORDER BY id DESC LIMIT $count
        ), bound AS (
            SELECT CASE WHEN count(*) = $count THEN min(id) - 1 ELSE $after END AS id FROM sample
        )
        SELECT id, author FROM (SELECT DISTINCT timeline, wanted FROM sample) active,
            LATERAL {newest("(SELECT id FROM bound)", "$count")} newest
        ORDER BY id DESC LIMIT $count
    """


def _feed(
    timelines: str,
    *,
    where: str = "true",
    each_type: bool = False,
    in_group: str = f"author_id NOT IN {BLOCKED_OR_MUTED}",
    pulled: str = "NULL",
    without_authors: bool = False,
) -> Statement:
    """With `each_type`, every one of `$types` has its own lookups, and they are merged."""
    where, by_owner = f"{where} AND {IS_NOT_BEHIND_HEAD}", "true"
    if without_authors:
        where, by_owner = f"{where} AND author_id <> ALL($authors)", "timeline <> ALL($authors)"
    of_any_type = f"{where} AND ($types IS NULL OR type = ANY($types))"
    if each_type:
        where += " AND type = wanted"
    wanted = "unnest($types)" if each_type else "NULL"
    from_each = _from_each_timeline(where, in_group=in_group, by_owner=by_owner)
    return PreparedStatement(
        f"""
        WITH me AS (
            SELECT following_count AS follows, graph_version
            FROM accounts_account WHERE id = $viewer
        ), source AS (SELECT timeline, {wanted} AS wanted FROM {timelines} listed(timeline))
        SELECT
            coalesce(
                (SELECT {_PACKED} FROM ({_from_site_scan(of_any_type)}) s HAVING count(*) = $count),
                (SELECT {_PACKED} FROM ({from_each}) s)
            ),
            commit_watermark, generation, (SELECT graph_version FROM me), {pulled}
        FROM feeds_site
        """,
        viewer="int",
        after="bigint",
        before="bigint",
        count="int",
        many="int",
        heads="bigint[]",
        types="text[]",
        key="text",
        authors="int[]",
    )


@cache
def _filtered(*, by_key: bool, by_type: bool, without_authors: bool) -> Statement:
    has_key = "aggregate_key = $key AND ($types IS NULL OR type = ANY($types))"
    return _feed(
        UNMUTED_TIMELINES,
        where=has_key if by_key else "true",
        each_type=by_type and not by_key,
        without_authors=without_authors,
    )


def _statement_for(only: FeedFilter, *, without_authors: bool = False) -> Statement:
    by_key, by_type = bool(only.aggregate_key), bool(only.types)
    return _filtered(by_key=by_key, by_type=by_type, without_authors=without_authors)


# A cached list holds muted accounts' posts too, so that the end of a mute needs no rebuild.
_TO_CACHE = _feed(
    f"({FOLLOWED} EXCEPT {_PULLED} UNION ALL SELECT $viewer)",
    in_group="true",
    pulled=f"""ARRAY(
        SELECT (account_id, (SELECT graph_version FROM accounts_account WHERE id = account_id))
        FROM {_PULLED} pulled
    )""",
)
_TO_CACHE_WITHOUT_AUTHORS = _feed(
    f"({FOLLOWED} UNION ALL SELECT $viewer)", in_group="true", without_authors=True
)
_TIMELINES = PreparedStatement(
    f"""
    SELECT (
        SELECT {_PACKED} FROM (
            SELECT * FROM {newest_on("timeline", where="true", limit="$count")} newest
            ORDER BY id DESC LIMIT $count
        ) s
    ), commit_watermark, generation,
    (SELECT graph_version FROM accounts_account WHERE id = timeline)
    FROM feeds_site, unnest($timelines) WITH ORDINALITY AS wanted(timeline, place) ORDER BY place
    """,
    timelines="int[]",
    count="int",
)


def feed(
    viewer: int, *, count: int, after: int, before: int, only: FeedFilter, heads: Collection[int]
) -> CachedList:
    """Return the newest posts in an id range that may belong in the viewer's feed."""
    return _read(_statement_for(only), viewer, max(count, _MIN_COUNT), after, before, only, heads)


def feed_without(
    authors: Sequence[int],
    viewer: int,
    *,
    count: int,
    before: int,
    only: FeedFilter,
    heads: Collection[int],
    to_cache: bool,
) -> CachedList:
    """Return what `feed` would if these authors had posted nothing."""
    statement = (
        _TO_CACHE_WITHOUT_AUTHORS if to_cache else _statement_for(only, without_authors=True)
    )
    return _read(statement, viewer, max(count, _MIN_COUNT), 0, before, only, heads, authors)


def feed_to_cache(viewer: int, *, count: int, heads: Collection[int]) -> CachedList:
    """Return the viewer's feed without pulled timelines, or the posts that `heads` stand for."""
    return _read(_TO_CACHE, viewer, count, 0, MAX_ID, NO_FILTER, heads)


def _read(
    statement: Statement,
    viewer: int,
    count: int,
    after: int,
    before: int,
    only: FeedFilter,
    heads: Collection[int],
    authors: Sequence[int] = (),
) -> CachedList:
    [(packed, watermark, generation, graph_version, pulled)] = statement.rows(
        viewer=viewer,
        after=after,
        before=before,
        count=count + 1,
        many=MANY_FOLLOWS,
        heads=int_array(list(heads)),
        types=list(only.types) or None,
        key=only.aggregate_key,
        authors=int_array(authors),
    )
    entries, floor = _entries_and_floor(packed, count=count, after=after)
    return CachedList(
        entries, floor, watermark, generation, graph_version, dict(pulled or ()), list(heads)
    )


def author_lists(timelines: Sequence[int], *, count: int) -> list[CachedList]:
    rows = _TIMELINES.rows(timelines=int_array(timelines), count=count + 1)
    return [
        CachedList(*_entries_and_floor(packed, count=count, after=0), *metadata)
        for packed, *metadata in rows
    ]


def _entries_and_floor(packed: bytes, *, count: int, after: int) -> tuple[Entries, int]:
    """Split up to `count + 1` entries, oldest first. If there is an extra one, it is the floor."""
    entries = np.frombuffer(packed, ENTRY)
    return (entries[1:], int(entries["id"][0])) if len(entries) > count else (entries, after)
