"""Posts and what people did to them, in time order, from a log or from the site."""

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
    """Times are Unix seconds. Accounts are numbered from 0, and a post is known by its row."""

    posts: Records
    events: Records
    accounts: int
    follows_of: Callable[[int], Records] = lambda _: np.empty(0, dtype=FOLLOW)
    """Whom an account follows. One that follows nobody is taken to see every post."""

    def split(self, share: float) -> tuple[Records, Records]:
        """Return that share of the events and the later ones, with no moment in both."""
        times = self.events["at"]
        cut = times.searchsorted(times[int(len(times) * share)]) if len(times) else 0
        return self.events[:cut], self.events[cut:]
