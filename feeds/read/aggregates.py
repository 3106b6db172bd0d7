"""SQL that finds an aggregate's posts in a viewer's feed. The oldest is its head, and is shown."""

from feeds.read.definition import belongs_by_itself
from feeds.sources import DAY, UNMUTED_TIMELINES, day_of
from posts.items import MAX_AGGREGATED
from posts.timelines import ON_TIMELINE, newest_on
from posts.visibility import author_row, post_row

_IN_AGGREGATE = f"aggregate_key = wanted.key AND id >= wanted.day AND id < wanted.day + {DAY}"
_ON_SITE = f"SELECT id FROM posts_post WHERE {_IN_AGGREGATE} AND {ON_TIMELINE} ORDER BY id"
_SCANNED = f"{MAX_AGGREGATED} + viewer.following_count / 2"
_OF_TIMELINE = newest_on(
    "timeline", where=f"{_IN_AGGREGATE} AND id >= rest.id", limit="ALL", is_own="timeline = $viewer"
)
# Most keys have few posts on the whole site. After as many as would cost the same as a lookup in
# each of the viewer's timelines, the search goes on in those.
_OLDEST_FIRST = f"""(
    ({_ON_SITE} LIMIT {_SCANNED})
    UNION ALL (
        SELECT DISTINCT further.id FROM ({_ON_SITE} OFFSET {_SCANNED} LIMIT 1) rest, LATERAL (
            SELECT id FROM {UNMUTED_TIMELINES} source, LATERAL {_OF_TIMELINE} found OFFSET 0
        ) further ORDER BY 1
    )
)"""

AGGREGATES = f"""aggregates AS MATERIALIZED (
    SELECT offered, members.* FROM (
        SELECT aggregate_key AS key, {day_of("id")} AS day,
            count(*) FILTER (WHERE place > cardinality($heads)) AS offered
        FROM unnest($heads || $marked) WITH ORDINALITY AS named(post, place),
            LATERAL {post_row("post")} post
        WHERE aggregate_key IS NOT NULL GROUP BY 1, 2
    ) wanted, LATERAL (
        SELECT min(id) AS head, array_agg(author) AS authors, array_agg(version) AS versions FROM (
            SELECT m.id, ma.id AS author, ma.version FROM {_OLDEST_FIRST} member,
                LATERAL {post_row("member.id")} m, LATERAL {author_row("m")} ma
            WHERE ($types IS NULL OR m.type = ANY($types)) AND {belongs_by_itself("m", "ma")}
            LIMIT CASE WHEN offered > 0 THEN {MAX_AGGREGATED} ELSE 1 END
        ) kept
    ) members
)"""
"""The aggregates of the candidates `$marked`, and of `$heads`, whose posts are not counted.

It needs the account as `viewer`. `offered` is how many of the candidates are in the aggregate.
"""
PARAMETER_TYPES = {"marked": "bigint[]", "heads": "bigint[]", "types": "text[]"}
