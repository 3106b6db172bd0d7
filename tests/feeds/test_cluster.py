"""Behaviour that is specific to Redis Cluster. These tests run only with `pytest --cluster`."""

import time
from contextlib import suppress

import pytest

from benchmarks.waiting import wait_for
from core.jobs import outbox
from core.outages import Outage
from feeds.models import Site
from feeds.store import lists
from feeds.store.keys import BUCKETS
from tests.feeds.helpers import add_followers, held_by


@pytest.fixture
def cluster(request):
    return request.config.cluster or pytest.skip("This needs --cluster.")


def wait_for_recovery(app):
    def caught_up():
        with suppress(Outage):
            app.catch_up()
            return True

    wait_for(caught_up)


def test_one_script_call_serves_all_of_a_buckets_feeds(cluster, app):
    lists.push(lists.feed_keys(range(BUCKETS)), [lists.pack_entry(post=1, author=1)])
    for node in cluster.nodes:
        node.client.config_resetstat()
    lists.push(lists.feed_keys(range(1_000)), [lists.pack_entry(post=1, author=1)])

    stats = [node.client.info("commandstats") for node in cluster.primaries()]
    assert sum(one["cmdstat_rpushx"]["calls"] for one in stats) == 1_000
    assert sum(one["cmdstat_evalsha"]["calls"] for one in stats) == BUCKETS


def test_posts_that_a_replica_never_got_are_delivered_again_after_a_failover(cluster, app):
    star = app.account("star")
    fans = add_followers(app, star, 12)
    app.catch_up()
    primary, generation = cluster.primaries()[0], Site.objects.get().generation
    time.sleep(0.2)  # Let the replica catch up.
    primary.stop_replicating()
    post = star.publish()
    app.catch_up()
    assert [held_by(fan) for fan in fans] == [[post]] * len(fans)

    cluster.fail_over(primary)
    wait_for_recovery(app)

    assert [set(held_by(fan)) for fan in fans] == [{post}] * len(fans)
    assert Site.objects.get().generation == generation


def test_feeds_are_right_in_the_middle_of_a_resharding_and_after_it(cluster, app):
    star = app.account("star")
    fans = add_followers(app, star, 8)
    (source, target, _), posts = cluster.primaries(), []

    def publish_and_read():
        posts.insert(0, star.publish())
        with suppress(Outage):
            outbox.drain(seconds=5)
        for fan in fans:
            assert set(fan.feed()) <= set(posts)

    slots = [source.cluster("KEYSLOT", key) for key in source.client.keys("feed:*")]
    for slot in slots:
        cluster.move(slot, source, target, keys_at_once=1, between=publish_and_read)
    wait_for_recovery(app)

    assert posts
    assert [set(held_by(fan)) for fan in fans] == [set(posts)] * len(fans)


def test_without_info_a_failover_is_noticed_before_any_check_is_lost(cluster, app):
    def allow_info(rule):
        for node in cluster.nodes:
            node.client.execute_command("ACL", "SETUSER", "default", rule)

    star = app.account("star")
    fans = add_followers(app, star, 12)
    primary = cluster.primaries()[0]
    try:
        allow_info("-info")
        app.catch_up()
        generation = Site.objects.get().generation
        time.sleep(0.2)  # Let the replica catch up.
        primary.stop_replicating()
        post = star.publish()
        outbox.drain(seconds=60)
        allow_info("+info")  # The test's own cluster needs it to fail over.
        cluster.fail_over(primary)
        allow_info("-info")
        wait_for_recovery(app)
    finally:
        allow_info("+info")

    assert [set(held_by(fan)) for fan in fans] == [{post}] * len(fans)
    assert Site.objects.get().generation == generation
