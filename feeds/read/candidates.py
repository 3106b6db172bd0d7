"""The posts that a feed might show, and the merge of several lists into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from feeds.store.lists import ENTRY, CachedList

MAX_MERGED = 4_000
"""Twice the size of a window. Sorting all of 200 full lists would take as long as ten pages."""


@dataclass(slots=True)
class Candidates:
    """Posts from the viewer's timelines, newest first, without duplicates, not yet gated."""

    ids: NDArray[np.int64]
    authors: NDArray[np.int32]
    """Marked, as in a cached list."""
    floor: int
    """The feed may have more posts at or below this id."""
    watermark: int
    """No post is missing between the floor and this id. Later posts may not be delivered yet."""
    graph_version: int
    versions: tuple[int, int] | None = None
    """The generation and graph version of a list read from Redis, for the gate to check."""
    heads: Sequence[int] = ()
    is_merged: bool = False
    """Whether it includes pulled timelines' lists."""
    generation: int = 0
    """Set if they come from lists that Redis holds."""
    crowd: tuple[int, ...] = ()
    """In a ranked window, the few authors who wrote most of it."""

    def lacks(self, posts: Sequence[int]) -> bool:
        """Return whether a list from Redis lacks one of these posts, as it does until delivery."""
        return bool(self.versions) and any(p > self.floor and p not in self.ids for p in posts)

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
    """Keep the posts between the two ids, and all above the watermark, which the gate needs."""
    # Below the highest floor one list may lack posts, so the merge would have unnoticed gaps.
    floor = max([part.floor for part in parts])
    watermark = min([part.watermark for part in parts])
    entries = np.frombuffer(b"".join([part.entries.tobytes() for part in parts]), ENTRY)
    ids = entries["id"].astype(np.int64)
    keep = ids > max(floor, min(after, watermark))
    if before <= watermark:
        keep &= (ids < before) | (ids > watermark)
    [indices] = keep.nonzero()
    if len(indices) > MAX_MERGED:
        floor = int(np.partition(ids[indices], -MAX_MERGED)[-MAX_MERGED])
        [indices] = (keep & (ids > floor)).nonzero()
    ids = ids.take(indices)
    order = ids.argsort(kind="stable")[::-1]
    ids, authors = ids.take(order), entries["author"][indices.take(order)].astype(np.int32)
    feed = parts[0]
    merged = Candidates(
        ids, authors, floor, watermark, feed.graph_version, versions, feed.heads, len(parts) > 1
    )
    repeats = ids[1:] == ids[:-1]
    return merged.where(np.append(True, ~repeats)) if np.count_nonzero(repeats) else merged
