"""What the live stores would hold at each moment of a history."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.affinity import INTERVAL
from ranking.learning.history import History
from ranking.signals import POST, TIE, Act, Habits, Records, Signals, delay_of, growth

Numbers = NDArray[np.int64]

_COUNTS = {Act.LIKE: "likes", Act.REPLY: "replies", Act.REPOST: "reposts"}
_AFFINITY = np.dtype([(name, "f8") for name in ("given", "given_at", "hides")])
_ACTIVITY = np.dtype(
    [(name, "f8") for name in ("given", "given_at", "delays", "received", "posts")]
)


class FeatureReplay:
    """It only moves forward, and counts only what came strictly before the moment that it is at.

    Totals between accounts move on the hour, as the live table does, so that a model does not come
    to rely on fresher ones than it will be given.
    """

    def __init__(self, history: History) -> None:
        posts, events = history.posts, history.events
        self._history = history
        self._start = posts["at"][0]
        self._now = 0.0
        self._uncounted, self._untotalled = _Queue(events), _Queue(events)
        self._unpublished = _Queue(posts[~posts["is_reply"]])

        self._posts = np.zeros(len(posts), dtype=POST)
        self._posts[["has_image", "has_video"]] = posts[["has_image", "has_video"]]
        self._accounts = np.zeros(history.accounts, dtype=_ACTIVITY)
        pairs = self._pair(events["viewer"], posts["author"][events["post"]])
        self._pairs = _Table(pairs, _AFFINITY)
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

        out = self._pairs.get(self._pair(viewer, authors))
        back = self._pairs.get(self._pair(authors, viewer))
        ties = np.zeros(len(rows), dtype=TIE)
        ties["given"], ties["given_at"] = out["given"] / scale, out["given_at"]
        ties["received"], ties["received_at"] = back["given"] / scale, back["given_at"]
        ties["hides"] = out["hides"] / scale
        if len(just_followed):
            ties["just_followed"] = np.isin(authors, just_followed)

        own = self._accounts[viewer]
        habits = Habits(own["given"] / scale, own["given_at"], own["delays"] / scale)
        return Signals(self._now, self._now - published["at"], posts, ties, habits)

    def _count(self, events: Records) -> None:
        self._acted.values[self._acted.find(self._act(events["viewer"], events["post"]))] = True
        subjects = self._history.posts["subject"][events["post"]]
        for post, act, at in zip(subjects, events["act"].tolist(), events["at"], strict=True):
            if act != Act.HIDE:
                self._posts[_COUNTS[act]][post] += 1
            if act in (Act.LIKE, Act.REPLY):
                self._posts["engaged_at"][post] = at

    def _total(self, events: Records) -> None:
        authors = self._history.posts["author"][events["post"]]
        by_others = events["viewer"] != authors
        events, authors = events[by_others], authors[by_others]
        worth, engaged = self._growth(events["at"]), events["act"] != Act.HIDE
        pairs = self._pairs.find(self._pair(events["viewer"], authors))
        for totals, rows in (self._pairs.values, pairs), (self._accounts, events["viewer"]):
            np.add.at(totals["given"], rows, worth * engaged)
            np.maximum.at(totals["given_at"], rows, events["at"] * engaged)
        np.add.at(self._pairs.values["hides"], pairs, worth * ~engaged)
        delays = delay_of(events["at"] - self._history.posts["at"][events["post"]])
        np.add.at(self._accounts["delays"], events["viewer"], worth * engaged * delays)
        np.add.at(self._accounts["received"], authors, worth * engaged)

    def _growth(self, at: Any) -> Any:
        return growth(at - self._start)

    def _pair(self, viewer: Numbers | int, author: Numbers | int) -> Numbers:
        return np.asarray(viewer * self._history.accounts + author)

    def _act(self, viewer: Numbers | int, posts: Numbers) -> Numbers:
        return np.asarray(viewer * len(self._posts) + self._history.posts["subject"][posts])


class _Queue:
    """Records in time order, each handed out once."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._times = np.ascontiguousarray(records["at"])
        self._done = 0

    def pop_before(self, moment: float) -> Records:
        start, self._done = self._done, int(self._times.searchsorted(moment))
        return self._records[start : self._done]


class _Table:
    """A value for each of some keys, blank at first. Any other key has a blank one."""

    def __init__(self, keys: Numbers, shape: np.dtype[Any]) -> None:
        self._keys = np.append(np.unique(keys), np.iinfo(np.int64).max)
        self.values = np.zeros(len(self._keys), dtype=shape)

    def find(self, keys: Numbers) -> Numbers:
        places = self._keys.searchsorted(keys)
        return np.where(self._keys.take(places) == keys, places, -1)

    def get(self, keys: Numbers) -> NDArray[Any]:
        return self.values.take(self.find(keys))
