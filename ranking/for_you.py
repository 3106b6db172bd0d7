"""Choosing For You's candidates. The live feed and the replay both call these pure functions.

To rank them, pass `Candidates.interest` to `Signals`. The features then have `feed == FOR_YOU`, and
`ModelScorer` uses the model that was trained on For You's candidates. `learning.training` trains
that model and the home feed's separately, and each goes live only by beating its own predecessor.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ranking.similarity import recent_weight

SIMILAR_ACCOUNTS = 100
ENGAGEMENTS_EACH = 20
"""The source `similar` is the last so many engagements of so many accounts."""
FROM_FOLLOWING = 200
FROM_SIMILAR = 180
FROM_POPULAR = 60
FROM_NEWEST = 60

Ids = NDArray[np.int64]


class Reason(IntEnum):
    FOLLOWING = 0
    SIMILAR = 1
    POPULAR = 2


class Interest(NamedTuple):
    """The posts that a viewer's similar accounts have engaged with most, best first."""

    posts: Ids
    scores: NDArray[np.float32]

    @classmethod
    def of(
        cls,
        posts: Ids,
        *,
        cosines: NDArray[np.float32],
        seconds_ago: NDArray[np.float64],
        acted_on: Ids,
    ) -> "Interest":
        """Sum the engagements for each post. Leave out posts that the viewer has `acted_on`."""
        merged, places = np.unique(posts, return_inverse=True)
        scores = np.bincount(places, recent_weight(cosines, seconds_ago), len(merged))
        wanted = np.flatnonzero(~np.isin(merged, acted_on))
        best = wanted[np.argsort(-scores[wanted], kind="stable")[:FROM_SIMILAR]]
        return cls(merged[best], scores[best].astype(np.float32))


class Candidates(NamedTuple):
    """Each array has a row per post, newest first."""

    ids: Ids
    reasons: NDArray[np.int8]
    interest: NDArray[np.float32]
    """Its score in `Interest`, or 0."""
    origins: NDArray[np.intp]
    """Its index in the four sources joined end to end, with which a caller can find its author."""


def pick_candidates(*, following: Ids, similar: Interest, popular: Ids, newest: Ids) -> Candidates:
    """Take the first posts of each source, each post once, with the first reason that it has.

    `following` is the viewer's home feed and `newest` the site's public posts, both newest first.
    `popular` is the trending posts, best first. A post from `newest` has the reason `POPULAR`.
    """
    sources = following, similar.posts, popular, newest
    limits = FROM_FOLLOWING, FROM_SIMILAR, FROM_POPULAR, FROM_NEWEST
    sizes = [min(len(source), limit) for source, limit in zip(sources, limits, strict=True)]
    starts = np.cumsum([0, *map(len, sources)])
    taken = np.concatenate([start + np.arange(n) for start, n in zip(starts, sizes, strict=False)])
    ids, first = np.unique(np.concatenate(sources)[taken], return_index=True)

    reasons = np.array([*Reason, Reason.POPULAR], np.int8).repeat(sizes)[first]
    interest = np.zeros(len(ids), np.float32)
    interest[ids.searchsorted(similar.posts[:FROM_SIMILAR])] = similar.scores[:FROM_SIMILAR]
    return Candidates(ids[::-1].copy(), reasons[::-1], interest[::-1], taken[first][::-1])
