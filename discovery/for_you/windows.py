"""For You's windows. The first mixes every source, and later ones go back through the site."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core.outages import Outage
from core.redis.cache import cache_store
from discovery.for_you import site_posts
from discovery.for_you.shown import Shown
from feeds.read import crowding, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor
from feeds.read.orders import Order
from feeds.read.viewer import Viewer
from feeds.store.lists import Entries, entries_of
from ranking import deadline, diversity, for_you, funnel, impressions, interest_store
from ranking.deadline import RankingFailed
from ranking.diversity import Share
from ranking.for_you import Interest, Reason
from ranking.interest_store import Found
from ranking.signals import seconds_of

ONE_IN = {Reason.POPULAR: 5, Reason.SIMILAR: 3, Reason.FOLLOWING: 3}
"""The least share of each source. Later ones take places from earlier ones."""
NOT_JUST_NEW_ONE_IN = 1.25
"""The site's newest posts have the best age, so without a limit they would fill the first pages."""
FAMILIAR_IMPRESSIONS = 3
"""A post with so many impressions waits until the feed has no others."""

_NO_POSTS = np.empty(0, np.int64)
_NOBODY = np.empty(0, np.int32)
_NO_INTEREST = Found(Interest(np.empty(0, np.int64), np.empty(0, np.float32)), _NOBODY, _NOBODY)


@dataclass(slots=True)
class Window(Order):
    is_similar: NDArray[np.bool_]
    ranked: bool
    floor: int
    """The next window has the site's posts below this id. 0 if there are none."""
    sources: NDArray[np.int32] = field(default_factory=_NOBODY.copy)
    """The accounts that brought up the similar posts."""

    def saved(self) -> Entries:
        """Return the order, and then each source as an entry with the id 0."""
        sources = entries_of(np.zeros(len(self.sources), np.int64), self.sources)
        return np.concatenate([self.order, sources], dtype=self.order.dtype)


@dataclass(slots=True)
class Maker:
    """Makes the windows of one page. Once ranking has failed, they are newest first."""

    viewer: Viewer
    shown: Shown
    graph_version: int
    ranks: bool = True
    seconds: float = 0
    """What the page has spent of its time limit."""
    left_familiar: bool = False
    """Whether any window may have left out a familiar post."""
    _history: impressions.History | None = None

    def first(self, home: Candidates, *, floor: int, with_familiar: bool) -> Window:
        self.graph_version = home.graph_version
        familiar = _NO_POSTS if with_familiar else self._familiar()
        home = self._following(home, familiar)
        popular, newest = (
            posts[_is_outside(posts["id"], familiar)] for posts in site_posts.popular_and_newest()
        )
        similar, their_authors, alike = self._interest()
        is_new = _is_outside(similar.posts, familiar)
        similar = Interest(similar.posts[is_new], similar.scores[is_new])
        their_authors = their_authors[is_new]
        picked = for_you.pick_candidates(
            following=home.ids, similar=similar, popular=popular["id"], newest=newest["id"]
        )
        sources = home.authors, their_authors, popular["author"], newest["author"]
        authors = abs(np.concatenate(sources)).take(picked.origins)
        is_just_new = picked.origins >= sum(map(len, sources[:-1]))
        [kept] = ((authors != self.viewer.id) & ~self.shown.has(picked.ids)).nonzero()
        ids, reasons = picked.ids.take(kept), picked.reasons.take(kept)
        is_recent = seconds_of(ids) > time.time() - impressions.OLD_SECONDS
        has_share = is_recent & ~is_just_new.take(kept)
        shares = [Share(has_share, NOT_JUST_NEW_ONE_IN)]
        shares += [Share(has_share & (reasons == one), n) for one, n in ONE_IN.items()]
        posts = entries_of(ids, authors.take(kept))
        order, ranked = self._order(posts, picked.interest.take(kept), shares, home.crowd)
        is_similar = reasons.take(order) == Reason.SIMILAR
        return Window(
            posts.take(order), np.zeros(len(ids), np.bool_), is_similar, ranked, floor, alike
        )

    def below(self, before: int, *, own: bool, sweep: int, with_familiar: bool) -> Window:
        posts, floor = site_posts.older(
            self.viewer.id,
            before=before,
            own=own,
            each=site_posts.EACH_IN_SWEEP[sweep],
            skipped=self.shown.hashes_with(_NO_POSTS if with_familiar else self._familiar()),
        )
        order, ranked = self._order(posts, np.zeros(len(posts), np.float32), [], ())
        done, is_similar = np.zeros((2, len(posts)), np.bool_)
        return Window(posts.take(order), done, is_similar, ranked, floor)

    def _seen(self) -> impressions.History:
        if self._history is None:
            self._history = sessions.seen(self.viewer.id)
        return self._history

    def _familiar(self) -> NDArray[np.int64]:
        """Return the ascending ids of the posts that must wait for the others."""
        with suppress(Outage):
            posts = impressions.shown_often(self._seen(), least=FAMILIAR_IMPRESSIONS)
            posts = posts[~self.shown.has(posts)]
            self.left_familiar |= len(posts) > 0
            return posts
        return _NO_POSTS

    def _following(self, home: Candidates, familiar: NDArray[np.int64]) -> Candidates:
        """Return others' posts of the home feed, of which a crowd's are at most half."""
        home = home.newest(funnel.MAX_CANDIDATES)
        home.crowd = crowding.crowd_of(home.authors)
        with suppress(Outage):
            home, _ = crowding.extended(self.viewer, LatestCursor(), home)
        is_wanted = (abs(home.authors) != self.viewer.id) & _is_outside(home.ids, familiar)
        if home.crowd:
            in_crowd = np.isin(abs(home.authors), home.crowd) & is_wanted
            is_wanted &= ~in_crowd | (in_crowd.cumsum() <= for_you.FROM_FOLLOWING // 2)
        return home.where(is_wanted)

    def _interest(self) -> Found:
        started = time.perf_counter()
        try:
            cache_store().check()
            with deadline.as_ranking_failure():
                return interest_store.read(self.viewer.id, now=time.time())
        except (RankingFailed, Outage):
            self.ranks = False
            return _NO_INTEREST
        finally:
            self.seconds += time.perf_counter() - started

    def _order(
        self,
        posts: Entries,
        interest: NDArray[np.float32],
        shares: list[Share],
        crowd: tuple[int, ...],
    ) -> tuple[NDArray[np.intp], bool]:
        """Order posts that are given newest first. Also return whether a scorer did it."""
        if len(posts) and self.ranks:
            viewer, ids = self.viewer.id, posts["id"].astype(np.int64)
            with suppress(RankingFailed, Outage):
                rejection = impressions.Kind.REJECTED_ELSEWHERE
                ranking = funnel.rank(
                    viewer,
                    ids,
                    posts["author"].astype(np.int32),
                    graph_version=self.graph_version,
                    shown=impressions.count(self._seen(), ids, rejection=rejection),
                    crowd=crowd,
                    interest=interest,
                    spent=self.seconds,
                )
                self.seconds += ranking.scoring_seconds
                return ranking.order(*shares), True
        if len(posts):
            self.ranks = False
        return diversity.promoted(np.arange(len(posts)), *shares), self.ranks


def _is_outside(ids: NDArray[np.int64], ascending: NDArray[np.int64]) -> NDArray[np.bool_]:
    """This is several times faster than `np.isin`."""
    return ascending.searchsorted(ids, "left") == ascending.searchsorted(ids, "right")  # type: ignore[no-any-return]
