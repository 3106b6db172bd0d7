"""Ranked pages under load, from a site whose scorer sleeps for ten seconds."""

import time
from collections.abc import Iterator, Sized
from contextlib import closing

from benchmarks.checks import expect
from benchmarks.client import FEED, Client
from benchmarks.communities import load_crowd
from benchmarks.figures import Figure, Target
from benchmarks.run import Run
from benchmarks.wrk import Wrk

ACCOUNTS = 1_000
FOLLOWS_EACH = 150
POSTS = 30_000
CONNECTIONS = 16
SECONDS = 20


class Sleeper:
    def score(self, features: Sized) -> list[float]:
        time.sleep(10)
        return [0.0] * len(features)


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site(
        FEEDSITE_SCORER=f"{__name__}.Sleeper", FEEDSITE_RANKING_LIMIT_MS="80"
    ) as driver:
        accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        wrk = Wrk.getting(driver, FEED, viewers=driver.model.accounts)
        load = wrk.run(seconds=run.scaled(SECONDS), connections=CONNECTIONS)
        with closing(Client(driver.site)) as client:
            for viewer in driver.sample(20):
                page = client.call("GET", FEED, account=viewer)
                latest = client.call("GET", f"{FEED}?order=latest", account=viewer)
                is_latest = page["items"] == latest["items"] and not page["ranked"]
                expect(is_latest, f"The page of {viewer} is not newest first.")

    yield Figure("pages/s, all served", load.per_second)
    yield Figure("p99, ms", load.p99_ms, target=Target("at most", 200))
