"""Fan-out into live, full feeds, from the first POST to the last feed that the workers write."""

import time
from collections.abc import Iterator
from statistics import median

from benchmarks.client import FEED
from benchmarks.communities import AUTHOR, load_audience, warm_feeds
from benchmarks.cpu import cpu_seconds, format_cpu, per_request
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make

FOLLOWERS = 10_000
BURST = 50
SINGLE_POSTS = 24
"""Enough for one of them to be the delivery that packs and trims every list."""
CHECKED_OVER_HTTP = 100


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        followers = load_audience(driver, followers=run.scaled(FOLLOWERS))
        authors, their_writes = _load_other_authors(driver, followers)
        warm_feeds(driver, followers)
        driver.publish([AUTHOR])  # A warm-up, as the peers have.
        singles = [driver.publish([AUTHOR]) for _ in range(SINGLE_POSTS)]
        with cpu_seconds(driver.site) as spent:
            burst = driver.publish([AUTHOR] * BURST)
        driver.expect_delivered(to=followers)
        with cpu_seconds(driver.site) as spent_on_many:
            by_many = driver.publish(authors)
        driver.audit(live_feeds=len(followers))
        driver.read_feeds(driver.sample(CHECKED_OVER_HTTP), depth=len(driver.published))
        to_group = _seconds_to_a_group(driver, last_follower=followers[-1])

    writes, peer = BURST * len(followers), run.peers.rival
    rate = writes / burst
    textbook = peer("textbook_fanout", "writes_per_s")
    yield Figure("writes/s", rate, textbook, Target("at least", 10))
    yield Figure("writes/s", rate, peer("stream_framework", "writes_per_s"), Target("at least", 20))
    cpu = format_cpu(per_request(spent_on_many, max(their_writes // 1_000, 1)))
    yield Figure("writes/s by different authors", their_writes / by_many, textbook, cpu=cpu)
    yield Figure("writes/s to a group", writes / to_group, Rival("to followers", rate))
    yield Figure("one post to its last feed, median, ms", median(singles) * 1_000)
    yield Figure("one post to its last feed, worst, ms", max(singles) * 1_000)
    for part, seconds in spent.items():
        yield Figure(f"CPU per 1,000 writes in {part}, ms", seconds / writes * 1_000_000)


def _load_other_authors(driver: Driver, followers: list[str]) -> tuple[list[str], int]:
    """Add authors whom a random half of these follow, in random order. Count their follows."""
    authors = [f"writer{number}" for number in range(BURST)]
    follows = [
        (follower, author)
        for author in authors
        for follower in driver.random.sample(followers, len(followers) // 2)
    ]
    driver.import_follows(follows)
    return authors, len(follows)


def _seconds_to_a_group(driver: Driver, *, last_follower: str) -> float:
    """Make the author a group, so that a member's burst goes to the same feeds."""
    driver.stores.sql("UPDATE accounts_account SET kind = 'group' WHERE handle = %s", [AUTHOR])
    started = time.perf_counter()
    calls = [Call("POST", FEED, "user1", {"content": "Hello", "to": [AUTHOR]})] * BURST
    last = make(driver.site, calls)[-1]["post_id"]
    driver.stores.wait_for_delivery()
    seconds = time.perf_counter() - started
    driver.stores.wait_until_held(int(last), by=last_follower)
    return seconds
