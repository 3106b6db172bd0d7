"""Positions in a feed, as the `since` token and the cursor hold them."""

from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from core.ids import MAX_ID
from feeds.read.candidates import Candidates
from posts.visible_posts import VisiblePost
from ranking.funnel import Explanation

MAX_KNOWN = 200
"""Keeps tokens short. Past it, a poll may repeat a post, but still misses none."""


class SinceToken(Struct, array_like=True, frozen=True):
    """What a client has had the chance to see: all posts up to the watermark, and a few above it."""

    watermark: int = 0
    known: tuple[int, ...] = ()

    def advanced(self, candidates: Candidates) -> "SinceToken":
        watermark = max(self.watermark, candidates.watermark)
        known = {*candidates.above(watermark), *(post for post in self.known if post > watermark)}
        return SinceToken(watermark, tuple(sorted(known)[-MAX_KNOWN:]))


class LatestCursor(Struct, array_like=True, frozen=True, tag=0):
    """Where a newest-first walk has got to, and what it is looking for."""

    before: int = MAX_ID
    news_since: SinceToken | None = None
    since_token: SinceToken | None = None
    """The first page's, which later pages repeat, so that a client may keep any page's token."""

    @property
    def after(self) -> int:
        return self.news_since.watermark if self.news_since else 0

    def since_token_at(self, source: Candidates) -> SinceToken:
        """Return the since_token of a page that starts here and draws on that source."""
        return self.since_token or (self.news_since or SinceToken()).advanced(source)

    def ahead(self, candidates: Candidates) -> Candidates:
        """Return the candidates that the walk has still to look at."""
        if self.before == MAX_ID and not self.news_since:
            return candidates
        keep = (candidates.ids < self.before) & (candidates.ids > self.after)
        if self.news_since and self.news_since.known:
            keep &= ~np.isin(candidates.ids, self.news_since.known)
        return candidates.where(keep)


class RankedCursor(Struct, array_like=True, frozen=True, tag=1):
    """Where a ranked walk has got to. The window's bounds are enough to go on without a session."""

    before: int
    since_token: SinceToken
    floor: int = 0
    session: int = 0
    """0 if the window below `before` has yet to be ranked."""
    done: bytes = b""
    """A bit for each post of the session's order."""
    authors: tuple[int, ...] = ()
    """Those shown last, so that a run does not carry on across pages."""
    restarts: int = 0


@dataclass(slots=True)
class Selection:
    """The posts of a page, before they are hydrated, and where the next page starts."""

    visible_posts: list[VisiblePost]
    next: LatestCursor | RankedCursor | None
    since_token: SinceToken
    ranked: bool = False
    explanations: list[Explanation] = field(default_factory=list)
