"""Replaying a history: for each event, the candidates and their features just before it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ranking import for_you
from ranking.features import Features, compute_features
from ranking.for_you import Candidates, Interest
from ranking.learning.history import History, Numbers
from ranking.learning.stores import Stores
from ranking.signals import Feed, Interaction, Records

CANDIDATES = 300
TRENDING_SECONDS = 86_400
TRENDING_HALF_LIFE_SECONDS = 6 * 3_600
TRENDING_REFRESH_SECONDS = 60


class Event(NamedTuple):
    at: float
    viewer: int
    post: int
    act: int


@dataclass(frozen=True, slots=True)
class Choice:
    viewer: int
    features: Features
    """The candidates, newest first."""
    chosen: int
    """The row that the viewer acted on."""
    is_hide: bool
    engagements: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    """See `Stores.engagements`."""


def replay(
    history: History, events: Records, *, label: str, feed: Feed = Feed.HOME
) -> Iterator[Choice]:
    """Yield a choice for each of these events whose post was among the candidates."""
    if len(events):
        state = Replay(history)
        for event in each_event(events, label=label):
            if choice := state.choice(event, feed):
                yield choice


def each_event(events: Records, *, label: str) -> Iterator[Event]:
    for event in tqdm(events, desc=label, unit=" events", leave=False, disable=None):
        yield Event(*event.item())


def at_most(count: int, events: Records) -> Records:
    """Return at most `count` of the events, sampled at even steps."""
    if len(events) <= count:
        return events
    return events[np.linspace(0, len(events) - 1, count, dtype=np.int64)]


class Replay:
    """Finds the candidates of either feed. It must be given events in time order."""

    def __init__(self, history: History) -> None:
        self.stores = Stores(history)
        self._history = history
        self._subjects = history.posts["subject"].copy()
        self._timelines = _Timelines(history)
        self._engaged_at = self.stores.engagers.firsts["at"].copy()
        self._trending: tuple[float, Numbers] = (-np.inf, np.empty(0, np.int64))

    def choice(self, event: Event, feed: Feed) -> Choice | None:
        now, viewer, post, act = event
        follows = self._history.follows_of(viewer)
        began = follows["at"] < now
        # Imported follows carry the import's time, so an event before every follow uses them all.
        followed = follows["author"][began] if began.any() else follows["author"]
        self.stores.advance(now)
        if feed == Feed.FOR_YOU:
            rows, _, interest, _ = self._for_you(viewer, followed, now)
        elif len(followed):
            rows, interest = self._timelines.newest_on(followed, now), None
        else:
            rows, interest = self._timelines.newest(now), None
        if self._subjects[post] not in self._subjects[rows]:
            return None
        kept = self.stores.can_act_on(viewer, rows)
        rows, interest = rows[kept], None if interest is None else interest[kept]
        # A feed shows only the oldest of a post and its reposts.
        if not len(matches := np.flatnonzero(self._subjects[rows] == self._subjects[post])):
            return None
        known = self.stores.signals(viewer, rows, follows=follows, interest=interest)
        totals, is_hide = self.stores.engagements[self._subjects[rows]], act == Interaction.HIDE
        return Choice(viewer, compute_features(known), int(matches[-1]), is_hide, totals)

    def _for_you(self, viewer: int, followed: Numbers, now: float) -> Candidates:
        similar = self.stores.similar(viewer).closest(for_you.SIMILAR_ACCOUNTS)
        indices, posts, times = self.stores.engagers.latest_by(
            similar.accounts, for_you.ENGAGEMENTS_EACH
        )
        interest = Interest.of(
            posts,
            cosines=similar.cosines[indices],
            seconds_ago=now - times,
            acted_on=self.stores.acted_on(viewer),
        )
        return for_you.pick_candidates(
            following=self._timelines.newest_on(followed, now),
            similar=interest,
            popular=self._popular(now - now % TRENDING_REFRESH_SECONDS),
            newest=self._timelines.newest(now),
        )

    def _popular(self, moment: float) -> Numbers:
        if moment != self._trending[0]:
            start, stop = self._engaged_at.searchsorted([moment - TRENDING_SECONDS, moment])
            events = self.stores.engagers.firsts[start:stop]
            posts, places = np.unique(events["post"], return_inverse=True)
            weights = 2 ** ((events["at"] - moment) / TRENDING_HALF_LIFE_SECONDS)
            self._trending = moment, posts[np.argsort(-np.bincount(places, weights), kind="stable")]
        return self._trending[1]


class _Timelines:
    def __init__(self, history: History) -> None:
        self._size = len(history.posts)
        self._times = np.ascontiguousarray(history.posts["at"])
        self._all = np.flatnonzero(~history.posts["is_reply"])
        timelines, rows = history.entries or (history.posts["author"][self._all], self._all)
        self._entries = np.sort(timelines * self._size + rows)

    def newest(self, now: float) -> Numbers:
        end = self._times.searchsorted(now, side="right")
        return self._all[: self._all.searchsorted(end)][::-1][:CANDIDATES]

    def newest_on(self, timelines: Numbers, now: float) -> Numbers:
        if not len(timelines):
            return timelines
        end = self._times.searchsorted(now, side="right")
        stops = self._entries.searchsorted(timelines * self._size + end)
        counts = np.minimum(stops - self._entries.searchsorted(timelines * self._size), CANDIDATES)
        indices = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
        rows = np.sort(self._entries[indices] % self._size)
        return rows[np.diff(rows, prepend=-1) > 0][::-1][:CANDIDATES]
