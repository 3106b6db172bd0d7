"""A window: a stretch of the feed in ranked order, and how much of it has been shown."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from accounts.models import Account
from feeds.read import crowding, gate, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import Floors, LatestCursor, RankedCursor, SinceToken
from feeds.read.orders import Order, unpack_flags
from feeds.read.viewer import Viewer
from feeds.store.lists import Entries, entries_of
from posts.visible_posts import VisiblePost
from ranking import diversity, funnel, impressions
from ranking.funnel import Explanation, Ranking


@dataclass(slots=True)
class Window(Order):
    before: int
    floor: int
    """The window holds the feed between these two ids."""
    session: int
    since_token: SinceToken
    taken: Floors | None = None
    """What an earlier window has taken from this one."""
    taken_after: Floors | None = None
    """What this window, or an earlier one, has taken from below `floor`."""
    gathered: Candidates | None = None
    """This and `ranking` are set only if the window was ranked for this page and is not saved."""
    ranking: Ranking | None = None

    @classmethod
    def ranked(
        cls, viewer: Viewer, at: LatestCursor, gathered: Candidates, *, spent: float
    ) -> "Window":
        """Rank the newest of the gathered candidates that come after the position."""
        candidates = at.remaining(gathered).newest(funnel.MAX_CANDIDATES)
        gathered.crowd = candidates.crowd = crowding.crowd_of(candidates.authors)
        candidates, taken_after = crowding.extended(viewer, at, candidates)
        ids, authors, version = candidates.ids, candidates.authors, candidates.graph_version
        ranking = (
            _rank(viewer, ids, authors, version, candidates.crowd, spent) if len(ids) else None
        )
        order = entries_of(ids, authors)
        if ranking:
            order = order.take(ranking.order())
        return cls(
            order,
            done=np.zeros(len(order), np.bool_),
            before=int(ids[0]) + 1 if ranking else at.before,
            floor=candidates.floor,
            session=time.time_ns(),
            since_token=at.since_token_at(gathered),
            taken=at.taken,
            taken_after=taken_after,
            gathered=gathered,
            ranking=ranking,
        )

    @classmethod
    def resumed(cls, viewer: Viewer, at: RankedCursor) -> "Window | None":
        order = sessions.load(viewer.id, at.session)
        if order is None:
            return None
        done = unpack_flags(at.done, len(order))
        return cls(
            order, done, at.before, at.floor, at.session, at.since_token, at.taken, at.taken_after
        )

    def cursor(self, *, authors: Sequence[int], restarts: int) -> RankedCursor:
        done, run = np.packbits(self.done).tobytes(), tuple(authors[-diversity.MAX_RUN :])
        return RankedCursor(
            *(self.before, self.since_token, self.floor, self.session, done, run, restarts),
            taken=self.taken,
            taken_after=self.taken_after,
        )

    def explain(self, viewer: Viewer, posts: Sequence[VisiblePost]) -> Iterator[Explanation]:
        """Explain these posts' scores. A saved window is scored again, with current features."""
        ranking = self.ranking
        if ranking is None:
            entries = np.sort(self.order, order="id")[::-1]
            ids, authors = entries["id"].astype(np.int64), entries["author"].astype(np.int32)
            ranking = _rank(viewer, ids, authors, Account.objects.get(id=viewer.id).graph_version)
        return ranking.explain(post.id for post in posts)

    def admit(self, viewer: Viewer, batch: Entries, limit: int) -> list[VisiblePost]:
        return gate.admit(batch["id"], batch["author"], viewer, self.gathered, limit=limit)


def _rank(
    viewer: Viewer,
    ids: NDArray[np.int64],
    authors: NDArray[np.int32],
    graph_version: int,
    crowd: Sequence[int] = (),
    spent: float = 0,
) -> Ranking:
    history = sessions.seen(viewer.id)
    shown = impressions.count(history, ids, rejection=impressions.Kind.REJECTED_AT_HOME)
    return funnel.rank(
        viewer.id,
        ids,
        abs(authors),
        graph_version=graph_version,
        shown=shown,
        crowd=crowd,
        spent=spent,
    )
