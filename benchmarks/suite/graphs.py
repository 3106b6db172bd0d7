"""Real follow graphs: import, publish and read, with every page checked and then an audit."""

import heapq
from collections.abc import Iterator
from pathlib import Path

from benchmarks.client import FEED
from benchmarks.communities import FULL_FEED
from benchmarks.driver import Driver
from benchmarks.figures import Figure
from benchmarks.run import Run
from benchmarks.stopwatch import Call, time_calls

POSTS_PER_ACCOUNT = 3
READERS = 2_000
HEAVIEST_READERS = 20
"""The accounts that follow the most. Their feeds are read past the end of the cached list."""
PUBLISHED = 1_000


def measure(run: Run) -> Iterator[Figure]:
    for file in sorted(run.graphs.iterdir()) if run.graphs else ():
        yield from _measure_graph(run, file)


def _measure_graph(run: Run, file: Path) -> Iterator[Figure]:
    with run.new_site() as driver:
        follows = driver.import_edge_list(file)
        accounts, following = driver.model.accounts, driver.model.following
        posts = driver.import_posts(
            driver.random.choices(accounts, k=POSTS_PER_ACCOUNT * len(accounts))
        )
        readers = driver.sample(run.scaled(READERS))
        heaviest = heapq.nlargest(HEAVIEST_READERS, accounts, key=lambda name: len(following[name]))
        live = {*readers, *heaviest}

        def read() -> None:
            driver.read_feeds(readers)
            driver.read_feeds(heaviest, depth=2 * FULL_FEED)

        pages = [Call("GET", f"{FEED}?order=latest", reader) for reader in readers]
        cold, warm = time_calls(driver.site, pages), time_calls(driver.site, pages)
        read()
        driver.publish(_followed_by(live, driver, count=run.scaled(PUBLISHED)))
        read()
        audited = driver.audit(live_feeds=len(live))

    yield Figure(f"{file.name}: accounts", len(accounts))
    yield Figure(f"{file.name}: follows", driver.model.follow_count)
    for kind, imported in (("follows", follows), ("posts", posts)):
        yield Figure(f"{file.name}: import {kind}, s", imported.seconds)
        yield Figure(f"{file.name}: import {kind}, rows/s", imported.rows / imported.seconds)
    for name, timing in (("cold", cold), ("warm", warm)):
        yield Figure(f"{file.name}: a {name} page, ms", timing.milliseconds, cpu=timing.cpu)
    yield Figure(f"{file.name}: lists audited, with no difference", audited)


def _followed_by(readers: set[str], driver: Driver, *, count: int) -> list[str]:
    """Choose authors whose posts will reach cached feeds, the popular ones more often."""
    followed = sorted(author for reader in readers for author in driver.model.following[reader])
    return driver.random.choices(followed, k=count)
