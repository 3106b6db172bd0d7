"""Lowering the posts that a viewer has been shown. It moves places, so it suits any scorer."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

PLACES = 12
SHARE_OF_PLACE = 0.25
"""Each impression lowers a post by `PLACES`, and by this share of the place that it had."""
SEEN_IMPRESSIONS = 4
REJECTED = 2**20
"""More impressions than a history can hold. It stands for a post that the gate has rejected."""
OLD_SECONDS = 7 * 86_400

RECORD = np.dtype("<u8")
"""A post's id, with a `Kind` in its two highest bits. Ids do not use them before the year 2109."""
_ID_BITS = 62
_ID_MASK = 2**_ID_BITS - 1

History = NDArray[np.uint64]


class Kind(IntEnum):
    SERVED = 0
    SEEN = 1
    REJECTED_AT_HOME = 2
    REJECTED_ELSEWHERE = 3


def records(kind: Kind, posts: Sequence[int]) -> list[int]:
    mark = kind << _ID_BITS
    return [post | mark for post in posts]


def count(history: History, ids: NDArray[np.int64], *, rejection: Kind) -> NDArray[np.float64]:
    """Return the impressions of each of the descending `ids`. Only one kind of rejection counts."""
    weights = np.array([1.0, SEEN_IMPRESSIONS, 0, 0])
    weights[rejection] = REJECTED
    posts = (history & _ID_MASK).view(np.int64)
    # This is several times faster than `np.isin`.
    indices = len(ids) - 1 - ids[::-1].searchsorted(posts)
    [found] = (ids.take(indices) == posts).nonzero()
    kinds = (history.take(found) >> _ID_BITS).view(np.int64)
    return np.bincount(indices.take(found), weights.take(kinds), len(ids)).astype(np.float64)


def shown_often(history: History, *, least: int) -> NDArray[np.int64]:
    """Return the posts that have at least so many impressions."""
    posts, places = np.unique((history & _ID_MASK).view(np.int64), return_inverse=True)
    weights = np.array([1, SEEN_IMPRESSIONS, 0, 0]).take((history >> _ID_BITS).view(np.int64))
    return posts[np.bincount(places, weights, len(posts)) >= least]


def lowered(impressions: NDArray[np.float64], *, is_old: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the new order of posts that are given best first.

    A recent post does not fall below an old one, or refreshing would leave only old posts on top.
    """
    places = np.arange(len(impressions), dtype=np.float64)
    places += impressions * (PLACES + SHARE_OF_PLACE * places)
    if is_old.any():
        next_old = np.minimum.accumulate(np.where(is_old, places, np.inf)[::-1])[::-1]
        # The fraction keeps the order among the posts that stop above the same old one.
        places = np.where(is_old, places, np.minimum(places, next_old - 1 / (places + 2)))
    return places.argsort(kind="stable")
