"""Scorers: each turns a batch of features into a number for each post."""

import logging
import math
import time
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from core.db.sql import short_lock_timeout
from ranking.features import NAMES, Features
from ranking.models import Ranker

CHECK_SECONDS = 3.0
DEFAULT_WEIGHTS = {
    "age_hours": -1.2,
    "newer_posts": -0.2,
    "just_posted": 0.2,
    "likes": 0.6,
    "replies": 0.3,
    "reposts": 0.6,
    "quiet_minutes": -0.5,
    "has_image": 0.2,
    "has_video": 0.3,
    "is_repost": -0.2,
    "predicted_engagement": 0.05,
    "affinity": 0.6,
    "reverse_affinity": 0.1,
    "author_hides": -1.0,
    "just_followed": 0.7,
}
"""What the score gains when a flag is set, or each time that any other feature doubles."""
LIGHT_NAMES = tuple(DEFAULT_WEIGHTS)

Scores = NDArray[np.floating[Any]]
Array = NDArray[np.float32]

logger = logging.getLogger(__name__)

# For such small matrices, BLAS's threads cost more to wake than they save, and then busy-wait.
threadpool_limits(1, user_api="blas")


class Scorer(Protocol):
    """The interface of the class that FEEDSITE_SCORER names. It is built with no arguments."""

    def score(self, features: Features) -> Scores:
        """Return a number for each row. Higher comes first, and ties go to the newer post."""


@cache
def _weights(names: tuple[str, ...]) -> NDArray[np.float32]:
    return np.array([DEFAULT_WEIGHTS.get(name, 0) for name in names], dtype=np.float32)


class DefaultScorer:
    """Scores with the default weights, which is cheap enough for every candidate."""

    def score(self, features: Features) -> Scores:
        return features.doublings() @ _weights(features.names)


@dataclass(frozen=True)
class NetworkScorer:
    """One trained model as plain arrays, which is run with numpy and stored as JSON."""

    low: Array
    high: Array
    """The range of each input in training."""
    layers: list[tuple[Array, Array]]
    """Weights and biases, with a ReLU between each layer and the next."""

    def score(self, features: Features) -> Scores:
        # The model is valid only in the range that it was trained on (a site may have had no
        # video, for instance), so the default weights score the part outside that range.
        inputs = features.doublings()
        clipped = np.minimum(np.maximum(inputs, self.low), self.high)
        return self._predict(clipped) + (inputs - clipped) @ _weights(features.names)

    def _predict(self, inputs: Array) -> Array:
        """Return the log odds of engagement, up to a constant."""
        for weights, biases in self.layers:
            outputs = inputs @ weights
            outputs += biases
            inputs = np.maximum(outputs, 0)
        return outputs[:, 0]

    def to_json(self) -> dict[str, Any]:
        return {
            "features": list(NAMES),
            "low": self.low.tolist(),
            "high": self.high.tolist(),
            "layers": [[weights.tolist(), biases.tolist()] for weights, biases in self.layers],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "NetworkScorer | None":
        """Return None for a model that another release trained on other features."""
        if stored.get("features") != list(NAMES):
            return None
        array = partial(np.array, dtype=np.float32)
        layers = [(array(weights), array(biases)) for weights, biases in stored["layers"]]
        return cls(array(stored["low"]), array(stored["high"]), layers)


class ModelScorer:
    """The live trained model, or else the default weights."""

    def __init__(self) -> None:
        self._live: tuple[Ranker | None, Scorer] = (None, DefaultScorer())
        self._checked_at = -math.inf

    def score(self, features: Features) -> Scores:
        return self.live().score(features)

    def live(self) -> Scorer:
        if time.monotonic() - self._checked_at >= CHECK_SECONDS:
            with short_lock_timeout():
                live = Ranker.objects.filter(is_live=True).defer("weights").first()
                if live != self._live[0]:
                    self._live = live, scorer_of(live)
            self._checked_at = time.monotonic()
        return self._live[1]


def scorer_of(ranker: Ranker | None) -> Scorer:
    if ranker is None:
        return DefaultScorer()
    if scorer := NetworkScorer.from_json(ranker.weights):
        return scorer
    logger.warning("%s has other features than this release. Run `feedsite ranker train`.", ranker)
    return DefaultScorer()
