"""The formulas that a model must beat, and the tuning of their decays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranking.features import Features
from ranking.learning.metrics import ndcg, place_of
from ranking.learning.replay import Choice
from ranking.scorers import Scores

Signal = Callable[[Features], Scores]


def engagements(features: Features) -> Scores:
    return features["likes"] + features["replies"] + features["reposts"]


def affinity(features: Features) -> Scores:
    return features["affinity"]


@dataclass(frozen=True)
class Decay:
    """Divides a score by 2^(age / half-life) and by (age + offset)^gravity. Times are in hours."""

    half_life: float = np.inf
    gravity: float = 0
    offset: float = 1

    def __str__(self) -> str:
        if self.gravity:
            return f"1 / (hours + {self.offset:g})^{self.gravity:g}"
        return f"half-life of {self.half_life:g} hours"


DECAYS = [
    *(Decay(half_life=2.0**power) for power in range(-6, 13)),
    *(
        Decay(gravity=gravity, offset=offset)
        for gravity in (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8)
        for offset in (0.01, 0.1, 2)
    ),
]


class Newest:
    def score(self, features: Features) -> Scores:
        return -features["newer_posts"]


class MostEngaged:
    def score(self, features: Features) -> Scores:
        return engagements(features)


class Decayed:
    """Scores log2((1 + signal) * decay), a row for each of the decays."""

    def __init__(self, signal: Signal, *decays: Decay) -> None:
        self.signal, self.decays = signal, decays
        shapes = np.array([(decay.half_life, decay.gravity, decay.offset) for decay in decays])
        self._half_life, self._gravity, self._offset = shapes.T[..., None]

    def score_each(self, features: Features) -> Scores:
        age = features["age_hours"]
        fading = age / self._half_life + self._gravity * np.log2(age + self._offset)
        return np.asarray(np.log2(1 + self.signal(features)) - fading)

    def score(self, features: Features) -> Scores:
        return np.asarray(self.score_each(features)[0])


class Tuner:
    """Finds the decay that gives a signal its best NDCG on the choices that it is shown."""

    def __init__(self, signal: Signal) -> None:
        self._all = Decayed(signal, *DECAYS)
        self._gains = np.zeros(len(DECAYS))

    def add(self, choice: Choice) -> None:
        if not choice.is_hide:
            self._gains += ndcg(place_of(choice.chosen, self._all.score_each(choice.features)))

    def best(self) -> Decayed:
        return Decayed(self._all.signal, DECAYS[self._gains.argmax()])
