"""Many clients liking one post, against as many liking different ones."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from benchmarks.checks import expect
from benchmarks.client import Client
from benchmarks.communities import AUTHOR, load_audience
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.model import Post
from benchmarks.run import Run
from benchmarks.wrk import Wrk

FANS = 100_000
CLIENTS = 32
SECONDS = 10


def measure(run: Run) -> Iterator[Figure]:
    # One database connection for each client, so that they wait in PostgreSQL and not in the pool.
    with run.new_site(FEEDSITE_WEB_WORKERS="2", FEEDSITE_WEB_THREADS="32") as driver:
        fans = load_audience(driver, followers=run.scaled(FANS))
        warm_up, viral, *others = driver.model.posts

        def likes_per_second(posts: Sequence[Post], *, seconds: int) -> float:
            paths = (f"/v1/me/likes/ext:{driver.random.choice(posts).number}" for _ in fans)
            wrk = Wrk(driver, "PUT", zip(paths, fans, strict=True))
            return wrk.run(seconds=run.scaled(seconds), connections=CLIENTS).per_second

        likes_per_second([warm_up], seconds=3)
        spread = likes_per_second(others, seconds=SECONDS)
        focused = likes_per_second([viral], seconds=SECONDS)
        driver.audit(live_feeds=0)
        count = _exact_count(driver, viral)

    yield Figure("likes/s, one post", focused, Rival("many posts", spread), Target("at least", 0.8))
    yield Figure("its final count, equal to its list of likers", count)


def _exact_count(driver: Driver, post: Post) -> int:
    path = f"/v1/posts/ext:{post.number}"
    with closing(Client(driver.site)) as client:
        count: int = client.call("GET", path, account=AUTHOR)["counts"]["likes"]
        likers, cursor = set(), ""
        while cursor is not None:
            page = client.call("GET", f"{path}/likes?limit=100&cursor={cursor}", account=AUTHOR)
            likers |= {profile["id"] for profile in page["items"]}
            cursor = page["next"]
    expect(count == len(likers) > 0, f"The count is {count}, but {len(likers)} like the post.")
    return count
