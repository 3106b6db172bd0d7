"""60% home feeds, 30% profiles and 10% publishing, arriving at a fixed rate on the large site."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from benchmarks.client import FEED, PAGE_SIZE
from benchmarks.cpu import cpu_seconds, format_cpu, per_request
from benchmarks.datasets import Dataset
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.site import Site
from benchmarks.stopwatch import Call, Connection, make

ACTIVE = 1_000
PEAK_CALLS = 4_000
SECONDS = 15
SHARE_OF_PEAK = 0.7
CLIENTS = 16
ERASURES = 100


def measure(run: Run) -> Iterator[Figure]:
    dataset = run.datasets[-1]
    site, users = dataset.driver.site, dataset.users(run.scaled(ACTIVE))
    make(site, [Call("GET", FEED, user) for user in users])

    # The peak's time includes the delivery of its posts.
    started, count = time.perf_counter(), run.scaled(PEAK_CALLS)
    _send_at_rate(site, _mix(dataset, users, count), per_second=float("inf"))
    dataset.driver.stores.wait_for_delivery()
    peak = count / (time.perf_counter() - started)

    rate = peak * SHARE_OF_PEAK
    count = round(rate * run.scaled(SECONDS))
    calls = _mix(dataset, users, count)
    with cpu_seconds(site) as spent:
        p50, p99 = np.percentile(_send_at_rate(site, calls, per_second=rate), [50, 99])
    cpu = format_cpu(per_request(spent, count))
    yield Figure("peak, calls/s", peak)
    yield Figure("p99 at 70% of that, ms", p99, Rival("p50", p50), Target("at most", 5), cpu)
    yield Figure("p99 at 70% of that, ms", p99, target=Target("at most", 200))

    calls = _mix(dataset, users, count)
    _make_erasures_due(dataset.driver, run.scaled(ERASURES))
    p99 = np.percentile(_send_at_rate(site, calls, per_second=rate), 99)
    dataset.driver.stores.wait_for_delivery()
    yield Figure("the same beside erasures, ms", p99, target=Target("at most", 200))


def _make_erasures_due(driver: Driver, count: int) -> None:
    """Erase new accounts, and make all their second passes due at once."""
    paths = [f"/v1/accounts/leaver{number}" for number in range(count)]
    for method in ("PUT", "DELETE"):
        make(driver.site, [Call(method, path) for path in paths])
    driver.stores.wait_for_delivery()
    driver.stores.sql("UPDATE core_job SET not_before = now()")


def _mix(dataset: Dataset, users: list[str], count: int) -> list[Call]:
    random = dataset.driver.random

    def make_call(me: str, kind: float) -> Call:
        if kind < 0.6:
            return Call("GET", FEED, me, check=lambda page: len(page["items"]) == PAGE_SIZE)
        if kind < 0.9:
            path = f"/v1/accounts/{random.choice(users)}/posts"
            return Call("GET", path, me, check=lambda page: page["items"])
        return Call("POST", FEED, me, {"content": "Hello"})

    return [make_call(random.choice(users), random.random()) for _ in range(count)]


def _send_at_rate(site: Site, calls: list[Call], *, per_second: float) -> list[float]:
    """Return each call's milliseconds since it was due, so that waiting behind a stall counts."""
    waiting = iter(list(enumerate(call.encode(site) for call in calls)))
    started = time.perf_counter() + 0.05
    done: dict[int, tuple[float, bytes]] = {}

    def client(_: int) -> None:
        with closing(Connection(site)) as connection:
            for number, request in waiting:
                due = started + number / per_second
                time.sleep(max(due - time.perf_counter(), 0))
                response = connection.exchange(request)
                done[number] = (time.perf_counter() - due) * 1_000, response

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))
    for number, (_, response) in done.items():
        calls[number].answer_in(response)
    return [milliseconds for milliseconds, _ in done.values()]
