"""Gathering the posts that a feed might show, from Redis if it can answer, else PostgreSQL."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from core.ids import MAX_ID
from core.outages import Outage
from feeds import lists, metrics, pulling, queries, rebuild
from feeds.lists import ENTRY, CachedList

MAX_MERGED = 4_000
"""Twice what a ranking takes. Sorting all of two hundred full lists would cost ten pages."""


@dataclass(slots=True)
class Candidates:
    """Posts by the viewer and the followed, newest first and each once, not yet gated."""

    ids: NDArray[np.int64]
    authors: NDArray[np.int32]
    floor: int
    """There may be more at or below this id."""
    mark: int
    """None is missing between the floor and this id. Later ones may still be on their way."""
    graph_version: int
    built_at: tuple[int, int] | None = None
    """The generation and graph version of a list read from Redis, for the gate to check."""

    def where(self, keep: NDArray[np.bool_]) -> "Candidates":
        return replace(self, ids=self.ids[keep], authors=self.authors[keep])

    def newest(self, count: int) -> "Candidates":
        if len(self.ids) <= count:
            return self
        floor = int(self.ids[count])
        return replace(self, ids=self.ids[:count], authors=self.authors[:count], floor=floor)

    def above(self, bound: int) -> list[int]:
        return list(takewhile(lambda post: post > bound, self.ids.data))


def cached(viewer: int, *, after: int = 0, before: int = MAX_ID) -> Candidates | None:
    """Return what Redis holds, building what it lacks, or None if that cannot be done now."""
    try:
        [feed] = lists.read(lists.feed_keys([viewer]))
        if feed is None:
            return rebuilt(viewer, after=after, before=before)
        return _with_pulled(feed, after, before, built_at=(feed.generation, feed.graph_version))
    except Outage:
        return None


def rebuilt(viewer: int, *, after: int, before: int) -> Candidates | None:
    try:
        feed = rebuild.feed(viewer)
        return _with_pulled(feed, after, before, built_at=None) if feed else None
    except Outage:
        return None


def from_database(viewer: int, *, after: int, before: int, count: int) -> Candidates:
    metrics.page.used_sql = True
    found = queries.feed(viewer, after=after, before=before, count=count)
    return _merge([found], after, before, built_at=None)


def _with_pulled(
    feed: CachedList, after: int, before: int, *, built_at: tuple[int, int] | None
) -> Candidates | None:
    others = pulling.lists_for(feed) if feed.pulled else []
    return None if others is None else _merge([feed, *others], after, before, built_at=built_at)


def _merge(
    parts: list[CachedList], after: int, before: int, *, built_at: tuple[int, int] | None
) -> Candidates:
    """Keep the posts between the two ids, and all above the mark, which the gate must know of."""
    # Below the highest floor one list may have holes, which the others must not paper over.
    floor = max([part.floor for part in parts])
    mark = min([part.mark for part in parts])
    entries = np.frombuffer(b"".join([part.entries.tobytes() for part in parts]), ENTRY)
    ids = entries["id"].astype(np.int64)
    keep = ids > max(floor, min(after, mark))
    if before <= mark:
        keep &= (ids < before) | (ids > mark)
    [places] = keep.nonzero()
    if len(places) > MAX_MERGED:
        floor = int(np.partition(ids[places], -MAX_MERGED)[-MAX_MERGED])
        [places] = (keep & (ids > floor)).nonzero()
    ids = ids.take(places)
    order = ids.argsort(kind="stable")[::-1]
    ids, authors = ids.take(order), entries["author"][places.take(order)].astype(np.int32)
    merged = Candidates(ids, authors, floor, mark, parts[0].graph_version, built_at)
    repeats = ids[1:] == ids[:-1]
    return merged.where(np.append(True, ~repeats)) if np.count_nonzero(repeats) else merged
