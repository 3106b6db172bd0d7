"""Publishes a second and likes a second, with the background work that they cause.

With `--baseline`, rounds alternate between this checkout's site and the baseline's.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from benchmarks.checks import expect
from benchmarks.client import FEED
from benchmarks.communities import load_crowd
from benchmarks.cpu import cpu_seconds, format_cpu, per_request
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Target, baseline
from benchmarks.run import Run
from benchmarks.wrk import Wrk

ACCOUNTS = 2_000
FOLLOWS_EACH = 150
POSTS = 20_000
CONNECTIONS = 16
ROUNDS = 4
SECONDS = 5
LIKES_TO_CHOOSE_FROM = 100_000
"""In each round. There are so many that few likes are repeats, which cost less."""
DRAFT = {"content": "The harbour was quiet this morning, so we walked to the lighthouse."}
# Every write is counted, as it is by default, but none is refused.
LIMITS = {
    "FEEDSITE_RATE_LIMITS": "on",
    "FEEDSITE_POSTS_PER_MINUTE": "100000",
    "FEEDSITE_ACTIONS_PER_MINUTE": "100000",
}


@dataclass
class Total:
    rows: int = 0
    """Those that were added, so a repeated like does not count."""
    seconds: float = 0
    spent: Counter[str] = field(default_factory=Counter)

    @property
    def cpu(self) -> str:
        return format_cpu(per_request(self.spent, self.rows))


def measure(run: Run) -> Iterator[Figure]:
    with run.both_sites(**LIMITS) as drivers:
        for driver in drivers:
            accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
            posts = run.scaled(POSTS)
            load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=posts)
        timed = {
            "likes/s": _time_in_turn(run, drivers, _liking, table="posts_like"),
            "publishes/s": _time_in_turn(run, drivers, _publishing, table="posts_post"),
        }
        _check_delivery(drivers[0])

    for name, totals in timed.items():
        rates = [total.rows / total.seconds for total in totals]
        cpu = "; baseline: ".join(total.cpu for total in totals)
        yield Figure(name, rates[0], baseline(rates), Target("at least", 1.3), cpu)


def _publishing(run: Run, driver: Driver) -> Wrk:
    return Wrk(driver, "POST", ((FEED, author) for author in driver.model.accounts), DRAFT)


def _liking(run: Run, driver: Driver) -> Wrk:
    """A blocked account could not see the post, so only pairs with no block are used."""
    numbers = dict(driver.stores.sql("SELECT external_id::int, id FROM posts_post"))
    accounts, choose = driver.model.accounts, driver.random.choice
    originals = [post for post in driver.model.posts if not post.original]
    pairs = ((choose(accounts), choose(originals)) for _ in range(run.scaled(LIKES_TO_CHOOSE_FROM)))
    likes = (
        (f"/v1/me/likes/{numbers[post.number]}", fan)
        for fan, post in pairs
        if driver.model.shows(post, to=fan)
    )
    return Wrk(driver, "PUT", likes)


def _time_in_turn(
    run: Run, drivers: list[Driver], calls: Callable[[Run, Driver], Wrk], *, table: str
) -> list[Total]:
    totals = [Total() for _ in drivers]
    for driver in drivers if run.scale >= 1 else ():
        _time(driver, calls(run, driver), Total(), table=table, seconds=1)
    for _ in range(run.scaled(ROUNDS)):
        for driver, total in zip(drivers, totals, strict=True):
            _time(driver, calls(run, driver), total, table=table, seconds=run.scaled(SECONDS))
    return totals


def _time(driver: Driver, wrk: Wrk, total: Total, *, table: str, seconds: int) -> None:
    """Add a round to the total. It lasts until the outbox is empty."""
    count = f"SELECT count(*) FROM {table}"
    [(before,)] = driver.stores.sql(count)
    with cpu_seconds(driver.site) as spent:
        load = wrk.run(seconds=seconds, connections=CONNECTIONS)
        ended = time.perf_counter()
        driver.stores.wait_for_delivery()
        total.seconds += load.seconds + time.perf_counter() - ended
    [(after,)] = driver.stores.sql(count)
    added = after - before
    is_complete = added >= load.requests if table == "posts_post" else added > 0
    expect(is_complete, f"{load.requests:,} calls added {added:,} rows to {table}.")
    total.rows += added
    total.spent.update(spent)


def _check_delivery(driver: Driver) -> None:
    [(newest,)] = driver.stores.sql("SELECT max(id) FROM posts_post")
    driver.stores.wait_for_watermark(newest)
    driver.audit(live_feeds=len(driver.model.accounts))
