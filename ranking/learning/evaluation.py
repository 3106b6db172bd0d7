"""Comparing the production scorers with four baseline formulas on a history."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cache

import numpy as np

from ranking.learning.fitting import MAX_EVENTS, Examples
from ranking.learning.history import History, require
from ranking.learning.metrics import (
    METRICS,
    Estimate,
    EventRanks,
    ScoreFunction,
    ndcg,
    rank_of,
    scores_of,
)
from ranking.learning.replay import Choice, at_most, replay
from ranking.scorers import DefaultScorer, Scores
from ranking.signals import Interaction, Records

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


def log_decays(decays: Sequence[Decay], ages: Scores) -> Scores:
    """Return log2 of the divisor: a row for each decay, and a column for each age."""
    half_life, gravity, offset = _shapes(tuple(decays))
    return np.asarray(ages / half_life + gravity * np.log2(ages + offset))


@cache
def _shapes(decays: tuple[Decay, ...]) -> Scores:
    return np.array([astuple(decay) for decay in decays]).T[..., None]


class Decayed:
    """Scores log2((1 + base score) * decay). `score_each` gives a row for each decay."""

    def __init__(self, base: ScoreFunction, *decays: Decay) -> None:
        self.base, self.decays = base, decays

    def score_each(self, choice: Choice) -> Scores:
        log_decay = log_decays(self.decays, choice.features["age_hours"])
        return np.asarray(np.log2(1 + self.base(choice)) - log_decay)

    def score(self, choice: Choice) -> Scores:
        return np.asarray(self.score_each(choice)[0])


class Tuner:
    """Finds the decay that gives a base score its best NDCG on the choices that are added."""

    def __init__(self, base: ScoreFunction) -> None:
        self._all = Decayed(base, *DECAYS)
        self._gains = np.zeros(len(DECAYS))

    def add(self, choice: Choice) -> None:
        if not choice.is_hide:
            self._gains += ndcg(rank_of(choice.chosen, self._all.score_each(choice)))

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

    @classmethod
    def of(
        cls, results: EventRanks, decays: dict[str, Decay], *, trained_on: int, out_of: int
    ) -> "Report":
        estimates = {
            metric: {
                name: Estimate.of(measure(ranks), results.viewers)
                for name, ranks in results.ranks.items()
            }
            for metric, measure in METRICS.items()
        }
        tested = len(results.viewers)
        return cls(estimates, decays, trained_on, tested, out_of - tested)


def split_for_testing(history: History) -> tuple[Records, Records]:
    earlier, later = history.split(TRAINING_SHARE)
    return at_most(MAX_EVENTS, earlier), later[later["act"] != Interaction.HIDE]


def _engagements(choice: Choice) -> Scores:
    return choice.engagements


def evaluate(history: History) -> Report:
    earlier, later = split_for_testing(history)
    examples = Examples(len(earlier))
    tuners = {"hot": Tuner(_engagements), "affinity": Tuner(lambda c: c.features["affinity"])}
    for choice in replay(history, earlier, label="Replaying the training part"):
        examples.add(choice)
        for tuner in tuners.values():
            tuner.add(choice)
    tuned = {name: tuner.best() for name, tuner in tuners.items()}
    scorers: dict[str, ScoreFunction] = {
        "newest": lambda choice: -choice.features["newer_posts"],
        "popular": _engagements,
        **{name: formula.score for name, formula in tuned.items()},
        "default": scores_of(DefaultScorer()),
        "trained": scores_of(examples.fit()),
    }

    results = EventRanks.run(scorers, replay(history, later, label="Testing"))
    require(len(results.viewers), 1, "to test on")
    decays = {name: formula.decays[0] for name, formula in tuned.items()}
    return Report.of(results, decays, trained_on=examples.events, out_of=len(later))
