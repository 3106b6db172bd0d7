"""How high a ranking put the post that was acted on, summed up over many events."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.learning.replay import Choice
from ranking.scorers import Scorer, Scores

PAGE = 20
CONFIDENCE = 0.95

Places = NDArray[np.int64]
Values = NDArray[np.float64]


def ndcg(places: Places) -> Values:
    """With one relevant post, the ideal ranking's gain is 1."""
    return np.where(places <= PAGE, 1 / np.log2(places + 1), 0.0)


METRICS: dict[str, Callable[[Places], NDArray[Any]]] = {
    f"ndcg@{PAGE}": ndcg,
    f"recall@{PAGE}": lambda places: places <= PAGE,
    "mrr": lambda places: 1 / places,
}


def place_of(row: int, scores: Scores) -> Places:
    """Count from 1 along the last axis. Rows are newest first, so ties go to the newer post."""
    own = scores[..., row, None]
    ahead = (scores[..., :row] >= own).sum(axis=-1) + (scores[..., row + 1 :] > own).sum(axis=-1)
    return np.asarray(ahead + 1)


@dataclass(frozen=True)
class Trial:
    """A value per event: whose it was, whether it was a hide, and where each scorer placed it."""

    viewers: NDArray[np.int64]
    is_hide: NDArray[np.bool_]
    places: dict[str, Places]

    @classmethod
    def run(cls, scorers: Mapping[str, Scorer], choices: Iterable[Choice]) -> "Trial":
        rows = []
        for choice in choices:
            scores = np.array([scorer.score(choice.features) for scorer in scorers.values()])
            rows.append([choice.viewer, choice.is_hide, *place_of(choice.chosen, scores)])
        viewers, is_hide, *places = np.array(rows, dtype=np.int64).reshape(-1, len(scorers) + 2).T
        return cls(viewers, is_hide.astype(bool), dict(zip(scorers, places, strict=True)))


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
