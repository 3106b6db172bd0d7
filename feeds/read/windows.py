"""A window: a stretch of the feed in ranked order, and how much of it has been shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from feeds.read import gate, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, RankedCursor, SinceToken
from feeds.read.viewer import Viewer
from feeds.store.lists import ENTRY, Entries
from posts.visible_posts import VisiblePost
from ranking import diversity
from ranking.funnel import Ranking


@dataclass(slots=True)
class Window:
    order: Entries
    done: NDArray[np.bool_]
    """Which posts of the order were shown, or turned away by the gate."""
    before: int
    floor: int
    """The window holds the feed between these two ids."""
    session: int
    since_token: SinceToken
    gathered: Candidates | None = None
    """Set, with the ranking, on a window that was ranked for this page and is not saved yet."""
    ranking: Ranking | None = None
    turned_away: list[int] = field(default_factory=list)

    @classmethod
    def opened(
        cls,
        at: LatestCursor,
        candidates: Candidates,
        ranking: Ranking | None,
        *,
        gathered: Candidates,
    ) -> "Window":
        """Put the candidates in order. They are some of those that were gathered."""
        order = np.empty(len(candidates.ids), ENTRY)
        if ranking:
            best_first = ranking.order()
            order["id"] = candidates.ids[best_first]
            order["author"] = candidates.authors[best_first]
        return cls(
            order,
            done=np.zeros(len(order), np.bool_),
            before=int(candidates.ids[0]) + 1 if ranking else at.before,
            floor=candidates.floor,
            session=sessions.new_name(),
            since_token=at.since_token_at(gathered),
            gathered=gathered,
            ranking=ranking,
        )

    @classmethod
    def resumed(cls, viewer: Viewer, at: RankedCursor) -> "Window | None":
        order = sessions.load(viewer.id, at.session)
        if order is None:
            return None
        done = np.unpackbits(np.frombuffer(at.done, np.uint8), count=len(order)).astype(np.bool_)
        return cls(order, done, at.before, at.floor, at.session, at.since_token)

    def cursor(self, *, authors: Sequence[int], restarts: int) -> RankedCursor:
        done, run = np.packbits(self.done).tobytes(), tuple(authors[-diversity.MAX_RUN :])
        return RankedCursor(
            self.before, self.since_token, self.floor, self.session, done, run, restarts
        )

    def take(
        self, viewer: Viewer, *, shown: Sequence[int], on_page: int, page_size: int
    ) -> tuple[list[VisiblePost], bool]:
        """Fill the rest of a page. Returns the posts, and whether a visible one is left over.

        Diversity is applied again after the gate has turned posts away, or a hidden post could be
        all that parts two runs by one author.
        """
        room = page_size - on_page
        passed: dict[int, VisiblePost] = {}

        def select(count: int) -> list[int]:
            waiting = np.flatnonzero(~self.done)
            chosen = diversity.arrange(
                self.order["author"][waiting],
                count=count,
                shown=shown,
                on_page=on_page,
                page_size=page_size,
            )
            return waiting[chosen].tolist()  # type: ignore[no-any-return]

        size = gate.batch_size(room)
        places = select(size)
        self._gate(viewer, places, passed, limit=room + 1)
        while self.turned_away:
            places = select(room + 1)
            if passed.keys() >= set(places):
                break
            unknown = [place for place in select(size) if place not in passed]
            self._gate(viewer, unknown, passed, limit=len(unknown))
            size = gate.next_batch_size(size)
        self.done[places[:room]] = True
        return [passed[place] for place in places[:room]], len(places) > room

    def _gate(
        self, viewer: Viewer, places: list[int], passed: dict[int, VisiblePost], *, limit: int
    ) -> None:
        """Gate the posts at these places until `limit` have passed."""
        ids = self.order["id"][places].tolist()
        kept = {seen.id: seen for seen in gate.admit(ids, viewer, self.gathered, limit=limit)}
        for place, post in zip(places, ids, strict=True):
            if not limit:
                break
            if post in kept:
                passed[place], limit = kept[post], limit - 1
            else:
                self.done[place] = True
                self.turned_away.append(post)
