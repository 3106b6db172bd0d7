"""How alike two accounts are. The live site and the replay both use these functions.

Two accounts are partners on a post if one engaged with it just before the other: within
`PARTNER_GAP`, and as one of its last `RECENT_ENGAGERS`. Their similarity is the cosine: how often
they were partners, divided by the geometric mean of their engagements.
"""

from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RECENT_ENGAGERS = 8
PARTNER_GAP = timedelta(days=2)
MAX_SIMILAR = 200
_FILTER_SIZE = 2**13

Accounts = NDArray[np.int32]


class Partners(NamedTuple):
    """An account's most frequent partners, in ascending order of their numbers."""

    accounts: Accounts = np.empty(0, np.int32)
    totals: NDArray[np.float64] = np.empty(0)
    """For each, the sum of `signals.growth` over the times that they were partners."""

    def plus(self, accounts: Accounts, amounts: NDArray[np.float64]) -> "Partners":
        """Add to the totals, and keep the highest. Old totals decay, so new partners can enter."""
        merged, places = np.unique(np.append(self.accounts, accounts), return_inverse=True)
        totals = np.bincount(places, np.append(self.totals, amounts), len(merged))
        kept = np.sort(np.argsort(-totals, kind="stable")[:MAX_SIMILAR])
        return Partners(merged[kept], totals[kept].astype(np.float64))

    def similar(self, own_total: float, their_totals: NDArray[np.float64]) -> "Similar":
        """Return the cosines, given the totals of each side's engagements."""
        means = np.sqrt(own_total * their_totals)
        known = means > 0
        cosines = np.minimum(self.totals[known] / means[known], 1)
        return Similar(self.accounts[known], cosines.astype(np.float32))


class Similar(NamedTuple):
    """The accounts that are most like a viewer, in ascending order of their numbers."""

    accounts: Accounts = np.empty(0, np.int32)
    cosines: NDArray[np.float32] = np.empty(0, np.float32)

    def find(self, among: Accounts) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """Return the indices in `among` of similar accounts, and their cosines."""
        # A test of the low bits rejects most accounts, many times faster than a binary search.
        has_bits = np.zeros(_FILTER_SIZE, np.bool_)
        has_bits[self.accounts & (_FILTER_SIZE - 1)] = True
        [indices] = has_bits.take(among & (_FILTER_SIZE - 1)).nonzero()
        wanted = among.take(indices)
        places = self.accounts.searchsorted(wanted)
        found = self.accounts.take(places, mode="clip") == wanted
        return indices[found], self.cosines.take(places[found])

    def closest(self, count: int) -> "Similar":
        kept = np.sort(np.argsort(-self.cosines, kind="stable")[:count])
        return Similar(self.accounts[kept], self.cosines[kept])


class Likeness(NamedTuple):
    """For each post, how similar its recent engagers are to the viewer."""

    accounts: NDArray[Any]
    total: NDArray[Any]
    highest: NDArray[Any]
    latest: NDArray[Any]
    """The cosine of the very last engager."""
    decayed: NDArray[Any]
    """The sum of cosine squared over (1 + hours since that engagement)."""
    last_at: NDArray[Any]
    """When a similar account last engaged with it."""

    @classmethod
    def of(cls, posts: NDArray[np.void], similar: Similar, now: float) -> "Likeness":
        size = len(posts)
        if not len(similar.accounts):
            return cls(*[np.zeros(size)] * len(cls._fields))
        indices, cosines = similar.find(posts["recent_engagers"].ravel())
        rows, slots = np.divmod(indices, RECENT_ENGAGERS)
        times = posts["recent_times"][rows, slots].astype(np.float64)
        highest, last_at = np.zeros(size, np.float32), np.zeros(size)
        np.maximum.at(highest, rows, cosines)
        np.maximum.at(last_at, rows, times)
        return cls(
            np.bincount(rows, minlength=size),
            np.bincount(rows, cosines, size),
            highest,
            np.bincount(rows, cosines * (slots == 0), size),
            np.bincount(rows, recent_weight(cosines, now - times), size),
            last_at,
        )


def recent_weight(cosines: NDArray[Any], seconds_ago: NDArray[Any]) -> NDArray[np.float64]:
    """Return how much an engagement by a similar account says about the viewer's interest now."""
    return np.asarray(cosines**2 / (1 + np.maximum(seconds_ago, 0) / 3_600))
