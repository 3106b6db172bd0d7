"""Each check on a site's answers can fail."""

import psycopg
import pytest
import redis

from benchmarks.checks import WrongAnswer
from benchmarks.client import FEED
from benchmarks.communities import AUTHOR, load_audience, warm_feeds
from benchmarks.run import Run
from benchmarks.wrk import Wrk

pytestmark = pytest.mark.slow


@pytest.fixture
def driver():
    with Run(seed=1).new_site() as driver:
        yield driver


@pytest.fixture
def followers(driver):
    followers = load_audience(driver, followers=3)
    warm_feeds(driver, followers)
    return followers


def test_a_page_that_lacks_a_post_is_wrong(driver, followers):
    driver.publish([AUTHOR])
    [post] = driver.published
    driver.read_feeds(followers)
    with psycopg.connect(driver.site.env["DATABASE_URL"]) as postgres:
        postgres.execute("UPDATE posts_post SET deleted_at = now() WHERE id = %s", [post])

    with pytest.raises(WrongAnswer, match="Item 1 for user1"):
        driver.read_feeds(followers)


def test_a_lost_delivery_is_wrong(driver, followers):
    driver.publish([AUTHOR])
    driver.expect_delivered(to=followers)
    with redis.Redis.from_url(driver.site.env["REDIS_URL"]) as store:
        store.rpop(next(store.scan_iter("feed:*")))

    with pytest.raises(WrongAnswer, match=f"lacks posts .{driver.published[0]}."):
        driver.expect_delivered(to=followers)
    with pytest.raises(WrongAnswer, match="The audit failed"):
        driver.audit(live_feeds=len(followers))


def test_an_audit_of_no_lists_is_wrong(driver):
    with pytest.raises(WrongAnswer, match="checked 0 lists"):
        driver.audit(live_feeds=1)


def test_one_refused_viewer_fails_the_load(driver, followers):
    wrk = Wrk.getting(driver, FEED, viewers=[*followers, "nobody"])

    with pytest.raises(WrongAnswer, match="requests failed"):
        wrk.run(seconds=1, connections=1)
