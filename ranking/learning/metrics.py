"""Ranking metrics: how high a scorer ranks the post that was acted on, over many events."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ranking.learning.replay import Choice
from ranking.scorers import Scorer, Scores

PAGE = 20
CONFIDENCE = 0.95

Ranks = NDArray[np.int64]
Values = NDArray[np.float64]
ScoreFunction = Callable[[Choice], Scores]


def scores_of(scorer: Scorer) -> ScoreFunction:
    return lambda choice: scorer.score(choice.features)


def ndcg(ranks: Ranks) -> Values:
    """With one relevant post, the ideal ranking's gain is 1."""
    return np.where(ranks <= PAGE, 1 / np.log2(ranks + 1), 0.0)


METRICS: dict[str, Callable[[Ranks], NDArray[Any]]] = {
    f"ndcg@{PAGE}": ndcg,
    f"recall@{PAGE}": lambda ranks: ranks <= PAGE,
    "mrr": lambda ranks: 1 / ranks,
}


def rank_of(row: int, scores: Scores) -> Ranks:
    """Return the row's rank, from 1, along the last axis. Ties go to the earlier (newer) row."""
    own = scores[..., row, None]
    ahead = (scores[..., :row] >= own).sum(axis=-1) + (scores[..., row + 1 :] > own).sum(axis=-1)
    return np.asarray(ahead + 1)


@dataclass(frozen=True)
class EventRanks:
    """For each event: its viewer, whether it was a hide, and the rank that each scorer gave."""

    viewers: NDArray[np.int64]
    is_hide: NDArray[np.bool_]
    ranks: dict[str, Ranks]

    @classmethod
    def run(cls, scorers: Mapping[str, ScoreFunction], choices: Iterable[Choice]) -> "EventRanks":
        rows = []
        for choice in choices:
            scores = np.array([score(choice) for score in scorers.values()])
            rows.append([choice.viewer, choice.is_hide, *rank_of(choice.chosen, scores)])
        return cls.of(rows, list(scorers))

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]], names: Sequence[str]) -> "EventRanks":
        viewers, is_hide, *ranks = np.array(rows, dtype=np.int64).reshape(-1, len(names) + 2).T
        return cls(viewers, is_hide.astype(bool), dict(zip(names, ranks, strict=True)))


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Values, viewers: NDArray[np.int64]) -> "Estimate":
        """Estimate a mean that is between 0 and 1."""
        mean = float(values.mean())
        margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * standard_error(values, viewers)
        return cls(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))


def standard_error(values: Values, viewers: NDArray[np.int64]) -> float:
    """Return that of the mean. One viewer's events resemble each other, so it is clustered."""
    clusters = np.unique(viewers, return_inverse=True)[1]
    residuals = np.bincount(clusters, weights=values - values.mean())
    if len(residuals) < 2:
        return math.inf
    return float(np.sqrt(residuals.var(ddof=1) * len(residuals))) / len(values)


def wins_by_more_than_noise(gains: Values, viewers: NDArray[np.int64]) -> bool:
    """Return whether the confidence interval of the mean gain per event is wholly above zero."""
    degrees = len(np.unique(viewers)) - 1
    if not degrees:
        return False
    # Student's t widens the interval when there are few viewers.
    margin = stats.t.ppf((1 + CONFIDENCE) / 2, degrees) * standard_error(gains, viewers)
    return bool(gains.mean() > margin)
