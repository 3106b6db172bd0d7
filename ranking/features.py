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
PACE_POSTS = 10
PRESUMED_DELAY = 7
"""About two hours. It counts as one engagement, so that a viewer's first does not say it all."""

NAMES = (
    "age_hours",
    "age_minutes",
    "just_posted",
    "newer_posts",
    "gap_minutes",
    "likes",
    "replies",
    "reposts",
    "quiet_minutes",
    "livelier_posts",
    "has_image",
    "has_video",
    "is_repost",
    "predicted_engagement",
    "author_posts",
    "author_received",
    "author_given",
    "author_idle_hours",
    "affinity",
    "affinity_idle_hours",
    "reverse_affinity",
    "reverse_affinity_idle_hours",
    "author_hides",
    "just_followed",
    "viewer_given",
    "viewer_idle_hours",
    "viewer_delay_minutes",
    "feed_pace_hours",
)
"""docs/ranking.md says what each means."""
_COLUMNS = {name: column for column, name in enumerate(NAMES)}


@dataclass(slots=True)
class Features:
    """One viewer's candidates: a row per post, a column per name, and no value below zero."""

    values: NDArray[np.float32]
    _doublings: NDArray[np.float32] | None = None

    NAMES = NAMES

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.values[:, _COLUMNS[name]]

    def take(self, indices: NDArray[np.integer[Any]]) -> "Features":
        both = (self.values, self.doublings())
        return Features(*(matrix.T.take(indices, axis=1).T for matrix in both))

    def doublings(self) -> NDArray[np.float32]:
        """Return log2(1 + value), which tames counts and times and leaves a flag 0 or 1."""
        if self._doublings is None:
            self._doublings = np.log2(self.values + 1)
        return self._doublings


def describe(signals: Signals) -> Features:
    columns = _of_posts(signals) | _of_accounts(signals)
    values = np.empty((len(NAMES), len(signals.posts)), dtype=np.float32)
    for row, name in enumerate(NAMES):
        values[row] = columns[name]
    # The database's clock, which dates the posts, may be ahead of this machine's.
    return Features(np.maximum(values, 0, out=values).T)


def _of_posts(signals: Signals) -> dict[str, Any]:
    posts, age = signals.posts, signals.now - signals.posted_at
    quiet = np.minimum(age, signals.now - posts["engaged_at"])
    gap = age.copy()
    gap[1:] -= age[:-1]
    places = np.arange(len(age))
    by_liveliness = np.empty_like(places)
    by_liveliness[quiet.argsort(kind="stable")] = places
    return {
        "age_hours": age / HOUR,
        "age_minutes": age / MINUTE,
        "just_posted": age < JUST_POSTED_SECONDS,
        "newer_posts": places,
        "gap_minutes": gap / MINUTE,
        "likes": posts["likes"],
        "replies": posts["replies"],
        "reposts": posts["reposts"],
        "quiet_minutes": quiet / MINUTE,
        "livelier_posts": by_liveliness,
        "has_image": posts["has_image"],
        "has_video": posts["has_video"],
        "is_repost": posts["is_repost"],
        "feed_pace_hours": age[:PACE_POSTS][-1:] / HOUR,
    }


def _of_accounts(signals: Signals) -> dict[str, Any]:
    posts, ties, habits = signals.posts, signals.ties, signals.habits

    def hours_since(moment: Any) -> Any:
        return np.minimum(signals.now - moment, LONG_AGO_SECONDS) / HOUR

    return {
        "predicted_engagement": posts["author_received"] / (posts["author_posts"] + 1),
        "author_posts": posts["author_posts"],
        "author_received": posts["author_received"],
        "author_given": posts["author_given"],
        "author_idle_hours": hours_since(posts["author_given_at"]),
        "affinity": ties["given"],
        "affinity_idle_hours": hours_since(ties["given_at"]),
        "reverse_affinity": ties["received"],
        "reverse_affinity_idle_hours": hours_since(ties["received_at"]),
        "author_hides": ties["hides"],
        "just_followed": ties["just_followed"],
        "viewer_given": habits.given,
        "viewer_idle_hours": hours_since(habits.given_at),
        "viewer_delay_minutes": 2 ** ((habits.delays + PRESUMED_DELAY) / (habits.given + 1)) - 1,
    }
