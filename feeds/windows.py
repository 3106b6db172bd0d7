"""A window: a stretch of the feed in ranked order, and how much of it has been shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from accounts.models import Account
from feeds import gate, sessions
from feeds.candidates import Candidates
from feeds.cursors import Bookmark, Checkpoint, Position
from feeds.gate import Viewer
from feeds.lists import ENTRY, Entries
from posts.sightings import Sighting
from ranking import diversity, funnel
from ranking.funnel import Explanation, Ranking


@dataclass(slots=True)
class Window:
    order: Entries
    done: NDArray[np.bool_]
    """Which posts of the order were shown, or turned away by the gate."""
    before: int
    floor: int
    """The window holds the feed between these two ids."""
    session: int
    checkpoint: Checkpoint
    source: Candidates | None = None
    """Set, with the ranking, on a window that was ranked for this page and is not saved yet."""
    ranking: Ranking | None = None
    turned_away: list[int] = field(default_factory=list)

    @classmethod
    def ranked(cls, viewer: Viewer, position: Position, source: Candidates) -> "Window":
        """Rank the newest candidates ahead of the position."""
        window = position.ahead(source).newest(funnel.MAX_CANDIDATES)
        order, ranking = np.empty(len(window.ids), ENTRY), None
        if len(order):
            ranking = _rank(viewer, window.ids, window.authors, source.graph_version)
            best_first = ranking.order()
            order["id"], order["author"] = window.ids[best_first], window.authors[best_first]
        return cls(
            order,
            done=np.zeros(len(order), np.bool_),
            before=int(window.ids[0]) + 1 if len(order) else position.before,
            floor=window.floor,
            session=sessions.new_name(),
            checkpoint=position.checkpoint_at(source),
            source=source,
            ranking=ranking,
        )

    @classmethod
    def resumed(cls, viewer: Viewer, at: Bookmark) -> "Window | None":
        order = sessions.load(viewer.id, at.session)
        if order is None:
            return None
        done = np.unpackbits(np.frombuffer(at.done, np.uint8), count=len(order)).astype(np.bool_)
        return cls(order, done, at.before, at.floor, at.session, at.checkpoint)

    def bookmark(self, *, authors: Sequence[int], restarts: int) -> Bookmark:
        done, run = np.packbits(self.done).tobytes(), tuple(authors[-diversity.MAX_RUN :])
        return Bookmark(self.before, self.checkpoint, self.floor, self.session, done, run, restarts)

    def take(
        self, viewer: Viewer, *, shown: Sequence[int], on_page: int, page_size: int
    ) -> tuple[list[Sighting], bool]:
        """Fill the rest of a page. Returns the posts, and whether a visible one is left over.

        Diversity is applied again after the gate has turned posts away, or a hidden post could be
        all that parts two runs by one author.
        """
        room = page_size - on_page
        passed: dict[int, Sighting] = {}

        def plan(count: int) -> list[int]:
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
        places = plan(size)
        self._admit(viewer, places, passed, limit=room + 1)
        while self.turned_away and not passed.keys() >= set(places := plan(room + 1)):
            unknown = [place for place in plan(size) if place not in passed]
            self._admit(viewer, unknown, passed, limit=len(unknown))
            size = gate.next_batch_size(size)
        self.done[places[:room]] = True
        return [passed[place] for place in places[:room]], len(places) > room

    def _admit(
        self, viewer: Viewer, places: list[int], passed: dict[int, Sighting], *, limit: int
    ) -> None:
        """Gate the posts at these places until `limit` have passed."""
        ids = self.order["id"][places].tolist()
        kept = {seen.id: seen for seen in gate.admit(ids, viewer, source=self.source, limit=limit)}
        for place, post in zip(places, ids, strict=True):
            if not limit:
                break
            if post in kept:
                passed[place], limit = kept[post], limit - 1
            else:
                self.done[place] = True
                self.turned_away.append(post)

    def explain(self, viewer: Viewer, posts: Sequence[Sighting]) -> list[Explanation]:
        """Say why the posts have their places. A saved window is scored again, as of now."""
        if not posts:
            return []
        ranking = self.ranking
        if ranking is None:
            newest_first = np.sort(self.order, order="id")[::-1]
            ids, authors = (
                newest_first["id"].astype(np.int64),
                newest_first["author"].astype(np.int32),
            )
            ranking = _rank(viewer, ids, authors, Account.objects.get(id=viewer.id).graph_version)
        return list(ranking.explain(seen.id for seen in posts))


def _rank(
    viewer: Viewer, ids: NDArray[np.int64], authors: NDArray[np.int32], graph_version: int
) -> Ranking:
    seen = sessions.seen(viewer.id)
    return funnel.rank(viewer.id, ids, authors, graph_version=graph_version, seen=seen)
