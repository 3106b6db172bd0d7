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


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        driver.import_follows([(FRIEND, SMALL)])
        followers = load_audience(driver, followers=run.scaled(FOLLOWERS, least=2_000))
        warm_feeds(driver, followers)
        driver.read_feeds([FRIEND])
        idle = _p99(driver, run.scaled(SAMPLES))

        # All are queued before the first is delivered, as after a pause of the workers.
        with driver.stores.redis_off():
            make(driver.site, [Call("POST", FEED, AUTHOR, {"content": "Hello"})] * BURST)
        while driver.stores.backlog() == BURST:
            time.sleep(0.01)
        busy = _p99(driver, run.scaled(SAMPLES))
        expect(driver.stores.backlog(), "The burst ended before the small author's posts did.")
        driver.stores.wait_for_delivery()
        driver.audit(live_feeds=len(followers))

    yield Figure("a small author's delivery, p99, idle, ms", idle)
    yield Figure("more than that in the burst, ms", busy - idle, target=Target("at most", 1_000))


def _p99(driver: Driver, samples: int) -> float:
    milliseconds = []
    with closing(Client(driver.site)) as client:
        for _ in range(samples):
            started = time.perf_counter()
            driver.stores.wait_until_held(client.publish(SMALL, "Hello"), by=FRIEND)
            milliseconds.append((time.perf_counter() - started) * 1_000)
    return float(np.percentile(milliseconds, 99))
