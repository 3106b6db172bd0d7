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


class Position(Struct, array_like=True, frozen=True, tag=0):
    """Where a newest-first walk has got to, and what it is looking for."""

    before: int = MAX_ID
    news_since: Checkpoint | None = None
    checkpoint: Checkpoint | None = None
    """The first page's, which later pages repeat, so that a client may keep any page's token."""

    @property
    def after(self) -> int:
        return self.news_since.mark if self.news_since else 0

    def checkpoint_at(self, source: Candidates) -> Checkpoint:
        """Return the checkpoint of a page that starts here and draws on that source."""
        return self.checkpoint or (self.news_since or Checkpoint()).advanced(source)

    def ahead(self, candidates: Candidates) -> Candidates:
        """Return the candidates that the walk has still to look at."""
        if self.before == MAX_ID and not self.news_since:
            return candidates
        keep = (candidates.ids < self.before) & (candidates.ids > self.after)
        if self.news_since and self.news_since.known:
            keep &= ~np.isin(candidates.ids, self.news_since.known)
        return candidates.where(keep)


class Bookmark(Struct, array_like=True, frozen=True, tag=1):
    """Where a ranked walk has got to. The window's bounds are enough to go on without a session."""

    before: int
    checkpoint: Checkpoint
    floor: int = 0
    session: int = 0
    """0 if the window below `before` has yet to be ranked."""
    done: bytes = b""
    """A bit for each post of the session's order."""
    authors: tuple[int, ...] = ()
    """Those shown last, so that a run does not carry on across pages."""
    restarts: int = 0
