"""Replaying a history: for each event, the candidates and their features just before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ranking import signals
from ranking.affinity import INTERVAL
from ranking.features import Features, compute_features
from ranking.learning.history import History
from ranking.signals import (
    JUST_FOLLOWED,
    Interaction,
    Records,
    Signals,
    ViewerActivity,
    delay_of,
    growth,
)

CANDIDATES = 300

Numbers = NDArray[np.int64]

_COUNTS = {Interaction.LIKE: "likes", Interaction.REPLY: "replies", Interaction.REPOST: "reposts"}
_PAIR_TOTALS = np.dtype([(name, "f8") for name in ("given", "given_at", "hides")])
_ACCOUNT_TOTALS = np.dtype(
    [(name, "f8") for name in ("given", "given_at", "delays", "received", "posts")]
)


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
    stores, feeds = _Stores(history), _Feeds(history)
    subjects, authors = history.posts["subject"], history.posts["author"]
    for event in tqdm(events, desc=label, unit=" events", leave=False, disable=None):
        now, viewer, post, act = event.item()
        follows = history.follows_of(viewer)
        began = follows["at"] < now
        # Imported follows carry the import's time, so an event before every follow uses them all.
        rows = feeds.newest(follows["author"][began] if began.any() else follows["author"], now)
        if subjects[post] not in subjects[rows]:
            continue
        stores.advance(now)
        rows = rows[(authors[rows] != viewer) & ~stores.has_acted_on(viewer, rows)]
        # A feed shows only the oldest of a post and its reposts.
        if len(matches := np.flatnonzero(subjects[rows] == subjects[post])):
            is_new = began & (follows["at"] > now - JUST_FOLLOWED.total_seconds())
            known = stores.signals(viewer, rows, just_followed=follows["author"][is_new])
            yield Choice(viewer, compute_features(known), int(matches[-1]), act == Interaction.HIDE)


def at_most(count: int, events: Records) -> Records:
    """Return at most `count` of the events, sampled at even steps."""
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
        indices = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
        return np.sort(self._by_author[indices] % self._size)[::-1][:CANDIDATES]


class _Stores:
    """What the live stores would hold at a given time, from strictly earlier events only.

    The time only moves forward. Totals between accounts change once an hour, as on a live site, so
    that a model does not learn to rely on newer totals than it will get there.
    """

    def __init__(self, history: History) -> None:
        posts, events = history.posts, history.events
        self._history = history
        self._start = posts["at"][0]
        self._now = 0.0
        self._uncounted, self._untotalled = _Queue(events), _Queue(events)
        self._unpublished = _Queue(posts[~posts["is_reply"]])

        self._posts = np.zeros(len(posts), dtype=signals.POST)
        self._posts[["has_image", "has_video"]] = posts[["has_image", "has_video"]]
        self._accounts = np.zeros(history.accounts, dtype=_ACCOUNT_TOTALS)
        pairs = self._pair(events["viewer"], posts["author"][events["post"]])
        self._pairs = _Table(pairs, _PAIR_TOTALS)
        self._acted = _Table(self._act(events["viewer"], events["post"]), np.dtype(bool))

    def advance(self, now: float) -> None:
        self._now = now
        if len(events := self._uncounted.pop_before(now)):
            self._count(events)
        refreshed_at = now - now % INTERVAL.total_seconds()
        if len(events := self._untotalled.pop_before(refreshed_at)):
            self._total(events)
        if len(posts := self._unpublished.pop_before(refreshed_at)):
            np.add.at(self._accounts["posts"], posts["author"], self._growth(posts["at"]))

    def has_acted_on(self, viewer: int, posts: Numbers) -> NDArray[np.bool_]:
        return self._acted.get(self._act(viewer, posts))

    def signals(self, viewer: int, rows: Numbers, *, just_followed: Numbers) -> Signals:
        published = self._history.posts.take(rows)
        authors, scale = published["author"], self._growth(self._now)

        posts, totals = self._posts.take(published["subject"]), self._accounts.take(authors)
        posts["is_repost"] = published["subject"] != rows
        for name in ("posts", "received", "given"):
            posts[f"author_{name}"] = totals[name] / scale
        posts["author_given_at"] = totals["given_at"]

        given = self._pairs.get(self._pair(viewer, authors))
        received = self._pairs.get(self._pair(authors, viewer))
        affinities = np.zeros(len(rows), dtype=signals.AFFINITY)
        affinities["given"], affinities["given_at"] = given["given"] / scale, given["given_at"]
        affinities["received"], affinities["received_at"] = (
            received["given"] / scale,
            received["given_at"],
        )
        affinities["hides"] = given["hides"] / scale
        if len(just_followed):
            affinities["just_followed"] = np.isin(authors, just_followed)

        own = self._accounts[viewer]
        activity = ViewerActivity(own["given"] / scale, own["given_at"], own["delays"] / scale)
        return Signals(self._now, self._now - published["at"], posts, affinities, activity)

    def _count(self, events: Records) -> None:
        self._acted.values[self._acted.find(self._act(events["viewer"], events["post"]))] = True
        subjects = self._history.posts["subject"][events["post"]]
        for post, act, at in zip(subjects, events["act"].tolist(), events["at"], strict=True):
            if act != Interaction.HIDE:
                self._posts[_COUNTS[act]][post] += 1
            if act in (Interaction.LIKE, Interaction.REPLY):
                self._posts["engaged_at"][post] = at

    def _total(self, events: Records) -> None:
        authors = self._history.posts["author"][events["post"]]
        by_others = events["viewer"] != authors
        events, authors = events[by_others], authors[by_others]
        weight, engaged = self._growth(events["at"]), events["act"] != Interaction.HIDE
        pairs = self._pairs.find(self._pair(events["viewer"], authors))
        for totals, rows in (self._pairs.values, pairs), (self._accounts, events["viewer"]):
            np.add.at(totals["given"], rows, weight * engaged)
            np.maximum.at(totals["given_at"], rows, events["at"] * engaged)
        np.add.at(self._pairs.values["hides"], pairs, weight * ~engaged)
        delays = delay_of(events["at"] - self._history.posts["at"][events["post"]])
        np.add.at(self._accounts["delays"], events["viewer"], weight * engaged * delays)
        np.add.at(self._accounts["received"], authors, weight * engaged)

    def _growth(self, at: Any) -> Any:
        return growth(at - self._start)

    def _pair(self, viewer: Numbers | int, author: Numbers | int) -> Numbers:
        return np.asarray(viewer * self._history.accounts + author)

    def _act(self, viewer: Numbers | int, posts: Numbers) -> Numbers:
        return np.asarray(viewer * len(self._posts) + self._history.posts["subject"][posts])


class _Queue:
    """Records in time order. Each is returned once."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._times = np.ascontiguousarray(records["at"])
        self._done = 0

    def pop_before(self, moment: float) -> Records:
        start, self._done = self._done, int(self._times.searchsorted(moment))
        return self._records[start : self._done]


class _Table:
    """A map from a fixed set of keys to values that start at zero. Other keys read as zero."""

    def __init__(self, keys: Numbers, shape: np.dtype[Any]) -> None:
        self._keys = np.append(np.unique(keys), np.iinfo(np.int64).max)
        self.values = np.zeros(len(self._keys), dtype=shape)

    def find(self, keys: Numbers) -> Numbers:
        indices = self._keys.searchsorted(keys)
        return np.where(self._keys.take(indices) == keys, indices, -1)

    def get(self, keys: Numbers) -> NDArray[Any]:
        return self.values.take(self.find(keys))
