"""Positions in a feed, as the `since` token and the cursor hold them."""

import numpy as np
from msgspec import Struct

from core.ids import MAX_ID
from feeds.candidates import Candidates

MAX_KNOWN = 200
"""Keeps tokens short. Past it, a poll may repeat a post, but still misses none."""


class Checkpoint(Struct, array_like=True, frozen=True):
    """What a client has had the chance to see: all posts up to the mark, and a few above it."""

    mark: int = 0
    known: tuple[int, ...] = ()

    def advanced(self, candidates: Candidates) -> "Checkpoint":
        mark = max(self.mark, candidates.mark)
        known = {*candidates.above(mark), *(post for post in self.known if post > mark)}
        return Checkpoint(mark, tuple(sorted(known)[-MAX_KNOWN:]))


class Position(Struct, array_like=True, frozen=True):
    """Where a newest-first walk has got to, and what it is looking for."""

    before: int = MAX_ID
    news_since: Checkpoint | None = None
    checkpoint: Checkpoint | None = None
    """The first page's, which later pages repeat, so that a client may keep any page's token."""

    @property
    def after(self) -> int:
        return self.news_since.mark if self.news_since else 0

    def ahead(self, candidates: Candidates) -> Candidates:
        """Return the candidates that the walk has still to look at."""
        if self.before == MAX_ID and not self.news_since:
            return candidates
        keep = (candidates.ids < self.before) & (candidates.ids > self.after)
        if self.news_since and self.news_since.known:
            keep &= ~np.isin(candidates.ids, self.news_since.known)
        return candidates.where(keep)
