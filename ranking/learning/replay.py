"""Replaying a history: for each event, the choice that its viewer had just before it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from ranking.features import Features, compute_features
from ranking.learning.feature_replay import FeatureReplay, Numbers
from ranking.learning.history import History
from ranking.signals import JUST_FOLLOWED, Act, Records

CANDIDATES = 300


@dataclass(frozen=True, slots=True)
class Choice:
    viewer: int
    features: Features
    """The candidates, newest first."""
    chosen: int
    """The row that the viewer acted on."""
    is_hide: bool


def replay(history: History, events: Records, *, label: str) -> Iterator[Choice]:
    """Yield a choice for each of these events whose post was among the candidates."""
    if not len(events):
        return
    features_so_far, feeds = FeatureReplay(history), _Feeds(history)
    subjects, authors = history.posts["subject"], history.posts["author"]
    for event in tqdm(events, desc=label, unit=" events", leave=False, disable=None):
        now, viewer, post, act = event.item()
        follows = history.follows_of(viewer)
        began = follows["at"] < now
        # An import dates follows by the import, so history from before all of them uses them all.
        rows = feeds.newest(follows["author"][began] if began.any() else follows["author"], now)
        if subjects[post] not in subjects[rows]:
            continue
        features_so_far.advance(now)
        rows = rows[(authors[rows] != viewer) & ~features_so_far.has_acted_on(viewer, rows)]
        # Of a post and its reposts, a feed shows the oldest.
        if len(matches := np.flatnonzero(subjects[rows] == subjects[post])):
            is_new = began & (follows["at"] > now - JUST_FOLLOWED.total_seconds())
            signals = features_so_far.signals(viewer, rows, just_followed=follows["author"][is_new])
            yield Choice(viewer, compute_features(signals), int(matches[-1]), act == Act.HIDE)


def at_most(count: int, events: Records) -> Records:
    """Return events spread evenly over the same time."""
    if len(events) <= count:
        return events
    return events[np.linspace(0, len(events) - 1, count, dtype=np.int64)]


class _Feeds:
    def __init__(self, history: History) -> None:
        self._size = len(history.posts)
        self._times = np.ascontiguousarray(history.posts["at"])
        self._all = np.flatnonzero(~history.posts["is_reply"])
        self._by_author = np.sort(history.posts["author"][self._all] * self._size + self._all)

    def newest(self, authors: Numbers, now: float) -> Numbers:
        """Return the rows of the newest posts by these authors, or by anyone if there are none."""
        end = self._times.searchsorted(now, side="right")
        if not len(authors):
            return self._all[: self._all.searchsorted(end)][::-1][:CANDIDATES]
        stops = self._by_author.searchsorted(authors * self._size + end)
        counts = np.minimum(stops - self._by_author.searchsorted(authors * self._size), CANDIDATES)
        places = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
        return np.sort(self._by_author[places] % self._size)[::-1][:CANDIDATES]
