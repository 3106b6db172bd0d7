"""Ranking a window: the default weights score all candidates, then the model scores the best."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ranking import deadline, diversity, impressions, post_store, time_limit, viewer_store
from ranking.features import NAMES, compute_features
from ranking.scorers import LIGHT_NAMES, DefaultScorer
from ranking.signals import Signals, seconds_of

MAX_CANDIDATES = 2_000
SHORTLIST = 300
OWN_POST_FIRST_SECONDS = 600

# Tiers, in the order that they are shown. A score orders posts only within a tier.
TIERS = ("own new post", "shortlisted", "not shortlisted", "rejected before")
_OWN, _SHORTLISTED, _NOT_SHORTLISTED, _REJECTED = range(4)


class Explanation(Struct):
    """Why a post has its position: its tier, its score, its impressions, then diversity."""

    id: str
    tier: str
    score: float
    """The model's score if the post was shortlisted, and otherwise the light scorer's."""
    impressions: int
    features: dict[str, float]


@dataclass(slots=True)
class Ranking:
    ids: NDArray[np.int64]
    authors: NDArray[np.int32]
    shown: NDArray[np.float64]
    in_crowd: NDArray[np.bool_] | None
    signals: Signals
    tiers: NDArray[np.int8]
    scores: NDArray[np.float64]
    scoring_seconds: float

    def order(self, *shares: diversity.Share) -> NDArray[np.intp]:
        """Return the candidates' indices, best first. Own posts and ties go newest first."""
        order = np.lexsort((-self.scores * (self.tiers != _OWN), self.tiers))
        start, end = self.tiers.take(order).searchsorted([_SHORTLISTED, _REJECTED])
        scored = order[start:end]
        is_old = self.signals.ages > impressions.OLD_SECONDS
        if self.in_crowd is not None:
            # Diversity alone would let two authors share every page.
            others = scored.compress(~(self.in_crowd | is_old).take(scored))
            _, best = np.unique(self.authors.take(others), return_index=True)
            is_best = np.zeros(len(order), np.bool_)
            is_best[others.take(best)] = True
            shares = (diversity.Share(is_best, one_in=2), *shares)
        scored = diversity.promoted(scored, *shares)
        lowered = impressions.lowered(self.shown.take(scored), is_old=is_old.take(scored))
        order[start:end] = scored.take(lowered)
        return order

    def explain(self, posts: Iterable[int]) -> Iterator[Explanation]:
        rows = compute_features(self.signals).values
        for post in posts:
            [index] = np.flatnonzero(self.ids == post)
            values = dict(zip(NAMES, rows[index].tolist(), strict=True))
            tier, score = TIERS[self.tiers[index]], float(self.scores[index])
            shown = int(self.shown[index]) % impressions.REJECTED
            yield Explanation(str(post), tier, score, shown, values)


def rank(
    viewer: int,
    ids: NDArray[np.int64],
    authors: NDArray[np.int32],
    *,
    graph_version: int,
    shown: NDArray[np.float64],
    crowd: Sequence[int] = (),
    interest: NDArray[np.float32] | None = None,
    spent: float = 0,
) -> Ranking:
    """Score candidates that are given newest first. Raises `RankingFailed` if that fails.

    `shown` has each one's impressions, and `crowd` the few authors who wrote most of them.
    `interest` is given for For You. The page has `spent` so many seconds of its time limit.
    """
    started = time.perf_counter()
    tiers = np.full(len(ids), _SHORTLISTED, np.int8)
    is_rejected = shown >= impressions.REJECTED
    in_crowd = np.isin(authors, crowd) if crowd else None
    with deadline.as_ranking_failure(), time_limit.within(deadline.LIMIT_SECONDS - spent):
        signals = load_signals(viewer, ids, authors, graph_version=graph_version)
        signals.interest = interest
        signals.note_shown(shown)
        has_model = deadline.has_model(signals.feed)
        features = compute_features(signals, NAMES if has_model else LIGHT_NAMES)
        scores = DefaultScorer().score(features.only(LIGHT_NAMES)).astype(np.float64)
        if has_model:
            shortlist = _shortlist(scores, is_rejected, in_crowd)
            scores[shortlist] = deadline.score(features.take(shortlist))
            tiers[:] = _NOT_SHORTLISTED
            tiers[shortlist] = _SHORTLISTED

    tiers[is_rejected] = _REJECTED
    tiers[(authors == viewer) & (signals.ages < OWN_POST_FIRST_SECONDS)] = _OWN
    return Ranking(
        ids, authors, shown, in_crowd, signals, tiers, scores, time.perf_counter() - started
    )


def load_signals(
    viewer: int, ids: NDArray[np.int64], authors: NDArray[np.int32], *, graph_version: int
) -> Signals:
    """Look up candidates that are given newest first. With warm caches, it is one Redis call."""
    now = time.time()
    ages = now - seconds_of(ids)
    posts = post_store.read(ids, ages=ages, now=now)
    affinities, activity = viewer_store.read(viewer, authors, graph_version=graph_version, now=now)
    return Signals(now, ages, posts, affinities, activity)


def _shortlist(
    scores: NDArray[np.float64], is_rejected: NDArray[np.bool_], in_crowd: NDArray[np.bool_] | None
) -> NDArray[np.intp]:
    """Choose the best posts. A crowd gets more than half only if the others leave room."""
    is_last = is_rejected
    if in_crowd is not None:
        [theirs] = (in_crowd & ~is_rejected).nonzero()
        is_last = is_rejected | in_crowd
        is_last[theirs.take(_best(scores.take(theirs), count=SHORTLIST // 2))] = False
    return _best(scores - is_last * (np.ptp(scores) + 1), count=SHORTLIST)


def _best(scores: NDArray[np.float64], *, count: int) -> NDArray[np.intp]:
    """Return the indices of the highest scores, in index order. It avoids a full sort."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    chosen = scores > least
    chosen[np.flatnonzero(scores == least)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
