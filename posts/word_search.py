"""Finding the newest posts that hold some words, without reading all that do.

An index of words gives its matches in no order. So `post_words` also files each post under the
periods that it falls in, and a search goes back through ever longer stretches of time, halving any
that has too many matches to read.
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

CROWD = 250
"""Reading so many matches costs more than asking about a shorter stretch."""

# An id shifted by these names its periods, of about 4 minutes, 2 hours, 3 days and 100 days.
_SHIFTS = (38, 43, 48, 53)
# No period is negative, which leaves those keys for this and for authors.
_TAKEN_DOWN = -1
_KEYS = f"""(
    ARRAY[{", ".join(f"id >> {shift}" for shift in _SHIFTS)}, ~author_id]
    || CASE WHEN taken_down_at IS NOT NULL THEN ARRAY[{_TAKEN_DOWN}::bigint] END
)"""
# A short period of 1970 has the same number as a long one since, hence the test of `$shift`.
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
    """Work out `Post.words` again for every post."""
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
    stretches = _stretches(first=first, last=min(last, page_request.past or last))
    return list(islice(chain.from_iterable(map(search.within, stretches)), page_request.lookahead))


@dataclass(frozen=True)
class _Stretch:
    """Consecutive periods of one length."""

    level: int
    periods: range

    @property
    def is_shortest(self) -> bool:
        return self.level == 0 and len(self.periods) == 1

    def halves(self) -> tuple["_Stretch", "_Stretch"]:
        """Return the newer half, then the older."""
        level, periods = self.level, self.periods
        if len(periods) == 1:
            step = _SHIFTS[level] - _SHIFTS[level - 1]
            level, periods = level - 1, range(periods.start << step, periods.stop << step)
        middle = len(periods) // 2
        return _Stretch(level, periods[middle:]), _Stretch(level, periods[:middle])


def _stretches(*, first: int, last: int) -> Iterator[_Stretch]:
    """Cover the ids, newest first. Each level goes back to where a period of the next one ends."""
    stop = (last >> _SHIFTS[0]) + 1
    for level, (shift, next_shift) in enumerate(pairwise((*_SHIFTS, 64))):
        step = next_shift - shift
        periods = range(max(stop >> step << step, first >> shift), stop)
        # The index lists all of a stretch's matches before any is read, so stretches grow by steps.
        parts = periods[-1:], periods[-6:-1], periods[:-6]
        yield from (_Stretch(level, part) for part in parts if part)
        stop >>= step


@dataclass(frozen=True)
class _Search:
    terms: list[str]
    keys: list[int]
    page_request: PageRequest

    def within(self, stretch: _Stretch) -> Iterator[int]:
        """Yield the newest matches, asking no more than it takes for those that are consumed."""
        most = None if stretch.is_shortest else CROWD
        [(count, ids)] = _MATCHES.rows(
            terms=self.terms,
            periods=int_array(list(stretch.periods)),
            shift=_SHIFTS[stretch.level],
            keys=int_array(self.keys),
            past=self.page_request.past or MAX_ID,
            most=most,
            wanted=self.page_request.lookahead,
        )
        if count != most:
            yield from ids
            return
        # While the newer halves do not fill the page, the crowd must be in the older one.
        while not stretch.is_shortest:
            newer, stretch = stretch.halves()
            yield from self.within(newer)
        yield from self.within(stretch)
