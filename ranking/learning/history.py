"""Posts and the engagements with them, in time order, from a log or from the site."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranking.signals import Records

PUBLISHED = np.dtype(
    [
        ("at", "f8"),
        ("author", "i8"),
        ("subject", "i8"),  # The post's own row, or for a repost its original's.
        ("has_image", "?"),
        ("has_video", "?"),
        ("is_reply", "?"),
    ],
    align=True,
)
EVENT = np.dtype([("at", "f8"), ("viewer", "i8"), ("post", "i8"), ("act", "i8")])
FOLLOW = np.dtype([("at", "f8"), ("author", "i8")])


class TooLittleData(Exception):
    """The message says how much there is and how much is needed."""


def require(count: int, least: int, purpose: str) -> None:
    if count < least:
        raise TooLittleData(
            f"There is too little data: {count} usable events {purpose}, and {least} are needed. "
            "An event is usable if its post was among the newest in that viewer's feed."
        )


@dataclass(frozen=True)
class History:
    """Times are Unix seconds. Accounts are numbered from 0, and a post's number is its row."""

    posts: Records
    events: Records
    accounts: int
    follows_of: Callable[[int], Records] = lambda _: np.empty(0, dtype=FOLLOW)
    """Returns an account's follows. An account that follows nobody is assumed to see all posts."""

    def split(self, share: float) -> tuple[Records, Records]:
        """Split the events into that first share and the rest. Equal times stay in one part."""
        times = self.events["at"]
        cut = times.searchsorted(times[int(len(times) * share)]) if len(times) else 0
        return self.events[:cut], self.events[cut:]
