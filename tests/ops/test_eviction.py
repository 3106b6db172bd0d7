"""A site whose private Redis is full."""

import pytest
import redis

from benchmarks.site import run_feedsite, running_site, site_env
from benchmarks.waiting import wait_for
from feedsite.server.ports import free_port
from tests.ops.helpers import SMALL
from tests.remote import Remote

pytestmark = pytest.mark.slow


def test_posts_are_delivered_while_redis_evicts(tmp_path):
    with running_site(tmp_path, env=SMALL | {"REDIS_MAXMEMORY": "4mb"}) as site:
        cache = redis.Redis.from_url(site.env["REDIS_URL"])
        reader, author = map(Remote(site).account, ["reader", "author"])
        reader.follow(author)
        cache.rpush("another-queue", "task")
        posts = []

        def evict_the_feed():
            for _ in range(100):
                cache.set(f"filler:{cache.incr('count')}", bytes(10_000), ex=3_600)
            return not cache.keys("feed:*")

        for _ in range(2):
            assert reader.feed() == posts
            posts.insert(0, author.publish())
            wait_for(evict_the_feed)
            posts.insert(0, author.publish())
            wait_for(lambda: int(cache.hget("watermark", "watermark")) >= int(posts[0]))

        assert reader.feed() == posts
        assert cache.lrange("another-queue", 0, -1) == [b"task"]
        assert "errorstat_OOM" not in cache.info("errorstats")


def test_a_bad_limit_is_named(tmp_path):
    env = site_env(tmp_path, {"REDIS_MAXMEMORY": "plenty"})

    done = run_feedsite("up", f"--port={free_port()}", env=env)

    assert done.returncode == 1
    assert "REDIS_MAXMEMORY must look like 512mb" in done.stderr
