"""First pages on a site with groups, quotes, edits and a trained model, while others write."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from threading import Event
from urllib.request import Request, urlopen

from benchmarks.client import Client
from benchmarks.communities import GROUPS_EACH, load_crowd
from benchmarks.cpu import format_cpu
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Target
from benchmarks.rankers import with_models
from benchmarks.run import Run
from benchmarks.site import Site
from benchmarks.suite.read import (
    ACCOUNTS,
    CHECKED_TO_THE_END,
    CHECKED_WARM,
    FOLLOWS_EACH,
    POSTS,
    time_pages,
)

GROUPS = 100
POSTS_PER_SECOND = 2
LIKES_PER_SECOND = 20
LIKERS = 4
LIKED_POSTS = 3_600
"""Likes go to so many of the newest posts of the history, which is its last hour."""
TARGETS = {"latest": 7, "ranked": 3.5}


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        load_crowd(
            driver,
            accounts=run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1),
            follows_each=FOLLOWS_EACH,
            posts=run.scaled(POSTS),
            groups=run.scaled(GROUPS, least=GROUPS_EACH),
        )
        with with_models(driver):
            driver.open_ranked(driver.model.accounts)
            unranked = -_unranked_pages(driver.site)
            with _writing(driver) as rates:
                timed = {order: time_pages(run, driver, order) for order in TARGETS}
            driver.stores.wait_for_delivery()
            driver.read_feeds(driver.sample(CHECKED_WARM))
            driver.read_ranked(driver.sample(CHECKED_TO_THE_END))
            unranked += _unranked_pages(driver.site)

    peer = partial(run.peers.rival, "actstream")
    for order, (load, spent) in timed.items():
        target, cpu = Target("at least", TARGETS[order]), format_cpu(spent)
        yield Figure(f"{order}: pages/s", load.per_second, peer("req_per_s"), target, cpu)
        yield Figure(f"{order}: p50, ms", load.p50_ms, peer("p50_ms"))
        yield Figure(f"{order}: p99, ms", load.p99_ms, peer("p99_ms"))
    yield Figure("ranked pages that fell back to newest first", unranked)
    yield Figure("posts and likes meanwhile, per second", sum(rates))


def _unranked_pages(site: Site) -> float:
    headers = {"Authorization": f"Bearer {site.server_key}"}
    with urlopen(Request(f"{site.url}/metrics", headers=headers)) as answer:
        [count] = re.findall(rb"^feedsite_unranked_pages_total (.+)", answer.read(), re.MULTILINE)
    return float(count)


@contextmanager
def _writing(driver: Driver) -> Iterator[list[float]]:
    """Publish and like until the block ends. The list then has the rate that each writer kept."""
    model, random, stop = driver.model, driver.random, Event()
    accounts = model.accounts
    liked = [post for post in model.posts[-LIKED_POSTS:] if not post.original]

    def publish(client: Client, author: str) -> None:
        client.publish(author, model.publish(author).content)

    def like(client: Client, fan: str) -> None:
        if model.shows(post := random.choice(liked), to=fan):
            client.call("PUT", f"/v1/me/likes/ext:{post.number}", account=fan, status=204)
            post.likers.add(fan)

    def repeat(write: Callable[[Client, str], None], per_second: float) -> float:
        started, done = time.monotonic(), 0
        with closing(Client(driver.site)) as client:
            while not stop.wait(started + done / per_second - time.monotonic()):
                write(client, random.choice(accounts))
                done += 1
        return done / (time.monotonic() - started)

    rates: list[float] = []
    with ThreadPoolExecutor(1 + LIKERS) as pool:
        writers = [pool.submit(repeat, publish, POSTS_PER_SECOND)]
        writers += [pool.submit(repeat, like, LIKES_PER_SECOND / LIKERS) for _ in range(LIKERS)]
        try:
            yield rates
        finally:
            stop.set()
    rates += [writer.result() for writer in writers]
