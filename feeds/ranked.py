"""Walking a feed in ranked order, window by window."""

from dataclasses import dataclass, field

from django.conf import settings

from core.outages import Outage
from core.redis import cache_store
from feeds import latest, sessions, sources
from feeds.candidates import Candidates
from feeds.cursors import Bookmark, Position
from feeds.gate import Viewer
from feeds.latest import Selection
from feeds.windows import Window
from posts.sightings import Sighting
from ranking import deadline, viewer_store
from ranking.deadline import ScoringFailed
from ranking.funnel import Explanation

MAX_RESTARTS = 1
"""A walk that loses a window's session more often goes on newest first, so that it always ends."""


def select(
    viewer: Viewer, bookmark: Bookmark | None, *, limit: int, explain: bool = False
) -> Selection:
    return _Walk(viewer, limit, explain).start(bookmark)


@dataclass
class _Walk:
    viewer: Viewer
    limit: int
    explain: bool
    position: Position = field(default_factory=Position)
    """The top of the current window, from where the walk can go on without it."""
    settled: int = 0
    """How much of the page came from earlier windows."""
    page: list[Sighting] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    turned_away: list[int] = field(default_factory=list)
    earlier_authors: tuple[int, ...] = ()
    restarts: int = 0
    scoring_seconds: float = 0

    def start(self, bookmark: Bookmark | None) -> Selection:
        try:
            window, goes_on = self._resume(bookmark) if bookmark else self._open()
            while not goes_on and window.floor:
                was_barren = len(self.page) == self.settled
                self._move_below(window.floor + 1, window)
                if was_barren:
                    # Ranking a long run of hidden posts would be wasted.
                    ahead = latest.select(self.viewer, self.position, limit=1)
                    if not ahead.sightings:
                        stop = (
                            Bookmark(ahead.next.before, window.checkpoint) if ahead.next else None
                        )
                        return self._finish(window, stop)
                    self._move_below(ahead.sightings[0].id + 1, window)
                window, goes_on = self._open()
            following = window.bookmark(authors=self._authors(), restarts=self.restarts)
            return self._finish(window, following if goes_on else None)
        except (ScoringFailed, Outage):
            return self._finish_newest_first()

    def _resume(self, bookmark: Bookmark) -> tuple[Window, bool]:
        self.position = Position(bookmark.before, checkpoint=bookmark.checkpoint)
        self.earlier_authors, self.restarts = bookmark.authors, bookmark.restarts
        if bookmark.session:
            if window := Window.resumed(self.viewer, bookmark):
                return window, self._take_from(window)
            # Ranking the window again may repeat posts, though last of all, but skips none.
            self.restarts += 1
            if self.restarts > MAX_RESTARTS:
                raise Outage("The session is lost")
        return self._open()

    def _move_below(self, before: int, window: Window) -> None:
        self.position = Position(before, checkpoint=window.checkpoint)
        self.settled, self.restarts = len(self.page), 0

    def _open(self) -> tuple[Window, bool]:
        def rank_and_take(source: Candidates) -> tuple[Window, bool]:
            if self.scoring_seconds > deadline.LIMIT_SECONDS:
                raise ScoringFailed
            window = Window.ranked(self.viewer, self.position, source)
            self.scoring_seconds += window.ranking.scoring_seconds if window.ranking else 0
            return window, self._take_from(window)

        viewer, count = self.viewer.id, settings.FEEDSITE_FEED_CAP
        with cache_store().expecting(sessions.seen_command(viewer), viewer_store.command(viewer)):
            return sources.consume(viewer, self.position, rank_and_take, count=count)

    def _take_from(self, window: Window) -> bool:
        taken, goes_on = window.take(
            self.viewer, shown=self._authors(), on_page=len(self.page), page_size=self.limit
        )
        if self.explain:
            self.explanations += window.explain(self.viewer, taken)
        self.page += taken
        self.turned_away += window.turned_away
        return goes_on

    def _authors(self) -> list[int]:
        return [*self.earlier_authors, *(seen.author for seen in self.page)]

    def _finish(self, window: Window, following: Bookmark | None) -> Selection:
        # Posts that were turned away sink too, or they would lead every later ranking.
        seen = [*(post.id for post in self.page), *self.turned_away[: self.limit]]
        session = following.session if following else 0
        new_order = window.order if session and window.source else None
        try:
            sessions.remember(
                self.viewer.id,
                seen=[] if self.explain else seen,
                page_size=self.limit,
                session=session,
                order=new_order,
            )
        except Outage:
            if new_order is not None:  # The next page could not follow on from this one.
                raise
        return Selection(self.page, following, window.checkpoint, True, self.explanations)

    def _finish_newest_first(self) -> Selection:
        page, explanations = self.page[: self.settled], self.explanations[: self.settled]
        room = self.limit - len(page)
        rest = latest.select(self.viewer, self.position, limit=max(room, 1))
        if room:
            return Selection(page + rest.sightings, rest.next, rest.checkpoint)
        following = self.position if rest.sightings or rest.next else None
        return Selection(page, following, rest.checkpoint, True, explanations)
