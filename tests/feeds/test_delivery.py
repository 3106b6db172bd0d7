"""Fan-out, rebuilds and recovery: the cached lists are correct, or reads do not use them."""

import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db.models.functions import Now
from django.test import override_settings

from accounts.models import Account
from core.jobs import outbox
from core.models import Job
from core.outages import Outage, WritesRefused
from feeds import queries
from feeds.fanout import delivery, watermark
from feeds.models import PulledAuthor, Site
from feeds.store import lists, watermarks
from feedsite.server.ports import free_port
from posts.versions import DROP_COPIES
from tests.app import costs, forget_outages, redis_down
from tests.feeds.helpers import add_followers, held_by, key_of


def test_a_post_for_an_absent_feed_creates_nothing(app):
    dormant, author = app.accounts("dormant author")
    dormant.follow(author)
    author.publish()
    app.catch_up()

    assert list(app.lists.scan_iter("feed:*")) == []


def test_a_feed_stays_near_its_cap_and_keeps_its_lifetime(app, small_cap, pair):
    reader, author = pair
    posts = author.publish_many(5 * small_cap + 1)
    app.catch_up()

    assert held_by(reader) == posts[: small_cap + 1][::-1]
    assert lists.read([key_of(reader)])[0].floor == int(posts[small_cap + 1])
    assert app.lists.ttl(key_of(reader)) > lists.LIFETIME - 60


def test_opening_a_feed_renews_it(app, pair):
    reader, _ = pair
    app.lists.expire(key_of(reader), 100)

    reader.page()

    assert app.lists.ttl(key_of(reader)) > lists.LIFETIME - 60


@pytest.mark.parametrize("at_once", [1, 7, 24, 61])
def test_a_full_feed_takes_under_six_kilobytes_at_every_length(app, pair, at_once):
    key = key_of(pair[0])
    sizes = []
    posts = range(2**60, 2**60 + 500 * at_once)
    for start in range(0, len(posts), at_once):
        entries = [lists.pack_entry(post=post, author=1) for post in posts[start:][:at_once]]
        lists.push([key], [b"".join(entries)])
        sizes.append(app.lists.memory_usage(key, samples=0))

    assert 4_800 < max(sizes) < 6_000
    [cached] = lists.read([key])
    held = 384 + len(posts) % 24
    assert (cached.floor, cached.entries["id"].tolist()) == (posts[-held - 1], list(posts[-held:]))


@pytest.mark.usefixtures("only_one_follower_is_small")
def test_small_audiences_go_first_and_big_ones_resume(app, pair, one_follower_per_slice):
    reader, small = pair
    big = app.account("big")
    fans = add_followers(app, big, 4)
    big_post = big.publish()
    outbox.run_next_slice()
    small_post = small.publish()

    outbox.run_next_slice()

    assert held_by(reader) == [small_post]
    assert [held_by(fan) for fan in fans] == [[big_post], [], [], []]
    app.catch_up()
    assert [held_by(fan) for fan in fans] == [[big_post]] * 4


@pytest.mark.parametrize("slices_before", range(5))
def test_crossing_the_threshold_in_mid_fan_out_leaves_no_gap_or_duplicate(
    app, settings, one_follower_per_slice, slices_before
):
    star = app.account("star")
    fans = add_followers(app, star, 4)
    posts = []
    for threshold, is_pulled in ((2, True), (10, False), (2, True)):
        posts.insert(0, star.publish())
        for _ in range(slices_before):
            outbox.run_next_slice()
        settings.FEEDSITE_PULL_ABOVE = settings.FEEDSITE_PUSH_BELOW = threshold
        posts.insert(0, star.publish())
        outbox.run_next_slice()
        fans[0].page()
        app.catch_up()
        assert PulledAuthor.objects.filter(still_pushed=False).exists() is is_pulled
        posts.insert(0, star.publish())
        app.catch_up()

        assert [fan.feed() for fan in fans] == [posts] * 4
        assert (posts[0] in held_by(fans[0])) is not is_pulled


def test_posts_published_in_the_middle_of_a_rebuild_are_in_the_feed(app, small_cap, monkeypatch):
    reader, author = app.accounts("reader author")
    reader.follow(author)
    load, posts = queries.feed_to_cache, []

    def load_then_publish(*args, **kwargs):
        loaded = load(*args, **kwargs)
        posts.extend(author.publish_many(small_cap))
        app.catch_up()
        return loaded

    with monkeypatch.context() as patch:
        patch.setattr(queries, "feed_to_cache", load_then_publish)
        reader.page()
    posts.insert(0, author.publish())
    app.catch_up()

    assert len(posts) == small_cap + 1
    assert held_by(reader) == posts[::-1]
    assert reader.feed() == posts


