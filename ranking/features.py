"""The one implementation of features, for serving, training and evaluation alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.signals import Signals

MINUTE, HOUR, DAY = 60, 3_600, 86_400
JUST_POSTED_SECONDS = 10 * MINUTE
LONG_AGO_SECONDS = 365 * DAY
"""Anything earlier is the same as never."""

NAMES = (
    "age_hours",
    "newer_posts",
    "just_posted",
    "likes",
    "replies",
    "reposts",
    "quiet_minutes",
    "has_image",
    "has_video",
    "is_repost",
    "predicted_engagement",
    "affinity",
    "reverse_affinity",
    "author_hides",
    "just_followed",
)
_COLUMNS = {name: column for column, name in enumerate(NAMES)}


@dataclass(frozen=True, slots=True)
class Features:
    """One viewer's candidates: a row per post, a column per name, and no value below zero."""

    values: NDArray[np.float32]

    NAMES = NAMES

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.values[:, _COLUMNS[name]]

    def take(self, indices: NDArray[np.integer[Any]]) -> "Features":
        return Features(self.values.T.take(indices, axis=1).T)

    def doublings(self) -> NDArray[np.float32]:
        """Return log2(1 + value), which tames counts and times and leaves a flag 0 or 1."""
        return np.log2(self.values + np.float32(1))


def describe(signals: Signals) -> Features:
    now, posted_at, posts, ties = signals.now, signals.posted_at, signals.posts, signals.ties
    age = now - posted_at
    columns = {
        "age_hours": age / HOUR,
        "newer_posts": np.arange(len(age)),
        "just_posted": age < JUST_POSTED_SECONDS,
        "likes": posts["likes"],
        "replies": posts["replies"],
        "reposts": posts["reposts"],
        "quiet_minutes": np.minimum(age, now - posts["engaged_at"]) / MINUTE,
        "has_image": posts["has_image"],
        "has_video": posts["has_video"],
        "is_repost": posts["is_repost"],
        "predicted_engagement": posts["author_received"] / (posts["author_posts"] + 1),
        "affinity": ties["given"],
        "reverse_affinity": ties["received"],
        "author_hides": ties["hides"],
        "just_followed": ties["just_followed"],
    }
    values = np.empty((len(NAMES), len(age)), dtype=np.float32)
    for row, name in enumerate(NAMES):
        values[row] = columns[name]
    # The database's clock, which dates the posts, may be ahead of this machine's.
    return Features(np.maximum(values, 0, out=values).T)
