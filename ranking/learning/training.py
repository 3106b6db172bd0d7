"""Training on the site's own history, and putting the result live if it is better."""

import numpy as np

from ranking.actions import make_live
from ranking.learning import site_history
from ranking.learning.fitting import MOST_EVENTS, Examples
from ranking.learning.history import require
from ranking.learning.metrics import Trial, ndcg
from ranking.learning.replay import at_most, replay
from ranking.models import Ranker
from ranking.scorers import NetworkScorer, scorer_of

TRAINING_SHARE = 0.8
LEAST_HELD_OUT = 20
MOST_HELD_OUT = 25_000


def train() -> Ranker:
    history = site_history.load()
    earlier, later = history.split(TRAINING_SHARE)
    earlier, later = at_most(MOST_EVENTS, earlier), at_most(MOST_HELD_OUT, later)

    examples = Examples(len(earlier))
    for choice in replay(history, earlier, label="Replaying"):
        examples.add(choice)
    network = examples.fit()

    incumbent = scorer_of(Ranker.objects.filter(is_live=True).first())
    scorers = {"new": NetworkScorer(network), "incumbent": incumbent}
    trial = Trial.run(scorers, replay(history, later, label="Comparing"))
    require(len(trial.viewers), LEAST_HELD_OUT, "to hold out")
    # Ranking a post high counts against a scorer if the viewer then hid it.
    sign = np.where(trial.is_hide, -1, 1)
    score, to_beat = (float((sign * ndcg(trial.places[name])).mean()) for name in scorers)

    ranker = Ranker.objects.create(
        weights=network.to_json(),
        score=score,
        incumbent_score=to_beat,
        events=examples.events,
        held_out_events=len(trial.viewers),
    )
    if score > to_beat:
        make_live(ranker)
    return ranker
