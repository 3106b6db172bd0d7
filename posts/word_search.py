"""Finding the newest posts that contain some words, without reading every match.

A word index returns its matches in no order. So the index `post_words` also holds the time periods
of each post. A search goes back through longer and longer time ranges, and halves any range that
has too many matches to read.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from django.db import connection

from core.db.sql import PreparedStatement, Statement, int_array
from core.ids import MAX_ID
from core.paging import PageRequest
from posts import words

MAX_MATCHES_READ = 250
"""Reading this many matches costs more than querying a shorter time range."""

# Shifting an id right by these gives its periods, of about 4 min, 2 hours, 3 days and 100 days.
_SHIFTS = (38, 43, 48, 53)
# No period is negative, so negative keys are free for this flag and for authors.
_TAKEN_DOWN = -1
_KEYS = f"""(
    ARRAY[{", ".join(f"id >> {shift}" for shift in _SHIFTS)}, ~author_id]
    || CASE WHEN taken_down_at IS NOT NULL THEN ARRAY[{_TAKEN_DOWN}::bigint] END
)"""
# A short period in 1970 can have the same number as a later long one, so `$shift` is tested too.
_MATCHES = PreparedStatement(
    f"""
    SELECT count(*), coalesce((array_agg(id ORDER BY id DESC))[:$wanted], '{{}}') FROM (
        SELECT id FROM posts_post
        WHERE {_KEYS} && $periods AND {_KEYS} @> $keys AND id < $past AND words <> ''
            AND id >> $shift = ANY($periods) AND string_to_array(words, ' ') @> $terms
        LIMIT $most
    ) found
    """,
    terms="text[]",
    periods="bigint[]",
    shift="int",
    keys="bigint[]",
    past="bigint",
    most="int",
    wanted="int",
)
_EXTENT = Statement("SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM posts_post")

_TEXTS = """
    SELECT id, content FROM posts_post WHERE id > %s AND content <> '' ORDER BY id LIMIT 2000
"""
_SET_WORDS = """
    UPDATE posts_post SET words = new.words
    FROM json_each_text(%s) AS new(id, words) WHERE posts_post.id = new.id::bigint
"""


def fill_words() -> None:
    """Compute `Post.words` again for every post."""
    last = 0
    with connection.cursor() as cursor:
        while rows := cursor.execute(_TEXTS, [last]).fetchall():
            indexed = {post: words.to_index(content) for post, content in rows}
            cursor.execute(_SET_WORDS, [json.dumps(indexed)])
            last = rows[-1][0]


def newest(
    text: str, page_request: PageRequest, *, author: int | None, taken_down: bool
) -> list[int]:
    """Return the ids of a page of matches, and of its lookahead."""
    if not (terms := words.to_search(text)):
        return []
    keys = ([] if author is None else [~author]) + ([_TAKEN_DOWN] if taken_down else [])
    search = _Search(terms, keys, page_request)
    [(first, last)] = _EXTENT.rows()
    ranges = _time_ranges(first=first, last=min(last, page_request.past or last))
    return list(islice(chain.from_iterable(map(search.within, ranges)), page_request.lookahead))


@dataclass(frozen=True)
class _TimeRange:
    """Consecutive periods of one length."""

    level: int
    periods: range

    @property
    def is_shortest(self) -> bool:
        return self.level == 0 and len(self.periods) == 1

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


@dataclass(frozen=True)
class _Search:
    terms: list[str]
    keys: list[int]
    page_request: PageRequest

    def within(self, time_range: _TimeRange) -> Iterator[int]:
        """Yield the newest matches, and run each query only when its results are needed."""
        most = None if time_range.is_shortest else MAX_MATCHES_READ
        [(count, ids)] = _MATCHES.rows(
            terms=self.terms,
            periods=int_array(list(time_range.periods)),
            shift=_SHIFTS[time_range.level],
            keys=int_array(self.keys),
            past=self.page_request.past or MAX_ID,
            most=most,
            wanted=self.page_request.lookahead,
        )
        if count != most:
            yield from ids
            return
        # If a newer half does not fill the page, most of the matches are in the older half.
        while not time_range.is_shortest:
            newer, time_range = time_range.halves()
            yield from self.within(newer)
        yield from self.within(time_range)
