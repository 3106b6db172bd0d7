"""A window: a stretch of the feed in ranked order, and how much of it has been shown."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from accounts.models import Account
from feeds.read import gate, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, RankedCursor, SinceToken
from feeds.read.viewer import Viewer
from feeds.store.lists import ENTRY, Entries
from posts.visible_posts import VisiblePost
from ranking import diversity, funnel
from ranking.funnel import Explanation, Ranking


@dataclass(slots=True)
class Window:
    order: Entries
    done: NDArray[np.bool_]
    """For each post in the order, whether it was shown or the gate rejected it."""
    before: int
    floor: int
    """The window holds the feed between these two ids."""
    session: int
    since_token: SinceToken
    gathered: Candidates | None = None
    """This and `ranking` are set only if the window was ranked for this page and is not saved."""
    ranking: Ranking | None = None
    rejected: list[int] = field(default_factory=list)

    @classmethod
    def ranked(cls, viewer: Viewer, at: LatestCursor, gathered: Candidates) -> "Window":
        """Rank the newest of the gathered candidates that come after the position."""
        candidates = at.remaining(gathered).newest(funnel.MAX_CANDIDATES)
        ids, authors, version = candidates.ids, candidates.authors, candidates.graph_version
        ranking = _rank(viewer, ids, authors, version) if len(ids) else None
        order = np.empty(len(ids), ENTRY)
        if ranking:
            best_first = ranking.order()
            order["id"], order["author"] = ids[best_first], authors[best_first]
        return cls(
            order,
            done=np.zeros(len(order), np.bool_),
            before=int(ids[0]) + 1 if ranking else at.before,
            floor=candidates.floor,
            session=time.time_ns(),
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

    def explain(self, viewer: Viewer, posts: Sequence[VisiblePost]) -> Iterator[Explanation]:
        """Explain these posts' scores. A saved window is scored again, with current features."""
        ranking = self.ranking
        if ranking is None:
            entries = np.sort(self.order, order="id")[::-1]
            ids, authors = entries["id"].astype(np.int64), entries["author"].astype(np.int32)
            ranking = _rank(viewer, ids, authors, Account.objects.get(id=viewer.id).graph_version)
        return ranking.explain(post.id for post in posts)

    def take(
        self, viewer: Viewer, *, shown: Sequence[int], on_page: int, page_size: int
    ) -> tuple[list[VisiblePost], bool]:
        """Fill the rest of a page. Returns the posts, and whether a visible one is left over.

        Diversity is applied again after the gate rejects posts. Otherwise a rejected post could be
        the only thing that separates two runs of posts by one author.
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
        indices = select(size)
        self._gate(viewer, indices, passed, limit=room + 1)
        while self.rejected:
            indices = select(room + 1)
            if passed.keys() >= set(indices):
                break
            unknown = [index for index in select(size) if index not in passed]
            self._gate(viewer, unknown, passed, limit=len(unknown))
            size = gate.next_batch_size(size)
        self.done[indices[:room]] = True
        return [passed[index] for index in indices[:room]], len(indices) > room

    def _gate(
        self, viewer: Viewer, indices: list[int], passed: dict[int, VisiblePost], *, limit: int
    ) -> None:
        """Gate the posts at these indices until `limit` have passed."""
        ids = self.order["id"][indices].tolist()
        kept = {post.id: post for post in gate.admit(ids, viewer, self.gathered, limit=limit)}
        for index, post in zip(indices, ids, strict=True):
            if not limit:
                break
            if post in kept:
                passed[index], limit = kept[post], limit - 1
            else:
                self.done[index] = True
                self.rejected.append(post)


def _rank(
    viewer: Viewer, ids: NDArray[np.int64], authors: NDArray[np.int32], graph_version: int
) -> Ranking:
    seen = sessions.seen(viewer.id)
    return funnel.rank(viewer.id, ids, authors, graph_version=graph_version, seen=seen)
