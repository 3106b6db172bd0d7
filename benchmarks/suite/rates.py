"""The fixed threshold, against two rules that choose between push and pull by rates.

The product has neither rule. The benchmark applies them from outside, with exact knowledge of the
rates and at no cost to the site, so the figures are the best that each rule could give.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from statistics import mean

import numpy as np

from benchmarks.checks import expect
from benchmarks.client import FEED, PAGE_SIZE
from benchmarks.communities import FULL_FEED, warm_feeds
from benchmarks.cpu import cpu_seconds
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival
from benchmarks.run import Run
from benchmarks.stopwatch import Call, time_calls

READERS = 600
AUTHORS = 150
POSTS = 1_000
HISTORY = 2_000
"""Posts from before the measurement. They fill every feed."""
PAGES_PER_POST = 3
FAR_MORE = 4
"""An author is pulled if it posts this many times as often as its average follower reads."""
ROUNDS = 10
CHECKED_OVER_HTTP = 50

POST = "post"
ORDERS = ("latest", "ranked")
FIXED, DROP, PULL = "the fixed threshold", "dropping unread feeds", "pulling frequent authors"

Action = tuple[str, str]
"""An account, and either `POST` or the order of the first page that it reads."""


class Workload:
    """The nth reader reads, and the nth author posts, with weight 1/n. Each has a random half."""

    def __init__(self, random: Random, *, readers: int) -> None:
        self._random = random
        self.reads = _zipf("reader", readers, total=PAGES_PER_POST)
        self.posts = _zipf("author", AUTHORS, total=1)
        self.followers = {a: random.sample(list(self.reads), readers // 2) for a in self.posts}

    def actions(self, *, posts: int) -> list[Action]:
        rates = self.reads | self.posts
        count = posts * (1 + PAGES_PER_POST)
        accounts = self._random.choices(list(rates), list(rates.values()), k=count)
        return [(a, POST if a in self.posts else self._random.choice(ORDERS)) for a in accounts]

    def frequent_authors(self) -> set[str]:
        return {
            author
            for author, followers in self.followers.items()
            if self.posts[author] > FAR_MORE * mean(self.reads[reader] for reader in followers)
        }


@dataclass
class Trial:
    """One site under one rule."""

    driver: Driver
    workload: Workload
    pulled: set[str]
    max_unread: float
    unread: Counter[str] = field(default_factory=Counter)
    writes: int = 0
    cpu: float = 0
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    cold_pages: int = 0

    def load(self, history: Sequence[Action]) -> None:
        """Bring the site to the state in which the rule would have left it."""
        driver, followers = self.driver, self.workload.followers
        driver.import_follows((reader, a) for a in followers for reader in followers[a])
        driver.import_posts([account for account, what in history if what == POST])
        driver.stores.sql(
            "INSERT INTO feeds_pulledauthor (account_id, still_pushed)"
            " SELECT id, false FROM accounts_account WHERE handle = ANY(%s)",
            [list(self.pulled)],
        )
        driver.stores.wait_until_idle()
        warm_feeds(driver, list(self.workload.reads), holding=1)
        self._apply_rule(history)
        self.writes = self.cold_pages = 0

    def play(self, actions: Sequence[Action]) -> None:
        calls = [self._call(*action) for action in actions]
        timing = time_calls(self.driver.site, calls)
        with cpu_seconds(self.driver.site) as rest:
            self.driver.stores.wait_for_delivery()
        self.cpu += sum(timing.spent.values()) + sum(rest.values())
        for (_, what), seconds in zip(actions, timing.seconds, strict=True):
            self.seconds[what].append(seconds)
        self._apply_rule(actions)

    def finish(self) -> dict[str, float]:
        """Check the site, and return its figures."""
        driver, readers = self.driver, list(self.workload.reads)
        live = {reader for reader, held in driver.stores.cached_feeds(readers) if held}
        expect(live == {*readers} - self._dropped(), "The wrong feeds are in Redis.")
        figures = {
            "feed writes": self.writes,
            "Redis for lists, KB": driver.stores.list_bytes() / 1_000,
            "CPU, s": self.cpu,
            "pages whose feed was dropped": self.cold_pages,
        }
        for order in ORDERS:
            p50, p99 = np.percentile(self.seconds[order], [50, 99]) * 1_000
            figures |= {f"{order} p50, ms": p50, f"{order} p99, ms": p99}
        driver.publish([next(iter(self.workload.posts))])  # The audit waits for this post.
        driver.audit(live_feeds=len(live))
        driver.read_feeds(driver.sample(CHECKED_OVER_HTTP))
        return figures

    def _call(self, account: str, what: str) -> Call:
        if what == POST:
            body = {"content": self.driver.model.publish(account).content}
            return Call("POST", FEED, account, body)
        path = f"{FEED}?order={what}"
        return Call("GET", path, account, check=lambda page: len(page["items"]) == PAGE_SIZE)

    def _apply_rule(self, actions: Sequence[Action]) -> None:
        """Count the writes to live feeds, and then drop the feeds that have too many unread."""
        dropped = self._dropped()
        for account, what in actions:
            if what != POST:
                self.cold_pages += account in dropped
                dropped.discard(account)
                self.unread[account] = 0
            elif account not in self.pulled:
                live = [f for f in self.workload.followers[account] if f not in dropped]
                self.unread.update(live)
                self.writes += len(live)
        self.driver.stores.drop_feeds(list(self._dropped()))

    def _dropped(self) -> set[str]:
        return {reader for reader, count in self.unread.items() if count >= self.max_unread}


def measure(run: Run) -> Iterator[Figure]:
    workload = Workload(Random(run.seed), readers=run.scaled(READERS, least=50))
    history = workload.actions(posts=HISTORY)
    rules: dict[str, tuple[set[str], float]] = {
        FIXED: (set(), np.inf),
        DROP: (set(), FULL_FEED),
        PULL: (workload.frequent_authors(), np.inf),
    }
    with ExitStack() as sites:
        trials = {}
        for name, rule in rules.items():
            # With this setting, a pulled author stays pulled however few its followers are.
            driver = sites.enter_context(run.new_site(FEEDSITE_PUSH_BELOW="0"))
            trials[name] = Trial(driver, workload, *rule)
            trials[name].load(history)
        for _ in range(ROUNDS):
            actions = workload.actions(posts=run.scaled(POSTS // ROUNDS))
            for trial in trials.values():
                trial.play(actions)
        results = {name: trial.finish() for name, trial in trials.items()}

    for name in (DROP, PULL):
        for figure, value in results[name].items():
            yield Figure(f"{name}: {figure}", value, Rival(FIXED, results[FIXED][figure]))


def _zipf(prefix: str, count: int, *, total: float) -> dict[str, float]:
    scale = total / sum(1 / n for n in range(1, count + 1))
    return {f"{prefix}{n}": scale / n for n in range(1, count + 1)}
