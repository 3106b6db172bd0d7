"""A ranked page, which takes its posts from one or more windows."""

from dataclasses import dataclass, field
from functools import partial

from django.conf import settings

from core.outages import Outage
from core.redis.cache import cache_store
from feeds.read import gather, latest, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, RankedCursor, Selection
from feeds.read.viewer import Viewer
from feeds.read.windows import Window
from posts.visible_posts import VisiblePost
from ranking import funnel, impressions, viewer_store
from ranking.deadline import RankingFailed
from ranking.funnel import Explanation
from ranking.impressions import Kind

MAX_RESTARTS = 1
"""If a window's session is lost more often, paging continues newest first, so it always ends."""


@dataclass
class RankedPage:
    viewer: Viewer
    limit: int
    explain: bool
    position: LatestCursor = field(default_factory=LatestCursor)
    """The start of the current window. If ranking fails, paging continues from here."""
    from_earlier_windows: int = 0
    """How many of the page's posts came from earlier windows."""
    page: list[VisiblePost] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    rejected: list[int] = field(default_factory=list)
    earlier_authors: tuple[int, ...] = ()
    restarts: int = 0
    scoring_seconds: float = 0

    def select_page(self, cursor: RankedCursor | None) -> Selection:
        try:
            return self._fill(*(self._resume(cursor) if cursor else self._open()))
        except (RankingFailed, Outage):
            return self._finish_newest_first()

    def _fill(self, window: Window, has_more: bool) -> Selection:
        """Open older windows until one has a post left over for the next page."""
        while not has_more and window.floor:
            gave_no_posts = len(self.page) == self.from_earlier_windows
            self._move_below(window.floor + 1, window)
            if gave_no_posts:  # Ranking a long run of hidden posts would be wasted.
                ahead = latest.select_page(self.viewer, self.position, limit=1)
                if not ahead.visible_posts:
                    since, taken = window.since_token, self.position.taken
                    stop = (
                        RankedCursor(ahead.next.before, since, taken=taken) if ahead.next else None
                    )
                    return self._finish(window, stop)
                self._move_below(ahead.visible_posts[0].id + 1, window)
            window, has_more = self._open()
        next_cursor = window.cursor(authors=self._authors(), restarts=self.restarts)
        return self._finish(window, next_cursor if has_more else None)

    def _resume(self, cursor: RankedCursor) -> tuple[Window, bool]:
        self.position = LatestCursor(cursor.before, None, cursor.since_token, taken=cursor.taken)
        self.earlier_authors, self.restarts = cursor.authors, cursor.restarts
        if cursor.session:
            if window := Window.resumed(self.viewer, cursor):
                return window, self._take_from(window)
            # Ranking the window again skips no post. Posts already shown may repeat.
            self.restarts += 1
            if self.restarts > MAX_RESTARTS:
                raise RankingFailed
        return self._open()

    def _move_below(self, before: int, window: Window) -> None:
        taken = window.taken_after
        if taken and before <= taken.of_others + 1:
            taken = None
        self.position = LatestCursor(before, since_token=window.since_token, taken=taken)
        self.from_earlier_windows, self.restarts = len(self.page), 0

    def _open(self) -> tuple[Window, bool]:
        """Rank the window below the position, and take posts from it."""
        viewer, count = self.viewer.id, min(settings.FEEDSITE_FEED_CAP, funnel.MAX_CANDIDATES)
        cache = cache_store()
        cache.check()  # Ranking needs Redis, so fail before gathering a whole window.
        with cache.prefetching(sessions.seen_command(viewer), viewer_store.command(viewer)):
            return gather.with_candidates(
                self.viewer, self.position, self._rank_and_take, count=count
            )

    def _rank_and_take(self, gathered: Candidates) -> tuple[Window, bool]:
        window = Window.ranked(self.viewer, self.position, gathered, spent=self.scoring_seconds)
        self.scoring_seconds += window.ranking.scoring_seconds if window.ranking else 0
        return window, self._take_from(window)

    def _take_from(self, window: Window) -> bool:
        taken, has_more = window.take(
            partial(window.admit, self.viewer),
            shown=self._authors(),
            on_page=len(self.page),
            page_size=self.limit,
        )
        if self.explain and taken:
            self.explanations += window.explain(self.viewer, taken)
        self.page += taken
        self.rejected += window.rejected
        return has_more

    def _authors(self) -> list[int]:
        return [*self.earlier_authors, *(post.author for post in self.page)]

    def _finish(self, window: Window, next_cursor: RankedCursor | None) -> Selection:
        seen = impressions.records(Kind.SERVED, [post.id for post in self.page])
        # Otherwise rejected posts would come first in every later ranking.
        seen += impressions.records(Kind.REJECTED_AT_HOME, self.rejected[: self.limit])
        session = next_cursor.session if next_cursor else 0
        new_order = window.order if session and window.gathered else None
        try:
            sessions.remember(
                self.viewer.id, seen=[] if self.explain else seen, session=session, order=new_order
            )
        except Outage:
            if new_order is not None:  # Without the saved order, the next page cannot continue.
                raise
        return Selection(self.page, next_cursor, window.since_token, True, self.explanations)

    def _finish_newest_first(self) -> Selection:
        kept = self.from_earlier_windows
        page, explanations = self.page[:kept], self.explanations[:kept]
        room = self.limit - len(page)
        rest = latest.select_page(self.viewer, self.position, limit=max(room, 1))
        if room:
            return Selection(page + rest.visible_posts, rest.next, rest.since_token)
        next_cursor = self.position if rest.visible_posts or rest.next else None
        return Selection(page, next_cursor, rest.since_token, True, explanations)
