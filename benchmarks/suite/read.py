"""Warm first pages of plain posts on a site where nobody writes, with the default weights.

They come from one web process, as the peer's do, and then from the default number.

To profile them, run `python -m benchmarks --only read --hold`. It leaves the loaded site up, and
the wrk command that it printed can be run again.
"""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.client import FEED
from benchmarks.communities import load_crowd
from benchmarks.cpu import cpu_seconds, format_cpu, per_request
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target, baseline
from benchmarks.peers import CONNECTIONS
from benchmarks.run import Run
from benchmarks.site import default_web
from benchmarks.wrk import Load, Wrk

# These match the peer's.
ACCOUNTS = 10_000
FOLLOWS_EACH = 150
POSTS = 300_000
WARM_UP_SECONDS = 3
SECONDS = 10
# Each process warms its own caches.
SPREAD_WARM_UP_SECONDS = 20

CHECKED_WARM = 500
CHECKED_TO_THE_END = 10
TARGETS = {"latest": 5, "ranked": 3.5}


def measure(run: Run) -> Iterator[Figure]:
    with run.both_sites() as drivers:
        driver, accounts = drivers[0], run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        for each in drivers:
            load_crowd(each, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        on_each = [time_pages(run, each, "latest") for each in drivers]
        timed = {"latest": on_each[0]}
        driver.read_feeds(driver.sample(CHECKED_WARM))
        driver.open_ranked(driver.model.accounts)
        timed["ranked"] = time_pages(run, driver, "ranked")
        driver.read_ranked(driver.sample(CHECKED_TO_THE_END))
        with default_web(driver.site) as site:
            spread = {
                order: _time_spread(run, replace(driver, site=site), order) for order in timed
            }
        with driver.stores.redis_off():
            from_sql, spent_by_sql = time_pages(run, driver, "latest")
            driver.read_feeds(driver.sample(CHECKED_WARM))

    peer = run.peers.rival
    for order, (load, spent) in timed.items():
        target = Target("at least", TARGETS[order])
        rival, cpu = peer("actstream", "req_per_s"), format_cpu(spent)
        yield Figure(f"{order}: pages/s", load.per_second, rival, target, cpu)
        yield Figure(
            f"{order}, default processes: pages/s", spread[order].per_second, rival, target
        )
        yield Figure(f"{order}: p50, ms", load.p50_ms, peer("actstream", "p50_ms"))
        yield Figure(f"{order}: p99, ms", load.p99_ms, peer("actstream", "p99_ms"))

    (load, spent), name = timed["latest"], "Redis off"
    rival, cpu = Rival(name, from_sql.per_second), format_cpu(spent_by_sql)
    yield Figure("latest: pages/s", load.per_second, rival, Target("at least", 1), f"{name}: {cpu}")
    rival, target = Rival(name, spent_by_sql["PostgreSQL"]), Target("at most", 1 / 3)
    yield Figure("latest: PostgreSQL's CPU, ms", spent["PostgreSQL"], rival, target)
    rival, target = baseline([cpu["PostgreSQL"] for _, cpu in on_each]), Target("at most", 0.6)
    yield Figure("latest: PostgreSQL's CPU, ms", spent["PostgreSQL"], rival, target)
    yield Figure("latest: pages/s", load.per_second, baseline([n.per_second for n, _ in on_each]))


def time_pages(run: Run, driver: Driver, order: str) -> tuple[Load, dict[str, float]]:
    wrk = _first_pages(driver, order)
    wrk.run(seconds=run.scaled(WARM_UP_SECONDS), connections=CONNECTIONS)
    with cpu_seconds(driver.site) as spent:
        load = wrk.run(seconds=run.scaled(SECONDS), connections=CONNECTIONS)
    return load, per_request(spent, load.requests)


def _time_spread(run: Run, driver: Driver, order: str) -> Load:
    wrk = _first_pages(driver, order)
    wrk.run(seconds=run.scaled(SPREAD_WARM_UP_SECONDS), connections=CONNECTIONS)
    return wrk.run(seconds=run.scaled(SECONDS), connections=CONNECTIONS)


def _first_pages(driver: Driver, order: str) -> Wrk:
    return Wrk.getting(driver, f"{FEED}?order={order}", viewers=driver.model.accounts)
