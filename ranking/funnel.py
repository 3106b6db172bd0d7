"""Putting a window of candidates in order: a light pass, then the model on the best of them."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ranking import deadline, stores
from ranking.features import NAMES, compute_features
from ranking.scorers import LIGHT_NAMES, light_scores
from ranking.signals import Signals

MAX_CANDIDATES = 2_000
SHORTLIST = 300
OWN_POST_LEADS_SECONDS = 600

# Tiers, in the order that they are shown. A score orders posts only within a tier.
TIERS = ("own new post", "shortlisted", "not shortlisted", "seen, shortlisted", "seen")
_OWN, _SHORTLISTED, _SEEN_SHORTLISTED = 0, 1, 3


class Explanation(Struct):
    """Why a post has its place: first its tier, then its score, then the rules of diversity."""

    id: str
    tier: str
    score: float
    """The model's if the post was shortlisted, and otherwise the light scorer's."""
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
    """Score candidates that are given newest first. Raises `ScoringFailed` if that fails."""
    with deadline.failing_softly():
        signals = stores.gather(viewer, ids, authors, graph_version=graph_version)
        scores = light_scores(compute_features(signals, LIGHT_NAMES)).astype(np.float64)
        has_model = deadline.has_model()
    tiers = np.full(len(ids), _SHORTLISTED, np.int8)
    tiers[_places_of(seen, among=ids)] = _SEEN_SHORTLISTED

    started = time.perf_counter()
    if has_model:
        is_seen = tiers == _SEEN_SHORTLISTED
        shortlist = _best(scores - is_seen * (np.ptp(scores) + 1), count=SHORTLIST)
        scores[shortlist] = deadline.score(compute_features(signals).take(shortlist))
        tiers += 1
        tiers[shortlist] -= 1

    tiers[(authors == viewer) & (signals.ages < OWN_POST_LEADS_SECONDS)] = _OWN
    return Ranking(ids, signals, tiers, scores, time.perf_counter() - started)


def _best(scores: NDArray[np.float64], *, count: int) -> NDArray[np.intp]:
    """Return the indices of the highest scores, in their own order and without a sort."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    chosen = scores > least
    chosen[np.flatnonzero(scores == least)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)


def _places_of(wanted: NDArray[np.int64], *, among: NDArray[np.int64]) -> NDArray[np.intp]:
    """Do what `np.isin` does, several times faster for knowing that the ids are in order."""
    places = len(among) - 1 - among[::-1].searchsorted(wanted)
    return places.compress(among.take(places) == wanted)
