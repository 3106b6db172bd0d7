"""Putting a window of candidates in order: a light pass, then the model on the best of them."""

import time
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core import ids as post_ids
from ranking import deadline, features, stores
from ranking.features import Features
from ranking.scorers import light_scores

MAX_CANDIDATES = 2_000
SHORTLIST = 300
OWN_POST_LEADS_FOR = timedelta(minutes=10)

# Tiers, in the order that they are shown. A score orders posts only within a tier.
TIERS = ("own new post", "shortlisted", "not shortlisted", "seen, shortlisted", "seen")
_OWN, _SHORTLISTED, _REST, _SEEN_SHORTLISTED, _SEEN = range(len(TIERS))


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
    features: Features
    tiers: NDArray[np.int8]
    scores: NDArray[np.float64]
    scoring_seconds: float

    def order(self) -> NDArray[np.intp]:
        """Return the candidates' indices, best first. Own posts and ties go newest first."""
        return np.lexsort((np.where(self.tiers == _OWN, 0, -self.scores), self.tiers))

    def explain(self, post: int) -> Explanation:
        [index] = np.flatnonzero(self.ids == post)
        values = dict(zip(features.NAMES, self.features.values[index].tolist(), strict=True))
        return Explanation(str(post), TIERS[self.tiers[index]], float(self.scores[index]), values)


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
        batch = stores.gather(viewer, ids, authors, graph_version=graph_version)
        scores = light_scores(batch).astype(np.float64)
    is_seen = _among(ids, seen)
    tiers = np.where(is_seen, _SEEN, _REST).astype(np.int8)

    shortlist = _best(scores - is_seen * (np.ptp(scores) + 1), count=SHORTLIST)
    started = time.perf_counter()
    scores[shortlist] = deadline.score(batch.take(shortlist))
    scoring_seconds = time.perf_counter() - started
    tiers[shortlist] -= 1

    new_above = post_ids.span(timedelta(seconds=time.time()) - OWN_POST_LEADS_FOR)
    own = np.flatnonzero(authors == viewer)
    own = own[ids[own] > new_above]
    tiers[own] = _OWN
    return Ranking(ids, batch, tiers, scores, scoring_seconds)


def _best(scores: NDArray[np.float64], *, count: int) -> NDArray[np.intp]:
    """Return the indices of the highest scores, in their own order and without a sort."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    return np.flatnonzero(scores >= least)[:count]


def _among(descending: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Do what `np.isin` does, several times faster for knowing that the ids are in order."""
    ascending = descending[::-1]
    places = ascending.searchsorted(wanted).clip(max=len(ascending) - 1)
    found = np.zeros(len(ascending), np.bool_)
    found[places[ascending[places] == wanted]] = True
    return found[::-1]
