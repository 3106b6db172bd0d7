"""Scorers: each turns a batch of features into a number for each post."""

import logging
import math
import time
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ranking.features import NAMES, Features
from ranking.models import Ranker
from ranking.signals import Feed
from ranking.time_limit import loading

CHECK_SECONDS = 3.0
FORMAT_1_WEIGHTS = {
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
"""The default weights of a stored model that does not carry its own."""
DEFAULT_WEIGHTS = {
    "age_hours": -1.2,
    "age_minutes": -0.3,
    "newer_posts": -0.2,
    "just_posted": 0.2,
    "new_since_visit": 0.5,
    "engagers": 0.5,
    "engagers_hour": 0.1,
    "idle_minutes": -0.6,
    "recent_similarity": 0.25,
    "similar_interest": 0.6,
    "has_image": 0.2,
    "has_video": 0.3,
    "is_repost": -0.2,
    "predicted_engagement": 0.05,
    "affinity": 0.5,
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
    names: tuple[str, ...] = NAMES
    """Its inputs. An older model has fewer than this release computes."""
    beyond: Array = field(default_factory=lambda: _weights(NAMES))
    """The default weights at the time of training."""

    def score(self, features: Features) -> Scores:
        # The model is valid only in the range that it was trained on (a site may have had no
        # video, for instance), so the default weights score the part outside that range.
        inputs = features.only(self.names).doublings()
        clipped = np.maximum(inputs, self.low)
        inputs -= np.minimum(clipped, self.high, out=clipped)
        return self._predict(clipped) + inputs @ self.beyond

    def _predict(self, inputs: Array) -> Array:
        """Return the log odds of engagement, up to a constant."""
        *hidden, (last_weights, last_biases) = self.layers
        for weights, biases in hidden:
            inputs = inputs @ weights
            inputs += biases
            np.maximum(inputs, 0, out=inputs)
        return (inputs @ last_weights + last_biases)[:, 0]

    def to_json(self) -> dict[str, Any]:
        return {
            "features": list(self.names),
            "beyond": self.beyond.tolist(),
            "low": self.low.tolist(),
            "high": self.high.tolist(),
            "layers": [[weights.tolist(), biases.tolist()] for weights, biases in self.layers],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "NetworkScorer | None":
        """Return None for a model that needs a feature which this release does not have."""
        names = tuple(stored.get("features", ()))
        if not names or not set(names) <= set(NAMES):
            return None
        beyond = stored.get("beyond") or [FORMAT_1_WEIGHTS.get(name, 0) for name in names]
        array = partial(np.array, dtype=np.float32)
        layers = [(array(weights), array(biases)) for weights, biases in stored["layers"]]
        return cls(array(stored["low"]), array(stored["high"]), layers, names, array(beyond))


class ModelScorer:
    """The live trained model of the features' feed, or else the default weights."""

    def __init__(self) -> None:
        self._live: dict[str, tuple[Ranker | None, Scorer]] = dict.fromkeys(
            Feed, (None, DefaultScorer())
        )
        self._checked_at = -math.inf

    def score(self, features: Features) -> Scores:
        return self.live(features.feed).score(features)

    def live(self, feed: Feed = Feed.HOME) -> Scorer:
        if time.monotonic() - self._checked_at >= CHECK_SECONDS:
            with loading():
                live = {r.feed: r for r in Ranker.objects.filter(is_live=True).defer("weights")}
                for name, (known, _) in self._live.items():
                    if live.get(name) != known:
                        self._live[name] = live.get(name), scorer_of(live.get(name))
            self._checked_at = time.monotonic()
        return self._live[feed][1]


def scorer_of(ranker: Ranker | None) -> Scorer:
    if ranker is None:
        return DefaultScorer()
    if scorer := NetworkScorer.from_json(ranker.weights):
        return scorer
    logger.warning("%s has other features than this release. Run `feedsite ranker train`.", ranker)
    return DefaultScorer()
