"""Scorers: from a batch of features to a number for each post."""

import logging
import math
import time
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from core.db.sql import Statement, short_lock_timeout
from ranking.features import Features
from ranking.models import Ranker
from ranking.network import Network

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
"""What a flag adds to the score, or each doubling of any other feature."""
LIGHT_NAMES = tuple(DEFAULT_WEIGHTS)

Scores = NDArray[np.floating[Any]]

logger = logging.getLogger(__name__)

_LIVE_ID = Statement("SELECT id FROM ranking_ranker WHERE is_live")

# For matrices this small, waking BLAS's threads costs more than the product, and they then spin.
threadpool_limits(1, user_api="blas")


class Scorer(Protocol):
    """What FEEDSITE_SCORER names. It is built with no arguments."""

    def score(self, features: Features) -> Scores:
        """Return a number for each row. Higher comes first, and ties go to the newer post."""


@cache
def _weights(names: tuple[str, ...]) -> NDArray[np.float32]:
    return np.array([DEFAULT_WEIGHTS.get(name, 0) for name in names], dtype=np.float32)


def light_scores(features: Features) -> Scores:
    """Score with the default weights, which is cheap enough for every candidate."""
    return features.doublings() @ _weights(features.names)


class DefaultScorer:
    def score(self, features: Features) -> Scores:
        return light_scores(features)


class NetworkScorer:
    """One trained model."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def score(self, features: Features) -> Scores:
        # The model knows nothing beyond the range that it was trained on, such as of video on a
        # site that had none, so the default weights judge the excess.
        inputs = features.doublings()
        familiar = np.minimum(np.maximum(inputs, self._network.low), self._network.high)
        return self._network.predict(familiar) + (inputs - familiar) @ _weights(features.names)


class ModelScorer:
    """The live trained model, or else the default weights."""

    def __init__(self) -> None:
        self._live: tuple[int | None, Scorer] = (None, DefaultScorer())
        self._checked_at = -math.inf

    def score(self, features: Features) -> Scores:
        return self.live().score(features)

    def live(self) -> Scorer:
        if time.monotonic() - self._checked_at >= CHECK_SECONDS:
            with short_lock_timeout():
                self._check()
        return self._live[1]

    def _check(self) -> None:
        live = _LIVE_ID.value()
        if live != self._live[0]:
            self._live = live, scorer_of(Ranker.objects.filter(id=live).first())
        self._checked_at = time.monotonic()


def scorer_of(ranker: Ranker | None) -> Scorer:
    if ranker is None:
        return DefaultScorer()
    if network := Network.from_json(ranker.weights):
        return NetworkScorer(network)
    logger.warning("%s has other features than this release. Run `feedsite ranker train`.", ranker)
    return DefaultScorer()
