"""What idle streams cost one web process, and how soon a post reaches them."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

import psutil

from benchmarks.client import FEED
from benchmarks.communities import AUTHOR, load_audience
from benchmarks.cpu import cpu_seconds
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.listeners import Listeners
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make
from benchmarks.wrk import Wrk

STREAMS = 10_000
FRIENDS = 200
FRIEND = "user0"
POSTS = 15
IDLE_SECONDS = 40
"""Twice the time between comments."""
LOAD_SECONDS = 10
CONNECTIONS = 16
POLL_EVERY_SECONDS = 10


def measure(run: Run) -> Iterator[Figure]:
    count = run.scaled(STREAMS, least=4)
    with run.new_site(FEEDSITE_PULL_ABOVE=str(count // 2)) as driver:
        followers = load_audience(driver, followers=count)
        friends = followers[: run.scaled(FRIENDS, least=2)]
        driver.import_follows((name, FRIEND) for name in friends)
        driver.read_feeds(followers)
        pages = Wrk.getting(driver, f"{FEED}?order=latest", viewers=followers)
        load = {"seconds": run.scaled(LOAD_SECONDS), "connections": CONNECTIONS}
        polling = _cores_for_polling(driver, followers, seconds=load["seconds"])
        rate_before = pages.run(**load).per_second

        web, seconds = _web_process(driver), run.scaled(IDLE_SECONDS)
        with Listeners(driver.site) as listeners, ThreadPoolExecutor(1) as background:
            memory = web.memory_info().rss
            listeners.open(followers)
            web.cpu_percent()
            time.sleep(seconds)
            cores, memory = web.cpu_percent() / 100, web.memory_info().rss - memory
            rate = pages.run(**load).per_second
            delays = []
            for _ in range(run.scaled(POSTS)):
                delays += _delays(driver, listeners, author=FRIEND, to=friends)
                time.sleep(1)
            others = background.submit(pages.run, seconds=load["seconds"], connections=2)
            last = max(_delays(driver, listeners, author=AUTHOR, to=followers))
            others_p99 = others.result().p99_ms

    yield Figure(
        "each of 10,000 idle streams, KB", memory / count / 1_000, None, Target("at most", 50)
    )
    yield Figure("the web process with them, cores", cores, None, Target("at most", 0.1))
    yield Figure("the site if they polled every 10 s instead, cores", polling)
    yield Figure(
        "pages/s beside them", rate, Rival("with none", rate_before), Target("at least", 0.9)
    )
    p99 = quantiles(delays, n=100, method="inclusive")[-1] * 1_000
    yield Figure("a publish to 200 followers' streams, p99, ms", p99, None, Target("at most", 250))
    yield Figure("a pulled author's post to all 10,000, s", last, None, Target("at most", 15))
    yield Figure("pages meanwhile, p99, ms", others_p99, None, Target("at most", 200))


def _web_process(driver: Driver) -> psutil.Process:
    """It is the last of the processes that hold the site's port."""
    port = int(driver.site.url.rpartition(":")[2])
    children = psutil.Process(driver.site.process.pid).children(recursive=True)
    return [one for one in children if any(c.laddr.port == port for c in one.net_connections())][-1]


def _cores_for_polling(driver: Driver, accounts: Sequence[str], *, seconds: int) -> float:
    sample = accounts[:1_000]
    pages = make(driver.site, [Call("GET", f"{FEED}?order=latest", name) for name in sample])
    polls = [
        (f"{FEED}?since={page['since']}", name) for page, name in zip(pages, sample, strict=True)
    ]
    with cpu_seconds(driver.site) as spent:
        load = Wrk(driver, "GET", polls).run(seconds=seconds, connections=CONNECTIONS)
    return sum(spent.values()) / load.requests * len(accounts) / POLL_EVERY_SECONDS


def _delays(driver: Driver, listeners: Listeners, *, author: str, to: Sequence[str]) -> list[float]:
    started = time.perf_counter()
    [answer] = make(driver.site, [Call("POST", FEED, author, {"content": "News"})])
    times = listeners.wait_for(answer["post_id"].encode(), accounts=to)
    return [received - started for received in times]
