"""Who has engaged with each post of a history, so far. Authors are left out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking import signals
from ranking.learning.history import History, Numbers, Queue
from ranking.signals import MAX_PACE, NOBODY, PACE_SECONDS, Interaction, Records
from ranking.similarity import PARTNER_GAP, RECENT_ENGAGERS, Accounts, Partners

_COUNTS = {Interaction.LIKE: "likes", Interaction.REPLY: "replies", Interaction.REPOST: "reposts"}
_NEIGHBOURS = np.r_[-RECENT_ENGAGERS:0, 1 : RECENT_ENGAGERS + 1]


class Engagers:
    def __init__(self, history: History) -> None:
        posts, events = history.posts, history.events.copy()
        events["post"] = posts["subject"][events["post"]]
        by_others = events["viewer"] != posts["author"][events["post"]]
        events = events[by_others & (events["act"] != Interaction.HIDE)]
        pairs = events["viewer"] * len(posts) + events["post"]
        self._uncounted = Queue(events[_firsts(pairs * len(Interaction) + events["act"])])
        self.firsts = events[_firsts(pairs)]
        """Each account's first engagement with each post, in time order."""
        self._unlisted = Queue(self.firsts)
        self._in_pace = [Queue(self.firsts) for _ in PACE_SECONDS]
        self._pace = np.zeros((len(posts), len(PACE_SECONDS)), np.int32)

        self._records = np.zeros(len(posts), dtype=signals.POST)
        self._records["recent_engagers"] = NOBODY
        for name in ("has_image", "has_video", "in_group"):
            self._records[name] = posts[name]

        by_post = self.firsts[self.firsts["post"].argsort(kind="stable")]
        self._posts, self._times = by_post["post"].copy(), by_post["at"].copy()
        self._accounts = by_post["viewer"].astype(np.int32)
        # Each account's places in the three arrays above, in time order, and how many are past.
        self._places = np.lexsort((self._times, self._accounts))
        self._starts = self._accounts[self._places].searchsorted(np.arange(history.accounts))
        self._past = np.zeros(history.accounts, np.int64)
        self._partners: dict[int, tuple[Partners, float]] = {}

    def advance(self, now: float) -> None:
        records = self._records
        for at, _, post, act in self._uncounted.pop_before(now).tolist():
            records[_COUNTS[act]][post] += 1
            if act != Interaction.REPOST:
                records["engaged_at"][post] = at
        for at, viewer, post, _ in self._unlisted.pop_before(now).tolist():
            records["engagers"][post] += 1
            for name, value in ("recent_engagers", viewer), ("recent_times", int(at)):
                recent = records[name][post]
                recent[1:], recent[0] = recent[:-1], value
            self._pace[post] += 1
            self._past[viewer] += 1
        for column, (queue, seconds) in enumerate(zip(self._in_pace, PACE_SECONDS, strict=True)):
            if len(expired := queue.pop_before(now - seconds)):
                np.subtract.at(self._pace[:, column], expired["post"], 1)

    def records(self, posts: Numbers) -> Records:
        records = self._records.take(posts)
        records["pace"] = np.minimum(self._pace.take(posts, axis=0), MAX_PACE)
        return records

    def latest_by(
        self, accounts: Accounts, count: int
    ) -> tuple[NDArray[np.intp], Numbers, NDArray[np.float64]]:
        """Return each account's latest engagements: its index in `accounts`, the post, the time."""
        past = self._past[accounts]
        indices, steps = (np.arange(count) < past[:, None]).nonzero()
        places = self._places[(self._starts[accounts] + past - 1)[indices] - steps]
        return indices, self._posts[places], self._times[places]

    def partners(self, viewer: int, *, until: float, growth: Callable[[Any], Any]) -> Partners:
        """Return the viewer's partners before that moment, which must not be in the future."""
        partners, after = self._partners.get(viewer, (Partners(), -np.inf))
        gap = PARTNER_GAP.total_seconds()
        own = self._places[self._starts[viewer] :][: self._past[viewer]]
        own = own[self._times[own] >= after - gap, None]
        others = own + _NEIGHBOURS
        exists = (others >= 0) & (others < len(self._posts))
        own, others = np.broadcast_to(own, others.shape)[exists], others[exists]
        times = np.maximum(self._times[own], self._times[others])
        is_new = (self._posts[own] == self._posts[others]) & (times >= after) & (times < until)
        is_new &= abs(self._times[own] - self._times[others]) <= gap
        if is_new.any():
            partners = partners.plus(self._accounts[others[is_new]], growth(times[is_new]))
        self._partners[viewer] = partners, until
        return partners


def _firsts(keys: Numbers) -> NDArray[np.intp]:
    return np.sort(np.unique(keys, return_index=True)[1])
