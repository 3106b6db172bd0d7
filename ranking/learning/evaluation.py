"""Comparing the production scorers with four baseline formulas on a history."""

from dataclasses import dataclass

import numpy as np

from ranking.features import Features
from ranking.learning.fitting import MAX_EVENTS, Examples
from ranking.learning.history import History, require
from ranking.learning.metrics import METRICS, Estimate, EventRanks, ScoreFunction, ndcg, rank_of
from ranking.learning.replay import Choice, at_most, replay
from ranking.scorers import DefaultScorer, Scores
from ranking.signals import Interaction

TRAINING_SHARE = 0.7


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


class Decayed:
    """Scores log2((1 + base score) * decay). `score_each` gives a row for each decay."""

    def __init__(self, base: ScoreFunction, *decays: Decay) -> None:
        self.base, self.decays = base, decays
        shapes = np.array([(decay.half_life, decay.gravity, decay.offset) for decay in decays])
        self._half_life, self._gravity, self._offset = shapes.T[..., None]

    def score_each(self, features: Features) -> Scores:
        age = features["age_hours"]
        log_decay = age / self._half_life + self._gravity * np.log2(age + self._offset)
        return np.asarray(np.log2(1 + self.base(features)) - log_decay)

    def score(self, features: Features) -> Scores:
        return np.asarray(self.score_each(features)[0])


class Tuner:
    """Finds the decay that gives a base score its best NDCG on the choices that are added."""

    def __init__(self, base: ScoreFunction) -> None:
        self._all = Decayed(base, *DECAYS)
        self._gains = np.zeros(len(DECAYS))

    def add(self, choice: Choice) -> None:
        if not choice.is_hide:
            self._gains += ndcg(rank_of(choice.chosen, self._all.score_each(choice.features)))

    def best(self) -> Decayed:
        return Decayed(self._all.base, DECAYS[self._gains.argmax()])


@dataclass(frozen=True)
class Report:
    estimates: dict[str, dict[str, Estimate]]
    """Keyed by metric, then by ranker."""
    decays: dict[str, Decay]
    trained_on: int
    tested_on: int
    skipped: int
    """Test events whose post was not among the candidates."""


def _engagements(features: Features) -> Scores:
    return features["likes"] + features["replies"] + features["reposts"]


def evaluate(history: History) -> Report:
    earlier, later = history.split(TRAINING_SHARE)
    earlier, later = at_most(MAX_EVENTS, earlier), later[later["act"] != Interaction.HIDE]

    examples = Examples(len(earlier))
    tuners = {"hot": Tuner(_engagements), "affinity": Tuner(lambda features: features["affinity"])}
    for choice in replay(history, earlier, label="Replaying the training part"):
        examples.add(choice)
        for tuner in tuners.values():
            tuner.add(choice)
    tuned = {name: tuner.best() for name, tuner in tuners.items()}
    scorers: dict[str, ScoreFunction] = {
        "newest": lambda features: -features["newer_posts"],
        "popular": _engagements,
        **{name: formula.score for name, formula in tuned.items()},
        "default": DefaultScorer().score,
        "trained": examples.fit().score,
    }

    results = EventRanks.run(scorers, replay(history, later, label="Testing"))
    tested = len(results.viewers)
    require(tested, 1, "to test on")
    estimates = {
        metric: {
            name: Estimate.of(measure(results.ranks[name]), results.viewers) for name in scorers
        }
        for metric, measure in METRICS.items()
    }
    decays = {name: formula.decays[0] for name, formula in tuned.items()}
    return Report(estimates, decays, examples.events, tested, len(later) - tested)
