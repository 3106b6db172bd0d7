"""The posts that a feed might show, and how several lists of them make one."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from feeds.store.lists import ENTRY, CachedList

MAX_MERGED = 4_000
"""Twice what a ranking takes. Sorting all of two hundred full lists would cost ten pages."""


@dataclass(slots=True)
class Candidates:
    """Posts by the viewer and the followed, newest first and each once, not yet gated."""

    ids: NDArray[np.int64]
    authors: NDArray[np.int32]
    floor: int
    """There may be more at or below this id."""
    watermark: int
    """None is missing between the floor and this id. Later ones may still be on their way."""
    graph_version: int
    versions: tuple[int, int] | None = None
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


def merge(
    parts: list[CachedList], *, after: int, before: int, versions: tuple[int, int] | None
) -> Candidates:
    """Keep the posts between the two ids, and all above the watermark, which the gate must know of."""
    # Below the highest floor one list may have holes, which the others must not paper over.
    floor = max([part.floor for part in parts])
    watermark = min([part.watermark for part in parts])
    entries = np.frombuffer(b"".join([part.entries.tobytes() for part in parts]), ENTRY)
    ids = entries["id"].astype(np.int64)
    keep = ids > max(floor, min(after, watermark))
    if before <= watermark:
        keep &= (ids < before) | (ids > watermark)
    [places] = keep.nonzero()
    if len(places) > MAX_MERGED:
        floor = int(np.partition(ids[places], -MAX_MERGED)[-MAX_MERGED])
        [places] = (keep & (ids > floor)).nonzero()
    ids = ids.take(places)
    order = ids.argsort(kind="stable")[::-1]
    ids, authors = ids.take(order), entries["author"][places.take(order)].astype(np.int32)
    merged = Candidates(ids, authors, floor, watermark, parts[0].graph_version, versions)
    repeats = ids[1:] == ids[:-1]
    return merged.where(np.append(True, ~repeats)) if np.count_nonzero(repeats) else merged
