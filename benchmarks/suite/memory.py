"""Redis memory for a full feed: the server's largest growth, divided by the number of feeds."""

from collections.abc import Iterator
from itertools import pairwise

from benchmarks.checks import expect
from benchmarks.communities import AUTHOR, load_audience, warm_feeds
from benchmarks.figures import Figure, Target
from benchmarks.run import Run

FEEDS = 10_000
DELIVERIES = 50
"""A list grows and shrinks as it is packed and trimmed. This spans a whole cycle of that."""


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        followers = load_audience(driver, followers=run.scaled(FEEDS))
        # Every first page shows the same posts. Caching them now keeps them out of the measurement.
        driver.read_feeds([AUTHOR])
        baseline = driver.stores.redis_bytes()

        def footprint() -> tuple[float, int]:
            size = (driver.stores.redis_bytes() - baseline) / len(followers)
            [(_, held)] = driver.stores.cached_feeds(followers[:1])
            return size, len(held)

        warm_feeds(driver, followers)
        footprints = [footprint()]
        for _ in range(DELIVERIES):
            driver.publish([AUTHOR])
            footprints.append(footprint())
        driver.expect_delivered(to=followers)
        lengths = [length for _, length in footprints]
        trims = sum(after <= before for before, after in pairwise(lengths))
        expect(trims >= 2, f"{DELIVERIES} deliveries did not span a whole cycle: {lengths}")

    worst, held_then = max(footprints)
    yield Figure("bytes per feed", worst, target=Target("at most", 6_000))
    yield Figure(
        "bytes per feed",
        worst,
        run.peers.rival("stream_framework", "bytes_per_feed"),
        Target("at most", 1 / 9),
    )
    yield Figure("entries at that size", held_then)
    yield Figure("entries, fewest", min(lengths))
    yield Figure("entries, most", max(lengths))
