"""Fan-out into live, full feeds, from the first POST to the last feed that the workers write."""

from collections.abc import Iterator
from statistics import median

from benchmarks.communities import AUTHOR, load_audience, warm_feeds
from benchmarks.cpu import cpu_seconds
from benchmarks.figures import Figure, Target
from benchmarks.run import Run

FOLLOWERS = 10_000
BURST = 50
SINGLE_POSTS = 24
"""Enough for one of them to be the delivery that packs and trims every list."""
CHECKED_OVER_HTTP = 100


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        followers = load_audience(driver, followers=run.scaled(FOLLOWERS))
        warm_feeds(driver, followers)
        driver.publish([AUTHOR])  # A warm-up, as the peers have.
        singles = [driver.publish([AUTHOR]) for _ in range(SINGLE_POSTS)]
        with cpu_seconds(driver.site) as spent:
            burst = driver.publish([AUTHOR] * BURST)
        driver.expect_delivered(to=followers)
        driver.audit(live_feeds=len(followers))
        driver.read_feeds(driver.sample(CHECKED_OVER_HTTP), depth=len(driver.published))

    writes, peer = BURST * len(followers), run.peers.rival
    rate = writes / burst
    yield Figure("writes/s", rate, peer("textbook_fanout", "writes_per_s"), Target("at least", 5))
    yield Figure("writes/s", rate, peer("stream_framework", "writes_per_s"), Target("at least", 20))
    yield Figure("one post to its last feed, median, ms", median(singles) * 1_000)
    yield Figure("one post to its last feed, worst, ms", max(singles) * 1_000)
    for part, seconds in spent.items():
        yield Figure(f"CPU per 1,000 writes in {part}, ms", seconds / writes * 1_000_000)
