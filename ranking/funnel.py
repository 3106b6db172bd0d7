"""Ranking a window: the default weights score all candidates, then the model scores the best."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ranking import deadline, post_store, viewer_store
from ranking.features import NAMES, compute_features
from ranking.scorers import LIGHT_NAMES, DefaultScorer
from ranking.signals import Signals, seconds_of

MAX_CANDIDATES = 2_000
SHORTLIST = 300
OWN_POST_FIRST_SECONDS = 600

# Tiers, in the order that they are shown. A score orders posts only within a tier.
TIERS = ("own new post", "shortlisted", "not shortlisted", "seen, shortlisted", "seen")
_OWN, _SHORTLISTED, _SEEN_SHORTLISTED = 0, 1, 3


class Explanation(Struct):
    """Why a post has its position: first its tier, then its score, then the diversity limits."""

    id: str
    tier: str
    score: float
    """The model's score if the post was shortlisted, and otherwise the light scorer's."""
    features: dict[str, float]


@dataclass(slots=True)
class Ranking:
    ids: NDArray[np.int64]
    signals: Signals
    tiers: NDArray[np.int8]
    scores: NDArray[np.float64]
    scoring_seconds: float

    def order(self) -> NDArray[np.intp]:
        """Return the candidates' indices, best first. Own posts and ties go newest first."""
        return np.lexsort((-self.scores * (self.tiers != _OWN), self.tiers))

    def explain(self, posts: Iterable[int]) -> Iterator[Explanation]:
        rows = compute_features(self.signals).values
        for post in posts:
            [index] = np.flatnonzero(self.ids == post)
            values = dict(zip(NAMES, rows[index].tolist(), strict=True))
            tier, score = TIERS[self.tiers[index]], float(self.scores[index])
            yield Explanation(str(post), tier, score, values)


def rank(
    viewer: int,
    ids: NDArray[np.int64],
    authors: NDArray[np.int32],
    *,
    graph_version: int,
    seen: NDArray[np.int64],
) -> Ranking:
    """Score candidates that are given newest first. Raises `RankingFailed` if that fails."""
    with deadline.as_ranking_failure():
        signals = load_signals(viewer, ids, authors, graph_version=graph_version)
        scores = DefaultScorer().score(compute_features(signals, LIGHT_NAMES)).astype(np.float64)
        has_model = deadline.has_model()
    tiers = np.full(len(ids), _SHORTLISTED, np.int8)
    tiers[_indices_of(seen, among=ids)] = _SEEN_SHORTLISTED

    started = time.perf_counter()
    if has_model:
        is_seen = tiers == _SEEN_SHORTLISTED
        shortlist = _best(scores - is_seen * (np.ptp(scores) + 1), count=SHORTLIST)
        scores[shortlist] = deadline.score(compute_features(signals).take(shortlist))
        tiers += 1
        tiers[shortlist] -= 1

    tiers[(authors == viewer) & (signals.ages < OWN_POST_FIRST_SECONDS)] = _OWN
    return Ranking(ids, signals, tiers, scores, time.perf_counter() - started)


def load_signals(
    viewer: int, ids: NDArray[np.int64], authors: NDArray[np.int32], *, graph_version: int
) -> Signals:
    """Look up candidates that are given newest first. With warm caches, it is one Redis call."""
    now = time.time()
    ages = now - seconds_of(ids)
    posts = post_store.read(ids, ages=ages, now=now)
    affinities, activity = viewer_store.read(viewer, authors, graph_version=graph_version, now=now)
    return Signals(now, ages, posts, affinities, activity)


def _best(scores: NDArray[np.float64], *, count: int) -> NDArray[np.intp]:
    """Return the indices of the highest scores, in index order. It avoids a full sort."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    chosen = scores > least
    chosen[np.flatnonzero(scores == least)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)


def _indices_of(wanted: NDArray[np.int64], *, among: NDArray[np.int64]) -> NDArray[np.intp]:
    """Find `wanted` in the descending `among`. This is several times faster than `np.isin`."""
    indices = len(among) - 1 - among[::-1].searchsorted(wanted)
    return indices.compress(among.take(indices) == wanted)
