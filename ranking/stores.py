"""The signals of a live feed's candidates, from one batched read of each store."""

import time

import numpy as np
from numpy.typing import NDArray

from ranking import post_store, viewer_store
from ranking.signals import Signals, seconds_of


def gather(
    viewer: int, ids: NDArray[np.int64], authors: NDArray[np.int32], *, graph_version: int
) -> Signals:
    """Look up candidates that come newest first. Warm, it costs one Redis round trip."""
    now = time.time()
    ages = now - seconds_of(ids)
    posts = post_store.read(ids, ages=ages, now=now)
    ties = viewer_store.read(viewer, graph_version=graph_version, now=now)
    return Signals(now, ages, posts, ties.to(authors), ties.habits)
