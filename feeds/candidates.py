"""Gathering the posts that a feed might show, from Redis if it can answer, else PostgreSQL."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.outages import Outage
from feeds import lists, metrics, queries, rebuild
from feeds.lists import CachedList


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
        return self.ids[self.ids > bound].tolist()  # type: ignore[no-any-return]


def cached(viewer: int) -> Candidates | None:
    """Return what Redis holds, building what it lacks, or None if that cannot be done now."""
    try:
        [feed] = lists.read(lists.feed_keys([viewer]))
        if feed is None:
            return rebuilt(viewer)
        return _with_pulled(feed, built_at=(feed.generation, feed.graph_version))
    except Outage:
        return None


def rebuilt(viewer: int) -> Candidates | None:
    try:
        feed = rebuild.feed(viewer)
        return _with_pulled(feed, built_at=None) if feed else None
    except Outage:
        return None


def from_database(viewer: int, *, after: int, before: int, count: int) -> Candidates:
    metrics.page.used_sql = True
    return _merge([queries.feed(viewer, after=after, before=before, count=count)], built_at=None)


def _with_pulled(feed: CachedList, *, built_at: tuple[int, int] | None) -> Candidates | None:
    parts, missing = [feed], []
    if feed.pulled:
        found = lists.read(lists.author_keys(feed.pulled))
        for author, part in zip(feed.pulled, found, strict=True):
            if part and part.generation >= feed.generation:
                parts.append(part)
            else:
                missing.append(author)
        metrics.AUTHOR_LISTS.note(len(found) - len(missing), of=len(found))
    if missing:
        built = rebuild.author_lists(missing)
        if built is None:
            return None
        parts += built
    return _merge(parts, built_at=built_at)


def _merge(parts: list[CachedList], *, built_at: tuple[int, int] | None) -> Candidates:
    # Below the highest floor one list may have holes, which the others must not paper over.
    floor = max(part.floor for part in parts)
    ids = np.concatenate([part.entries["id"] for part in parts], dtype=np.int64)
    authors = np.concatenate([part.entries["author"] for part in parts], dtype=np.int32)
    order = ids.argsort(kind="stable")[::-1]
    ids = ids[order]
    keep = ids > floor
    keep[1:] &= ids[1:] != ids[:-1]
    mark = min(part.mark for part in parts)
    return Candidates(
        ids[keep], authors[order[keep]], floor, mark, parts[0].graph_version, built_at
    )
