"""Comparing the production scorers with four formulas on a history."""

from dataclasses import dataclass

from ranking.learning import baselines
from ranking.learning.baselines import Decay, Tuner
from ranking.learning.fitting import MOST_EVENTS, Examples
from ranking.learning.history import History, require
from ranking.learning.metrics import METRICS, Estimate, Trial
from ranking.learning.replay import at_most, replay
from ranking.scorers import DefaultScorer, NetworkScorer, Scorer
from ranking.signals import Act

TRAINING_SHARE = 0.7


@dataclass(frozen=True)
class Report:
    estimates: dict[str, dict[str, Estimate]]
    """By metric, then by ranker."""
    decays: dict[str, Decay]
    trained_on: int
    tested_on: int
    skipped: int
    """Test events whose post was not among the candidates."""


def evaluate(history: History) -> Report:
    earlier, later = history.split(TRAINING_SHARE)
    earlier, later = at_most(MOST_EVENTS, earlier), later[later["act"] != Act.HIDE]

    examples = Examples(len(earlier))
    tuners = {"hot": Tuner(baselines.engagements), "affinity": Tuner(baselines.affinity)}
    for choice in replay(history, earlier, label="Replaying the training part"):
        examples.add(choice)
        for tuner in tuners.values():
            tuner.add(choice)
    tuned = {name: tuner.best() for name, tuner in tuners.items()}
    scorers: dict[str, Scorer] = {
        "newest": baselines.Newest(),
        "popular": baselines.MostEngaged(),
        **tuned,
        "default": DefaultScorer(),
        "trained": NetworkScorer(examples.fit()),
    }

    trial = Trial.run(scorers, replay(history, later, label="Testing"))
    tested = len(trial.viewers)
    require(tested, 1, "to test on")
    estimates = {
        metric: {name: Estimate.of(measure(trial.places[name]), trial.viewers) for name in scorers}
        for metric, measure in METRICS.items()
    }
    decays = {name: formula.decays[0] for name, formula in tuned.items()}
    return Report(estimates, decays, examples.events, tested, len(later) - tested)
