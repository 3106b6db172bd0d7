"""Positions in a feed: the contents of since tokens and cursors."""

from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.ids import MAX_ID
from feeds.queries import FeedFilter
from feeds.read.candidates import Candidates
from posts.visible_posts import VisiblePost
from ranking.funnel import Explanation

MAX_KNOWN = 200
"""Keeps tokens short. With more known posts than this, a poll may repeat one, but misses none."""


class SinceToken(Struct, array_like=True, frozen=True):
    """The posts that a client was offered: all up to the watermark, and `known` ones above it."""

    watermark: int = 0
    known: tuple[int, ...] = ()

    def advanced(self, candidates: Candidates) -> "SinceToken":
        watermark = max(self.watermark, candidates.watermark)
        known = {*candidates.above(watermark), *(post for post in self.known if post > watermark)}
        return SinceToken(watermark, tuple(sorted(known)[-MAX_KNOWN:]))


class Floors(Struct, array_like=True, frozen=True):
    """How far down an extended window went: it took each author's posts above one id."""

    of_others: int
    by_author: dict[int, int]

    def leave(self, candidates: Candidates) -> NDArray[np.bool_]:
        """Return which of the candidates the window did not take."""
        floors, authors = np.full(len(candidates.ids), self.of_others), abs(candidates.authors)
        for author, floor in self.by_author.items():
            floors[authors == author] = floor
        return candidates.ids <= floors


class LatestCursor(Struct, array_like=True, frozen=True, tag=0):
    """A position in a newest-first feed. For a poll, `poll_since` is the token that was sent."""

    before: int = MAX_ID
    poll_since: SinceToken | None = None
    since_token: SinceToken | None = None
    """The first page's token. Later pages repeat it, so a client may keep any page's token."""
    only: FeedFilter | None = None
    taken: Floors | None = None
    """The posts below `before` that an earlier window of a ranked feed has shown."""

    @property
    def after(self) -> int:
        return self.poll_since.watermark if self.poll_since else 0

    def since_token_at(self, source: Candidates) -> SinceToken:
        """Return the since token of a page that starts here and is made from these candidates."""
        return self.since_token or (self.poll_since or SinceToken()).advanced(source)

    def remaining(self, candidates: Candidates) -> Candidates:
        """Return the candidates that come after this position."""
        if self.before == MAX_ID and not self.poll_since:
            return candidates
        keep = (candidates.ids < self.before) & (candidates.ids > self.after)
        if self.poll_since and self.poll_since.known:
            keep &= ~np.isin(candidates.ids, self.poll_since.known)
        if self.taken:
            keep &= self.taken.leave(candidates)
        return candidates.where(keep)


class RankedCursor(Struct, array_like=True, frozen=True, tag=1):
    """A position in a ranked feed. If the session is lost, `before` is enough to continue."""

    before: int
    since_token: SinceToken
    floor: int = 0
    session: int = 0
    """0 if the window below `before` is not ranked yet."""
    done: bytes = b""
    """One bit for each post in the session's order, set if it was shown or the gate rejected it."""
    authors: tuple[int, ...] = ()
    """The authors shown last, so that the limit on consecutive posts also holds across pages."""
    restarts: int = 0
    only: FeedFilter | None = None
    taken: Floors | None = None
    """As in `LatestCursor`."""
    taken_after: Floors | None = None
    """What `taken` is for the window after this one."""


@dataclass(slots=True)
class Selection:
    """The posts of a page, before they are hydrated, and where the next page starts."""

    visible_posts: list[VisiblePost]
    next: LatestCursor | RankedCursor | None
    since_token: SinceToken
    ranked: bool = False
    explanations: list[Explanation] = field(default_factory=list)
