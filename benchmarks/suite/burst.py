"""A small author's delivery while the workers have nine million feed writes to do."""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from benchmarks.checks import expect
from benchmarks.client import FEED, Client
from benchmarks.communities import AUTHOR, load_audience, warm_feeds
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make

FOLLOWERS = 10_000
BURST = 900
SAMPLES = 100
SMALL, FRIEND = "asha", "ben"

_BURST_LASTS = "SELECT true FROM core_job WHERE kind = 'deliver_post' AND priority = %s LIMIT 1"


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        driver.import_follows([(FRIEND, SMALL)])
        followers = load_audience(driver, followers=run.scaled(FOLLOWERS, least=2_000))
        warm_feeds(driver, followers)
        driver.read_feeds([FRIEND])
        idle = _p99([_small_delivery(driver) for _ in range(run.scaled(SAMPLES))])

        burst = run.scaled(BURST, least=300)
        # All are queued before the first is delivered, as after a pause of the workers.
        with driver.stores.redis_off():
            make(driver.site, [Call("POST", FEED, AUTHOR, {"content": "Hello"})] * burst)
        while driver.stores.backlog() == burst:
            time.sleep(0.01)
        in_burst = []
        while driver.stores.sql(_BURST_LASTS, [len(followers).bit_length()]):
            in_burst.append(_small_delivery(driver))
        expect(in_burst, "The burst ended before the small author posted.")
        driver.stores.wait_for_delivery()
        driver.audit(live_feeds=len(followers))

    yield Figure("a small author's delivery, p99, idle, ms", idle)
    more = _p99(in_burst) - idle
    yield Figure("more than that in the burst, ms", more, target=Target("at most", 1_000))
    yield Figure("its deliveries in the burst", len(in_burst))


def _small_delivery(driver: Driver) -> float:
    with closing(Client(driver.site)) as client:
        started = time.perf_counter()
        driver.stores.wait_until_held(client.publish(SMALL, "Hello"), by=FRIEND)
        return time.perf_counter() - started


def _p99(seconds: list[float]) -> float:
    return float(np.percentile(seconds, 99)) * 1_000
