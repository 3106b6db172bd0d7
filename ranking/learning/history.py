"""Posts and the engagements with them, in time order, from a log or from the site."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ranking.signals import Records

Numbers = NDArray[np.int64]

PUBLISHED = np.dtype(
    [
        ("at", "f8"),
        ("author", "i8"),
        ("subject", "i8"),  # The post's own row, or for a repost its original's.
        ("has_image", "?"),
        ("has_video", "?"),
        ("in_group", "?"),
        ("is_reply", "?"),
    ],
    align=True,
)
EVENT = np.dtype([("at", "f8"), ("viewer", "i8"), ("post", "i8"), ("act", "i8")])
FOLLOW = np.dtype([("at", "f8"), ("author", "i8")])


class TooLittleData(Exception):
    def __init__(self, usable: int, needed: int, purpose: str) -> None:
        super().__init__(
            f"There is too little data: {usable} usable events {purpose}, and {needed} are needed. "
            "An event is usable if its post was among the candidates of that viewer's feed."
        )
        self.figures: dict[str, int | str] = {
            "usable": usable,
            "needed": needed,
            "purpose": purpose,
        }


def require(count: int, least: int, purpose: str) -> None:
    if count < least:
        raise TooLittleData(count, least, purpose)


@dataclass(frozen=True)
class History:
    """Times are Unix seconds. Accounts are numbered from 0, and a post's number is its row."""

    posts: Records
    events: Records
    accounts: int
    follows_of: Callable[[int], Records] = lambda _: np.empty(0, dtype=FOLLOW)
    """Returns an account's follows. An account that follows nobody is assumed to see all posts."""
    entries: tuple[Numbers, Numbers] | None = None
    """Timelines, and the post on each. By default a post is on its author's alone."""

    def split(self, share: float) -> tuple[Records, Records]:
        """Split the events into that first share and the rest. Equal times stay in one part."""
        times = self.events["at"]
        cut = times.searchsorted(times[int(len(times) * share)]) if len(times) else 0
        return self.events[:cut], self.events[cut:]


class Queue:
    """Records in time order. Each is returned once."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._times = np.ascontiguousarray(records["at"])
        self._done = 0

    def pop_before(self, moment: float) -> Records:
        start, self._done = self._done, int(self._times.searchsorted(moment))
        return self._records[start : self._done]