def test_a_rebuild_that_dies_leaves_complete_reads_and_nothing_stuck(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    abandoned = lists.claim([key_of(reader)])

    assert reader.feed() == [post]
    assert 0 < app.lists.ttl(key_of(reader)) <= lists.CLAIM_SECONDS

    app.lists.expire(key_of(reader), 0)
    assert reader.feed() == [post]
    lists.fill(
        {key_of(reader): lists.CachedList(np.empty(0, lists.ENTRY), 0, 0, 0)}, claim=abandoned
    )
    assert held_by(reader) == [post]


@pytest.mark.parametrize("redelivery_limit", [100, 1])
def test_feeds_recover_after_redis_comes_back_from_an_old_snapshot(
    app, pair, monkeypatch, redelivery_limit
):
    monkeypatch.setattr(watermark, "MAX_REDELIVERED", redelivery_limit)
    reader, author = pair
    snapshot, generation = app.snapshot(), Site.objects.get().generation
    lost = author.publish_many(3)
    app.catch_up()
    app.restore(snapshot)
    stale = reader.page()

    app.catch_up()

    assert stale["items"] == []
    assert reader.feed() == reader.poll(stale["since"])[0] == lost
    assert (Site.objects.get().generation == generation) is (redelivery_limit >= len(lost))


def test_feeds_survive_a_flush_of_keys_and_scripts(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    app.flush()
    app.lists.script_flush()

    assert reader.feed() == [post]


def test_an_outage_does_not_count_as_a_failure_of_the_job(app, pair):
    pair[1].publish()

    with redis_down(), pytest.raises(Outage):
        outbox.run_next_slice()

    assert Job.objects.get().failures == 0


def test_a_job_that_waits_for_a_server_delays_no_other_kind(app, pair):
    reader, author = pair
    author.delete(f"/v1/posts/{author.publish()}")
    post = author.publish()
    Job.objects.filter(kind=DROP_COPIES).update(priority=-1)
    closed = f"redis://127.0.0.1:{free_port()}"
    no_cache = override_settings(FEEDSITE_CACHE_URL=closed, FEEDSITE_CACHE_CLUSTER_URLS=())

    with no_cache, pytest.raises(Outage):
        outbox.drain(seconds=60)

    assert (held_by(reader), Job.objects.get().kind) == ([post], DROP_COPIES)


def test_a_job_that_keeps_failing_is_set_aside_and_its_post_still_shows(app, pair, monkeypatch):
    reader, author = pair
    post = author.publish()
    monkeypatch.setattr(lists, "push", lambda *_, **__: 1 / 0)

    for _ in range(outbox.MAX_FAILURES):
        Job.objects.update(not_before=Now())
        app.catch_up()

    assert Job.objects.filter(set_aside=True, last_error__contains="ZeroDivisionError").exists()
    assert reader.feed() == [post]
    assert watermarks.lowest_watermark() > int(post)


def test_a_delivery_costs_one_round_trip_per_thousand_followers(app, pair):
    _, author = pair
    add_followers(app, author, 20)
    post = author.publish()
    app.catch_up()

    with costs() as spent:
        delivery.deliver(int(post), 0)

    assert spent() == (2, 3)  # The own lists, the followers, and the news for streams.


def test_audit_finds_and_repairs_a_lost_write_and_a_wrong_count(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    output = io.StringIO()
    call_command("audit", stdout=output)
    assert "Checked 1 cached lists" in output.getvalue()
    app.lists.rpop(key_of(reader))
    Account.objects.filter(handle="author").update(follower_count=7)

    with pytest.raises(CommandError, match="2 differences"):
        call_command("audit", stdout=output)
    assert f"feed of reader lacks posts [{post}]" in output.getvalue()

    call_command("audit", "--repair", stdout=output)
    assert reader.feed() == [post]
    assert reader.get("/v1/accounts/author")["counts"]["followers"] == 1
    call_command("audit", stdout=output)


def test_a_redis_that_takes_no_writes_is_not_read_for_long(app, pair, monkeypatch):
    monkeypatch.setattr(watermark, "MAX_STALL", timedelta(0))
    reader, author = pair
    post = author.publish()
    app.restore(app.snapshot())
    app.lists.config_set("maxmemory", 1)
    try:
        with pytest.raises(WritesRefused):
            watermark.advance_watermarks()
        forget_outages()  # Interaction as another process, which has not had a write refused yet.
        assert reader.feed() == [post]
        assert Job.objects.count() == 1
    finally:
        app.lists.config_set("maxmemory", 0)
        forget_outages()
