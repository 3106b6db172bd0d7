"""Giving a generated site a trained model's cost."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.driver import Driver

MODEL_CHECK_SECONDS = 3

# Generated likes are random, so no trained model would go live. These cost as much to run. All
# inputs are outside their range, so they rank as the default weights do.
_MAKE_MODELS = """
import numpy as np
from ranking.actions import make_live
from ranking.features import NAMES
from ranking.learning.fitting import HIDDEN_LAYERS
from ranking.models import Ranker
from ranking.scorers import DEFAULT_WEIGHTS
from ranking.signals import Feed

sizes, zeros = [len(NAMES), *HIDDEN_LAYERS, 1], [0] * len(NAMES)
weights = {
    "features": list(NAMES), "low": zeros, "high": zeros,
    "beyond": [DEFAULT_WEIGHTS.get(name, 0) for name in NAMES],
    "layers": [[np.ones(shape).tolist(), [0] * shape[1]] for shape in zip(sizes, sizes[1:])],
}
for feed in Feed:
    make_live(Ranker.objects.create(
        feed=feed, weights=weights, score=0, incumbent_score=0, events=0, held_out_events=0
    ))
"""


@contextmanager
def with_models(driver: Driver) -> Iterator[None]:
    driver.site.run("shell", "--command", _MAKE_MODELS)
    time.sleep(MODEL_CHECK_SECONDS)
    yield
    driver.stores.sql("DELETE FROM ranking_ranker WHERE events = 0")
