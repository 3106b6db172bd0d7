"""The features of a live feed's candidates, from one batched read of each store."""

import time

import numpy as np
from numpy.typing import NDArray

from ranking import post_store, viewer_store
from ranking.features import Features, describe
from ranking.signals import Signals, seconds_of


def gather(
    viewer: int, ids: NDArray[np.int64], authors: NDArray[np.int32], *, graph_version: int
) -> Features:
    """Describe the candidates, which come newest first. Warm, it costs one Redis round trip."""
    now, posted_at = time.time(), seconds_of(ids)
    posts = post_store.read(ids, posted_at=posted_at, now=now)
    ties = viewer_store.read(viewer, graph_version=graph_version, now=now)
    return describe(Signals(now, posted_at, posts, ties.to(authors), ties.habits))


def forget() -> None:
    """Drop what this process remembers."""
    post_store.forget()
