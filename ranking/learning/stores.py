"""What the live stores would hold at each moment of a history, from strictly earlier events."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking import signals
from ranking.affinity import INTERVAL
from ranking.learning.engagers import Engagers
from ranking.learning.history import History, Numbers, Queue
from ranking.signals import Interaction, Records, Signals, ViewerActivity, delay_of, growth
from ranking.similarity import Similar

_PAIR_TOTALS = np.dtype([(name, "f8") for name in ("given", "given_at", "hides")])
_ACCOUNT_TOTALS = np.dtype(
    [(name, "f8") for name in ("given", "given_at", "delays", "received", "posts")]
)


class Stores:
    """The time only moves forward.

    Totals between accounts change once an hour, as on a live site, so that a model does not learn
    to rely on newer totals than it will get there.
    """

    def __init__(self, history: History) -> None:
        posts, events = history.posts, history.events
        self.engagers = Engagers(history)
        self.engagements = np.zeros(len(posts), np.float32)
        """Each post's plain total, with repeats and its author's own, for the baselines."""
        self._history = history
        self._start = posts["at"][0]
        self._now = self._refreshed_at = 0.0
        by_others = events[events["viewer"] != posts["author"][events["post"]]]
        is_hide = by_others["act"] == Interaction.HIDE
        self._untotalled, self._hides = Queue(by_others[~is_hide]), Queue(by_others[is_hide])
        self._unpublished, self._undone = Queue(posts[~posts["is_reply"]]), Queue(events)

        self._accounts = np.zeros(history.accounts, dtype=_ACCOUNT_TOTALS)
        self._visited_at = np.zeros(history.accounts)
        self._pairs = _Table(self._pair_of(by_others), _PAIR_TOTALS)
        self._acted: dict[int, list[int]] = {}
        self._is_acted_on = np.zeros(len(posts), np.bool_)
        self._similar: dict[int, Similar] = {}

    def advance(self, now: float) -> None:
        self._now = now
        self.engagers.advance(now)
        for at, viewer, post, act in self._undone.pop_before(now).tolist():
            subject = self._history.posts["subject"].item(post)
            self._acted.setdefault(viewer, []).append(subject)
            if act != Interaction.HIDE:
                self._visited_at[viewer] = at
                self.engagements[subject] += 1
        if len(hides := self._hides.pop_before(now)):
            pairs = self._pairs.find(self._pair_of(hides))
            np.add.at(self._pairs.values["hides"], pairs, self._growth(hides["at"]))
        if (refreshed_at := now - now % INTERVAL.total_seconds()) > self._refreshed_at:
            self._refresh(refreshed_at)

    def acted_on(self, viewer: int) -> Numbers:
        return np.array(self._acted.get(viewer, []), np.int64)

    def can_act_on(self, viewer: int, rows: Numbers) -> NDArray[np.bool_]:
        """Return which posts are neither the viewer's own nor already acted on."""
        posts, acted_on = self._history.posts, self.acted_on(viewer)
        self._is_acted_on[acted_on] = True
        is_open = ~self._is_acted_on[posts["subject"][rows]]
        self._is_acted_on[acted_on] = False
        return np.asarray(is_open & (posts["author"][rows] != viewer))

    def similar(self, viewer: int) -> Similar:
        if viewer not in self._similar:
            partners = self.engagers.partners(viewer, until=self._refreshed_at, growth=self._growth)
            given = self._accounts["given"]
            self._similar[viewer] = partners.similar(given[viewer], given[partners.accounts])
        return self._similar[viewer]

    def signals(
        self, viewer: int, rows: Numbers, *, follows: Records, interest: NDArray[np.float32] | None
    ) -> Signals:
        published = self._history.posts.take(rows)
        authors, scale = published["author"], self._growth(self._now)

        posts, totals = self.engagers.records(published["subject"]), self._accounts.take(authors)
        posts["is_repost"] = published["subject"] != rows
        for name in ("posts", "received", "given"):
            posts[f"author_{name}"] = totals[name] / scale
        posts["author_given_at"] = totals["given_at"]

        given = self._pairs.get(self._pair(viewer, authors))
        received = self._pairs.get(self._pair(authors, viewer))
        if interest is not None:
            # The live store finds only the authors that the viewer follows or has acted on.
            is_known = (given["given"] + given["hides"] > 0) | np.isin(authors, follows["author"])
            received[~is_known] = 0
        affinities = np.zeros(len(rows), dtype=signals.AFFINITY)
        for name, pair in ("given", given), ("received", received):
            affinities[name], affinities[f"{name}_at"] = pair["given"] / scale, pair["given_at"]
        affinities["hides"] = given["hides"] / scale
        if len(follows):
            ago = self._now - follows["at"]
            is_new = (ago > 0) & (ago < signals.JUST_FOLLOWED.total_seconds())
            affinities["just_followed"] = np.isin(authors, follows["author"][is_new])

        own = self._accounts[viewer]
        activity = ViewerActivity(
            own["given"] / scale,
            own["given_at"],
            own["delays"] / scale,
            self._visited_at[viewer],
            self.similar(viewer),
        )
        ages = self._now - published["at"]
        return Signals(self._now, ages, posts, affinities, activity, interest)

    def _refresh(self, moment: float) -> None:
        self._refreshed_at = moment
        self._similar.clear()
        posts = self._unpublished.pop_before(moment)
        np.add.at(self._accounts["posts"], posts["author"], self._growth(posts["at"]))

        events = self._untotalled.pop_before(moment)
        targets, weight = self._history.posts[events["post"]], self._growth(events["at"])
        pairs = self._pairs.find(self._pair_of(events))
        for totals, rows in (self._pairs.values, pairs), (self._accounts, events["viewer"]):
            np.add.at(totals["given"], rows, weight)
            np.maximum.at(totals["given_at"], rows, events["at"])
        delays = delay_of(events["at"] - targets["at"])
        np.add.at(self._accounts["delays"], events["viewer"], weight * delays)
        np.add.at(self._accounts["received"], targets["author"], weight)

    def _growth(self, at: Any) -> Any:
        return growth(at - self._start)

    def _pair(self, viewer: Numbers | int, author: Numbers | int) -> Numbers:
        return np.asarray(viewer * self._history.accounts + author)

    def _pair_of(self, events: Records) -> Numbers:
        return self._pair(events["viewer"], self._history.posts["author"][events["post"]])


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
