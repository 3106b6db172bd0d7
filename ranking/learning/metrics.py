"""Ranking metrics: how high a scorer ranks the post that was acted on, over many events."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.features import Features
from ranking.learning.replay import Choice
from ranking.scorers import Scores

PAGE = 20
CONFIDENCE = 0.95

Ranks = NDArray[np.int64]
Values = NDArray[np.float64]
ScoreFunction = Callable[[Features], Scores]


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
            scores = np.array([score(choice.features) for score in scorers.values()])
            rows.append([choice.viewer, choice.is_hide, *rank_of(choice.chosen, scores)])
        viewers, is_hide, *ranks = np.array(rows, dtype=np.int64).reshape(-1, len(scorers) + 2).T
        return cls(viewers, is_hide.astype(bool), dict(zip(scorers, ranks, strict=True)))


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Values, viewers: NDArray[np.int64]) -> "Estimate":
        """One viewer's events resemble each other, so the standard error is clustered by viewer."""
        mean, clusters = float(values.mean()), np.unique(viewers, return_inverse=True)[1]
        residuals = np.bincount(clusters, weights=values - mean)
        if len(residuals) < 2:
            return cls(mean, 0.0, 1.0)
        error = float(np.sqrt(residuals.var(ddof=1) * len(residuals))) / len(values)
        margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error
        return cls(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))
