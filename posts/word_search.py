"""Finding the newest posts that contain some words, without reading every match.

A word index returns its matches in no order. So the index `post_words` also holds the time periods
of each post. A search goes back through longer and longer time ranges, and halves any range that
has too many matches to read, or probably has. So each statement reads few rows, and a caller can
stop after any.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from django.db import connection

from core.db.sql import PreparedStatement, int_array
from core.ids import MAX_ID
from core.paging import PageRequest
from posts import tags, words
from posts.models import DEFAULT_TYPE

MAX_MATCHES_READ = 250
"""Reading this many matches costs more than querying a shorter time range."""
MAX_POSTS_READ = 2_500
"""If a shortest period has this many matches, its posts are read in order, this many at a time."""

# Shifting an id right by these gives its periods, of about 4 min, 2 hours, 3 days and 100 days.
_SHIFTS = (38, 43, 48, 53)
# No period is negative, so negative keys are free for this flag and for authors.
_TAKEN_DOWN = -1
_KEYS = f"""(
    ARRAY[{", ".join(f"id >> {shift}" for shift in _SHIFTS)}, ~author_id]
    || CASE WHEN taken_down_at IS NOT NULL THEN ARRAY[{_TAKEN_DOWN}::bigint] END
)"""
# The default type has no term, so that most posts cost no more to store.
_TERMS = f"""(
    string_to_array(words, ' ')
    || CASE WHEN type <> '{DEFAULT_TYPE}' THEN ARRAY[':' || type] END
)"""
_HAS_TERMS = f"{_TERMS} @> $terms AND {_KEYS} @> $keys"
# Each of these is the condition of an index: `post_words` or `post_mentions`.
_BY_WORDS = f"words <> '' AND {_HAS_TERMS}"
_BY_MENTION = f"mentions IS NOT NULL AND mentions @> ARRAY[$mentioned] AND {_HAS_TERMS}"
_HAS_TYPE = "($types IS NULL OR type = ANY($types))"
_CRITERIA = {
    "terms": "text[]",
    "keys": "bigint[]",
    "types": "text[]",
    "type_terms": "text[]",
    "mentioned": "int",
}


def _newest_first(where: str) -> str:
    return f"coalesce(array_agg(id ORDER BY id DESC) FILTER (WHERE {where}), '{{}}')"


def _in_periods(where: str) -> PreparedStatement:
    # A short period in 1970 can have the same number as a later long one, so `$shift` is tested.
    return PreparedStatement(
        f"""
        SELECT count(*), {_newest_first(f"id < $past AND {_HAS_TYPE}")} FROM (
            SELECT id, type FROM posts_post
            WHERE {_KEYS} && $periods AND id >> $shift = ANY($periods) AND {where}
            LIMIT $most
        ) found
        """,
        periods="bigint[]",
        shift="int",
        past="bigint",
        most="int",
        **_CRITERIA,
    )


_MATCHES = _in_periods(_BY_WORDS)
_MATCHES_BY_TYPE = _in_periods(f"{_BY_WORDS} AND {_TERMS} && $type_terms")
_MATCHES_BY_MENTION = _in_periods(_BY_MENTION)
_HAS_MENTION = "($mentioned IS NULL OR $mentioned = ANY(mentions))"
_MATCHES_IN_ORDER = PreparedStatement(
    f"""
    SELECT min(id), {_newest_first(f"{_HAS_TERMS} AND {_HAS_TYPE} AND {_HAS_MENTION}")} FROM (
        SELECT id, author_id, taken_down_at, type, words, mentions FROM posts_post
        WHERE id BETWEEN $first AND $last ORDER BY id DESC LIMIT $most
    ) newest
    """,
    first="bigint",
    last="bigint",
    most="int",
    **_CRITERIA,
)
_EXTENT = PreparedStatement("SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM posts_post")

_SET_WORDS = """
    UPDATE posts_post SET words = new.words
    FROM json_each_text(%s) AS new(id, words) WHERE posts_post.id = new.id::bigint
"""


def terms_of(content: str, given_tags: list[str] | None) -> str:
    """Return the value of `Post.words`: the terms of a post's words, tags and `@names`."""
    of_tags = map(tags.term, tags.of_post(content, given_tags))
    return " ".join([words.to_index(content), *of_tags, *words.mention_terms(content)]).strip()


def fill_words(*, where: str = "content <> ''", given_tags: str = "NULL") -> None:
    """Compute `Post.words` again. Early migrations have no column for `given_tags`."""
    batch = f"""
        SELECT id, content, {given_tags} FROM posts_post WHERE id > %s AND ({where})
        ORDER BY id LIMIT 2000
    """
    last = 0
    with connection.cursor() as cursor:
        while rows := cursor.execute(batch, [last]).fetchall():
            indexed = {post: terms_of(content, given) for post, content, given in rows}
            cursor.execute(_SET_WORDS, [json.dumps(indexed)])
            last = rows[-1][0]


def with_term_sql(term: str, *, after: str, until: str) -> str:
    """Return a query for the `id` and `author_id` of posts with a term, in a range of some days."""
    periods = f"ARRAY(SELECT generate_series({after} >> {_SHIFTS[1]}, {until} >> {_SHIFTS[1]}))"
    # The additions keep the planner off the primary key.
    return f"""
        SELECT id, author_id FROM posts_post
        WHERE {_KEYS} && {periods} AND words <> '' AND {_TERMS} @> ARRAY[{term}]
            AND id + 0 > {after} AND id + 0 <= {until}
    """


