"""Comparing For You with three formulas that rank every earlier post, the same for everyone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ranking.features import HOUR
from ranking.learning.evaluation import DECAYS, Decay, Report, log_decays, split_for_testing
from ranking.learning.fitting import Examples
from ranking.learning.history import History, Queue, require
from ranking.learning.metrics import EventRanks, ndcg, rank_of
from ranking.learning.replay import Event, Replay, at_most, each_event, replay
from ranking.scorers import DefaultScorer, Scorer
from ranking.signals import Feed, Interaction, Records

TUNING_EVENTS = 2_000
HALF_LIVES = [decay for decay in DECAYS if not decay.gravity]
MISS = np.iinfo(np.int64).max - 1
"""The rank of a post that For You did not find, which every metric counts as zero."""


class Formulas:
    """`hot` decays a post's engagers by the post's age, and `trending` each by its own age."""

    def __init__(self, history: History, *, hot: list[Decay], trending: list[Decay]) -> None:
        self.replay = Replay(history)
        self._posted_at = history.posts["at"].copy()
        self._uncounted = Queue(self.replay.stores.engagers.firsts)
        self._hot = hot
        self._half_lives = np.array([decay.half_life * HOUR for decay in trending])
        self._engagers = np.zeros(len(history.posts), np.float32)
        # Logarithms of sums that use forward decay, so that their order holds as time passes.
        self._trends = np.full((len(trending), len(history.posts)), -np.inf)

    def ranks(
        self, events: Records, *, label: str
    ) -> Iterator[tuple[Event, list[NDArray[np.int64]]]]:
        """Yield the ranks under `newest`, each `hot` and each `trending`, for each open post."""
        for event in each_event(events, label=label):
            self._advance(event.at)
            rows = np.arange(self._posted_at.searchsorted(event.at, side="right"))[::-1]
            rows = rows[self.replay.stores.can_act_on(event.viewer, rows)]
            for row in np.flatnonzero(rows == event.post).tolist():
                ages = ((event.at - self._posted_at[rows]) / HOUR).astype(np.float32)
                hot = np.log2(1 + self._engagers[rows]) - log_decays(self._hot, ages)
                trending = self._trends.take(rows, axis=1)
                yield event, [np.array([row + 1]), rank_of(row, hot), rank_of(row, trending)]

    def _advance(self, now: float) -> None:
        self.replay.stores.advance(now)
        for at, _, post, _ in self._uncounted.pop_before(now).tolist():
            self._engagers[post] += 1
            self._trends[:, post] = np.logaddexp2(self._trends[:, post], at / self._half_lives)


def evaluate_for_you(history: History) -> Report:
    earlier, later = split_for_testing(history)
    examples = Examples(len(earlier))
    for choice in replay(history, earlier, label="Replaying the training part", feed=Feed.FOR_YOU):
        examples.add(choice)
    scorers: dict[str, Scorer] = {"default": DefaultScorer(), "trained": examples.fit()}
    decays = _tune(history, at_most(TUNING_EVENTS, earlier[earlier["act"] != Interaction.HIDE]))

    formulas = Formulas(history, hot=[decays["hot"]], trending=[decays["trending"]])
    rows = []
    for event, ranks in formulas.ranks(later, label="Testing"):
        found = formulas.replay.choice(event, Feed.FOR_YOU)
        ours = (
            rank_of(found.chosen, scorer.score(found.features)) if found else MISS
            for scorer in scorers.values()
        )
        rows.append([event.viewer, False, *np.concatenate(ranks), *ours])
    require(len(rows), 1, "to test on")
    results = EventRanks.of(rows, ["newest", *decays, *scorers])
    return Report.of(results, decays, trained_on=examples.events, out_of=len(later))


def _tune(history: History, events: Records) -> dict[str, Decay]:
    hot, trending = np.zeros(len(DECAYS)), np.zeros(len(HALF_LIVES))
    formulas = Formulas(history, hot=DECAYS, trending=HALF_LIVES)
    for _, (_, hot_ranks, trending_ranks) in formulas.ranks(events, label="Tuning"):
        hot += ndcg(hot_ranks)
        trending += ndcg(trending_ranks)
    return {"hot": DECAYS[hot.argmax()], "trending": HALF_LIVES[trending.argmax()]}
