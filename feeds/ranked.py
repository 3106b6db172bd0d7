"""Walking a feed in ranked order, window by window."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings

from core.redis import Outage
from feeds import gate, latest, sessions, sources
from feeds.candidates import Candidates
from feeds.cursors import Bookmark, Position
from feeds.gate import Viewer
from feeds.latest import Selection
from feeds.windows import Window
from posts.sightings import Sighting
from ranking.deadline import ScoringFailed
from ranking.funnel import Explanation

MAX_RESTARTS = 1
"""A walk that loses its session more often goes on newest first, so that it always ends."""


def select(
    viewer: Viewer, bookmark: Bookmark | None, *, limit: int, explain: bool = False
) -> Selection:
    return _Walk(viewer, limit, explain).start(bookmark)


@dataclass
class _Walk:
    viewer: Viewer
    limit: int
    explain: bool
    page: list[Sighting] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    earlier_authors: tuple[int, ...] = ()
    restarts: int = 0

    def start(self, bookmark: Bookmark | None) -> Selection:
        position = Position()
        if bookmark:
            position = Position(bookmark.before, checkpoint=bookmark.checkpoint)
            self.earlier_authors, self.restarts = bookmark.authors, bookmark.restarts
        scanned = 0
        try:
            window, goes_on = self._resume(bookmark, position) if bookmark else self._open(position)
            while not goes_on and window.floor:
                position = Position(window.floor + 1, checkpoint=window.checkpoint)
                if (scanned := scanned + len(window.order)) >= gate.MAX_SCANNED:
                    return self._finish(window, Bookmark(position.before, window.checkpoint))
                window, goes_on = self._open(position)
        except (ScoringFailed, Outage):
            return self._finish_newest_first(position)
        following = window.bookmark(authors=self._authors(), restarts=self.restarts)
        return self._finish(window, following if goes_on else None)

    def _resume(self, bookmark: Bookmark, position: Position) -> tuple[Window, bool]:
        if bookmark.session:
            if window := Window.resumed(self.viewer, bookmark):
                return window, self._take_from(window)
            # Ranking the window again may repeat posts, though last of all, but skips none.
            self.restarts += 1
            if self.restarts > MAX_RESTARTS:
                raise Outage("The session is lost")
        return self._open(position)

    def _open(self, position: Position) -> tuple[Window, bool]:
        def rank_and_take(source: Candidates) -> tuple[Window, bool]:
            window = Window.ranked(self.viewer, position, source)
            return window, self._take_from(window)

        count = settings.FEEDSITE_FEED_CAP
        return sources.consume(self.viewer.id, position, rank_and_take, count=count)

    def _take_from(self, window: Window) -> bool:
        taken, goes_on = window.take(
            self.viewer, shown=self._authors(), on_page=len(self.page), page_size=self.limit
        )
        if self.explain:
            self.explanations += window.explain(self.viewer, taken)
        self.page += taken
        return goes_on

    def _authors(self) -> list[int]:
        return [*self.earlier_authors, *(seen.author for seen in self.page)]

    def _finish(self, window: Window, following: Bookmark | None) -> Selection:
        is_needed = following and following.session and window.source
        # An explanation is for the backend's eyes: the viewer has seen nothing.
        served = [] if self.explain else [seen.id for seen in self.page]
        if served or is_needed:
            with suppress(Outage):
                session = (window.session, window.order) if is_needed else None
                sessions.remember(
                    self.viewer.id, served=served, page_size=self.limit, session=session
                )
        return Selection(self.page, following, window.checkpoint, True, self.explanations)

    def _finish_newest_first(self, position: Position) -> Selection:
        room = self.limit - len(self.page)
        rest = latest.select(self.viewer, position, limit=max(room, 1))
        if room:
            return Selection(self.page + rest.sightings, rest.next, rest.checkpoint)
        following = position if rest.sightings or rest.next else None
        return Selection(self.page, following, rest.checkpoint, True, self.explanations)
