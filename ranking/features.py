"""The one implementation of features, which serving, training and evaluation all use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.labels import Label, Labels
from ranking.signals import Feed, Signals

MINUTE, HOUR, DAY = 60, 3_600, 86_400
JUST_POSTED_SECONDS = 10 * MINUTE
LONG_AGO_SECONDS = 365 * DAY
"""An event older than this counts the same as no event."""
PACE_POSTS = 10
PRIOR_DELAY = 7
"""A prior of about two hours (see `delay_of`). It keeps one engagement from setting the mean."""
PERCENT = 100
INTEREST_SCALE = 10_000
"""Cosines are given in percent, so their squares in this unit. Both then double like a count."""


def _gaps(ages: NDArray[np.float64]) -> NDArray[np.float64]:
    gaps = ages.copy()
    gaps[1:] -= ages[:-1]
    return gaps


def ranks(values: NDArray[Any]) -> NDArray[np.intp]:
    places = np.empty(len(values), np.intp)
    places[values.argsort(kind="stable")] = np.arange(len(values))
    return places


def _quiet_seconds(s: Signals) -> Any:
    return np.minimum(s.ages, s.now - s.posts["engaged_at"])


def _hours_since(s: Signals, moment: Any) -> Any:
    return np.minimum(s.now - moment, LONG_AGO_SECONDS) / HOUR


def _typical_delay(s: Signals) -> float:
    return 2 ** ((s.activity.delays + PRIOR_DELAY) / (s.activity.given + 1)) - 1


_FORMULAS: dict[str, Callable[[Signals], Any]] = {
    "age_hours": lambda s: s.ages / HOUR,
    "age_minutes": lambda s: s.ages / MINUTE,
    "just_posted": lambda s: s.ages < JUST_POSTED_SECONDS,
    "newer_posts": lambda s: np.arange(len(s.ages)),
    "gap_minutes": lambda s: _gaps(s.ages) / MINUTE,
    "likes": lambda s: s.posts["likes"],
    "replies": lambda s: s.posts["replies"],
    "reposts": lambda s: s.posts["reposts"],
    "quiet_minutes": lambda s: _quiet_seconds(s) / MINUTE,
    "livelier_posts": lambda s: ranks(_quiet_seconds(s)),
    "has_image": lambda s: s.posts["has_image"],
    "has_video": lambda s: s.posts["has_video"],
    "is_repost": lambda s: s.posts["is_repost"],
    "predicted_engagement": lambda s: s.posts["author_received"] / (s.posts["author_posts"] + 1),
    "author_posts": lambda s: s.posts["author_posts"],
    "author_received": lambda s: s.posts["author_received"],
    "author_given": lambda s: s.posts["author_given"],
    "author_idle_hours": lambda s: _hours_since(s, s.posts["author_given_at"]),
    "affinity": lambda s: s.affinities["given"],
    "affinity_idle_hours": lambda s: _hours_since(s, s.affinities["given_at"]),
    "reverse_affinity": lambda s: s.affinities["received"],
    "reverse_affinity_idle_hours": lambda s: _hours_since(s, s.affinities["received_at"]),
    "author_hides": lambda s: s.affinities["hides"],
    "just_followed": lambda s: s.affinities["just_followed"],
    "viewer_given": lambda s: s.activity.given,
    "viewer_idle_hours": lambda s: _hours_since(s, s.activity.given_at),
    "viewer_delay_minutes": _typical_delay,
    "feed_pace_hours": lambda s: s.ages[:PACE_POSTS][-1:] / HOUR,
    "engagers": lambda s: s.posts["engagers"],
    "engagers_10_minutes": lambda s: s.posts["pace"][:, 0],
    "engagers_hour": lambda s: s.posts["pace"][:, 1],
    "engagers_6_hours": lambda s: s.posts["pace"][:, 2],
    "idle_minutes": lambda s: np.minimum(s.ages, s.now - s.posts["recent_times"][:, 0]) / MINUTE,
    "similar_engagers": lambda s: s.likeness.accounts,
    "similarity": lambda s: s.likeness.total * PERCENT,
    "highest_similarity": lambda s: s.likeness.highest * PERCENT,
    "latest_similarity": lambda s: s.likeness.latest * PERCENT,
    "recent_similarity": lambda s: s.likeness.decayed * INTEREST_SCALE,
    "similar_idle_minutes": lambda s: np.minimum(s.ages, s.now - s.likeness.last_at) / MINUTE,
    "similar_interest": lambda s: 0 if s.interest is None else s.interest * INTEREST_SCALE,
    "new_since_visit": lambda s: s.ages < s.now - s.activity.visited_at,
    "in_group": lambda s: s.posts["in_group"],
}
NAMES = tuple(_FORMULAS)
"""docs/ranking.md says what each means."""


@dataclass(slots=True)
class Features:
    """One viewer's candidates: a row per post, a column per name, and no value below zero."""

    values: NDArray[np.float32]
    names: tuple[str, ...] = NAMES
    feed: Feed = Feed.HOME
    labels: Labels | None = None

    @property
    def types(self) -> NDArray[np.str_]:
        """Each post's `type`."""
        return np.array([label.type for label in self._each_label()], np.str_)

    @property
    def groups(self) -> NDArray[np.str_]:
        """The id of the first group that each post is in, or an empty string."""
        return np.array([label.group for label in self._each_label()], np.str_)

    def _each_label(self) -> list[Label]:
        return [Label()] * len(self) if self.labels is None else self.labels.each()

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.values[:, self.names.index(name)]

    def take(self, indices: NDArray[np.integer[Any]]) -> "Features":
        labels = self.labels and self.labels.take(indices)
        return Features(self.values.T.take(indices, axis=1).T, self.names, self.feed, labels)

    def only(self, names: tuple[str, ...]) -> "Features":
        """Return these columns, in this order."""
        if names == self.names:
            return self
        values = self.values.T.take(_columns(names, self.names), axis=0).T
        return Features(values, names, self.feed, self.labels)

    def doublings(self) -> NDArray[np.float32]:
        """Return log2(1 + value), which compresses counts and times and leaves flags 0 or 1."""
        values = self.values + 1
        return np.log2(values, out=values)


@cache
def _columns(names: tuple[str, ...], among: tuple[str, ...]) -> NDArray[np.intp]:
    return np.array([among.index(name) for name in names])


def compute_features(signals: Signals, names: tuple[str, ...] = NAMES) -> Features:
    values = np.empty((len(names), len(signals.ages)), dtype=np.float32)
    for row, name in enumerate(names):
        values[row] = _FORMULAS[name](signals)
    # The database's clock, which dates the posts, may be ahead of this machine's.
    return Features(
        np.maximum(values, 0, out=values).T, names, signals.feed, Labels(signals.posts["label"])
    )
