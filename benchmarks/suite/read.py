"""Warm first pages, newest first, from one web process, with user tokens and the gate.

To profile them, run `python -m benchmarks --only read --hold`. It leaves the loaded site up, and
the wrk command that it printed can be run again.
"""

from collections.abc import Iterator

from benchmarks.client import FEED
from benchmarks.communities import load_crowd
from benchmarks.cpu import cpu_seconds
from benchmarks.figures import Figure, Target
from benchmarks.run import Run
from benchmarks.wrk import Wrk

# These match the peer's.
ACCOUNTS = 10_000
FOLLOWS_EACH = 150
POSTS = 300_000
CONNECTIONS = 2
WARM_UP_SECONDS = 3
SECONDS = 10

CHECKED_WARM = 500


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        wrk = Wrk.getting(driver, f"{FEED}?order=latest", viewers=driver.model.accounts)
        wrk.run(seconds=run.scaled(WARM_UP_SECONDS), connections=CONNECTIONS)
        with cpu_seconds(driver.site) as spent:
            load = wrk.run(seconds=run.scaled(SECONDS), connections=CONNECTIONS)
        driver.read_feeds(driver.sample(CHECKED_WARM))

    peer = run.peers.rival
    yield Figure("pages/s", load.per_second, peer("actstream", "req_per_s"), Target("at least", 4))
    yield Figure("p50, ms", load.p50_ms, peer("actstream", "p50_ms"))
    yield Figure("p99, ms", load.p99_ms, peer("actstream", "p99_ms"))
    for part, seconds in spent.items():
        yield Figure(f"CPU per page in {part}, ms", seconds / load.requests * 1_000)