def newest(
    terms: list[str],
    page_request: PageRequest,
    *,
    author: int | None = None,
    mentioned: int | None = None,
    taken_down: bool = False,
) -> list[int]:
    """Return the ids of a page of the posts that have all these terms, and of its lookahead."""
    steps = scan(
        terms, past=page_request.past, author=author, mentioned=mentioned, taken_down=taken_down
    )
    return list(islice(chain.from_iterable(step.ids for step in steps), page_request.lookahead))


class Step(NamedTuple):
    """The result of one statement of a search."""

    ids: list[int]
    past: int
    """Every match from this id up has now been given."""


def scan(
    terms: list[str],
    *,
    past: int | None,
    author: int | None = None,
    mentioned: int | None = None,
    taken_down: bool = False,
    types: Sequence[str] | None = None,
) -> Iterator[Step]:
    """Yield the posts below `past` that have all these terms, newest first."""
    if not terms and mentioned is None:
        return
    keys = ([] if author is None else [~author]) + ([_TAKEN_DOWN] if taken_down else [])
    [(first, last)] = _EXTENT.rows()
    search = _Search(terms, keys, list(types) if types else None, mentioned, past or MAX_ID, last)
    for time_range in _time_ranges(first=first, last=min(last, search.past - 1)):
        yield from search.within(time_range)


@dataclass(frozen=True)
class _TimeRange:
    """Consecutive periods of one length."""

    level: int
    periods: range

    @property
    def is_shortest(self) -> bool:
        return self.level == 0 and len(self.periods) == 1

    @property
    def first_id(self) -> int:
        return self.periods.start << _SHIFTS[self.level]

    @property
    def last_id(self) -> int:
        return (self.periods.stop << _SHIFTS[self.level]) - 1

    def halves(self) -> tuple["_TimeRange", "_TimeRange"]:
        """Return the newer half, then the older."""
        level, periods = self.level, self.periods
        if len(periods) == 1:
            step = _SHIFTS[level] - _SHIFTS[level - 1]
            level, periods = level - 1, range(periods.start << step, periods.stop << step)
        middle = len(periods) // 2
        return _TimeRange(level, periods[middle:]), _TimeRange(level, periods[:middle])


def _time_ranges(*, first: int, last: int) -> Iterator[_TimeRange]:
    """Cover the ids, newest first. Each level goes back to where a period of the next one ends."""
    stop = (last >> _SHIFTS[0]) + 1
    for level, (shift, next_shift) in enumerate(pairwise((*_SHIFTS, 64))):
        step = next_shift - shift
        periods = range(max(stop >> step << step, first >> shift), stop)
        # The index lists all matches in a range before any is read, so ranges grow gradually.
        parts = periods[-1:], periods[-6:-1], periods[:-6]
        yield from (_TimeRange(level, part) for part in parts if part)
        stop >>= step


@dataclass
class _Search:
    terms: list[str]
    keys: list[int]
    types: list[str] | None
    mentioned: int | None
    past: int
    newest_id: int
    density: float = 0
    """Matches divided by the span of ids, in the range that was queried last."""

    @property
    def _criteria(self) -> dict[str, object]:
        return {
            "terms": self.terms,
            "keys": int_array(self.keys),
            "types": self.types,
            "type_terms": [f":{type_}" for type_ in self.types or ()],
            "mentioned": self.mentioned,
        }

    @property
    def _statement(self) -> PreparedStatement:
        if self.mentioned is not None:
            return _MATCHES_BY_MENTION
        return _MATCHES_BY_TYPE if self.types and DEFAULT_TYPE not in self.types else _MATCHES

    def within(self, time_range: _TimeRange) -> Iterator[Step]:
        """Yield the newest matches, and run each query only when its results are needed."""
        span = min(time_range.last_id, self.newest_id) - time_range.first_id + 1
        if not time_range.is_shortest and self.density * span > MAX_MATCHES_READ:
            for half in time_range.halves():
                yield from self.within(half)
            return
        most = MAX_POSTS_READ if time_range.is_shortest else MAX_MATCHES_READ
        [(count, ids)] = self._statement.rows(
            periods=int_array(list(time_range.periods)),
            shift=_SHIFTS[time_range.level],
            past=self.past,
            most=most,
            **self._criteria,
        )
        self.density = count / span
        if count < most:
            yield Step(ids, min(time_range.first_id, self.past))
        elif time_range.is_shortest:
            yield from self._in_order(time_range)
        else:
            if time_range.last_id < self.past - 1:  # Halving may be slow, so offer a stop first.
                yield Step([], time_range.last_id + 1)
            # If a newer half does not fill the page, most of the matches are in the older half.
            while not time_range.is_shortest:
                newer, time_range = time_range.halves()
                yield from self.within(newer)
            yield from self.within(time_range)

    def _in_order(self, time_range: _TimeRange) -> Iterator[Step]:
        """An import can give any number of posts the same time."""
        last = min(time_range.last_id, self.past - 1)
        while True:
            [(oldest, ids)] = _MATCHES_IN_ORDER.rows(
                first=time_range.first_id, last=last, most=MAX_POSTS_READ, **self._criteria
            )
            if oldest is None:
                return
            yield Step(ids, oldest)
            last = oldest - 1
