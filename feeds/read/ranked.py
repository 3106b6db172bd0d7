"""Walking a feed in ranked order, window by window."""

from dataclasses import dataclass, field

from django.conf import settings

from core.outages import Outage
from core.redis.store import cache_store
from feeds.read import gather, latest, scoring, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, RankedCursor, Selection
from feeds.read.viewer import Viewer
from feeds.read.windows import Window
from posts.visible_posts import VisiblePost
from ranking import deadline, funnel, viewer_store
from ranking.deadline import ScoringFailed
from ranking.funnel import Explanation, Ranking

MAX_RESTARTS = 1
"""A walk that loses a window's session more often goes on newest first, so that it always ends."""


class _KeepsLosingSession(Exception):
    pass


def walk(
    viewer: Viewer, cursor: RankedCursor | None, *, limit: int, explain: bool = False
) -> Selection:
    return _Walk(viewer, limit, explain).run(cursor)


@dataclass
class _Walk:
    viewer: Viewer
    limit: int
    explain: bool
    position: LatestCursor = field(default_factory=LatestCursor)
    """The top of the current window, from where the walk can go on without it."""
    from_earlier_windows: int = 0
    """How many of the page's posts."""
    page: list[VisiblePost] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    turned_away: list[int] = field(default_factory=list)
    earlier_authors: tuple[int, ...] = ()
    restarts: int = 0
    scoring_seconds: float = 0

    def run(self, cursor: RankedCursor | None) -> Selection:
        try:
            return self._fill(*(self._resume(cursor) if cursor else self._open()))
        except (ScoringFailed, Outage, _KeepsLosingSession):
            return self._finish_newest_first()

    def _fill(self, window: Window, goes_on: bool) -> Selection:
        """Open older windows until one has a post left over for the next page."""
        while not goes_on and window.floor:
            was_barren = len(self.page) == self.from_earlier_windows
            self._move_below(window.floor + 1, window)
            if was_barren:  # Ranking a long run of hidden posts would be wasted.
                ahead = latest.walk(self.viewer, self.position, limit=1)
                if not ahead.visible_posts:
                    stop = (
                        RankedCursor(ahead.next.before, window.since_token) if ahead.next else None
                    )
                    return self._finish(window, stop)
                self._move_below(ahead.visible_posts[0].id + 1, window)
            window, goes_on = self._open()
        following = window.cursor(authors=self._authors(), restarts=self.restarts)
        return self._finish(window, following if goes_on else None)

    def _resume(self, cursor: RankedCursor) -> tuple[Window, bool]:
        self.position = LatestCursor(cursor.before, since_token=cursor.since_token)
        self.earlier_authors, self.restarts = cursor.authors, cursor.restarts
        if cursor.session:
            if window := Window.resumed(self.viewer, cursor):
                return window, self._take_from(window)
            # Ranking the window again may repeat posts, though last of all, but skips none.
            self.restarts += 1
            if self.restarts > MAX_RESTARTS:
                raise _KeepsLosingSession
        return self._open()

    def _move_below(self, before: int, window: Window) -> None:
        self.position = LatestCursor(before, since_token=window.since_token)
        self.from_earlier_windows, self.restarts = len(self.page), 0

    def _open(self) -> tuple[Window, bool]:
        """Rank the window below the position, and take posts from it."""
        viewer, count = self.viewer.id, min(settings.FEEDSITE_FEED_CAP, funnel.MAX_CANDIDATES)
        cache = cache_store()
        cache.check()  # Without it, gathering a whole window would be wasted.
        with cache.prefetching(sessions.seen_command(viewer), viewer_store.command(viewer)):
            return gather.with_candidates(viewer, self.position, self._rank_and_take, count=count)

    def _rank_and_take(self, gathered: Candidates) -> tuple[Window, bool]:
        candidates = self.position.ahead(gathered).newest(funnel.MAX_CANDIDATES)
        ranking = self._score(candidates)
        window = Window.opened(self.position, candidates, ranking, gathered=gathered)
        return window, self._take_from(window)

    def _score(self, candidates: Candidates) -> Ranking | None:
        """All the windows of a page share one time limit."""
        if self.scoring_seconds > deadline.LIMIT_SECONDS:
            raise ScoringFailed
        ranking = scoring.score(self.viewer.id, candidates)
        self.scoring_seconds += ranking.scoring_seconds if ranking else 0
        return ranking

    def _take_from(self, window: Window) -> bool:
        taken, goes_on = window.take(
            self.viewer, shown=self._authors(), on_page=len(self.page), page_size=self.limit
        )
        if self.explain:
            self.explanations += scoring.explain(self.viewer.id, window, taken)
        self.page += taken
        self.turned_away += window.turned_away
        return goes_on

    def _authors(self) -> list[int]:
        return [*self.earlier_authors, *(seen.author for seen in self.page)]

    def _finish(self, window: Window, following: RankedCursor | None) -> Selection:
        # Posts that were turned away sink too, or they would lead every later ranking.
        seen = [*(post.id for post in self.page), *self.turned_away[: self.limit]]
        session = following.session if following else 0
        new_order = window.order if session and window.gathered else None
        try:
            sessions.remember(
                self.viewer.id, seen=[] if self.explain else seen, session=session, order=new_order
            )
        except Outage:
            if new_order is not None:  # The next page could not follow on from this one.
                raise
        return Selection(self.page, following, window.since_token, True, self.explanations)

    def _finish_newest_first(self) -> Selection:
        kept = self.from_earlier_windows
        page, explanations = self.page[:kept], self.explanations[:kept]
        room = self.limit - len(page)
        rest = latest.walk(self.viewer, self.position, limit=max(room, 1))
        if room:
            return Selection(page + rest.visible_posts, rest.next, rest.since_token)
        following = self.position if rest.visible_posts or rest.next else None
        return Selection(page, following, rest.since_token, True, explanations)
