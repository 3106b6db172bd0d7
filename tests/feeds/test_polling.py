"""`since` loses nothing, and repeats nothing unless delivery is behind."""

import threading

import pytest
from django.db import connections, transaction

from feeds.fanout import delivery
from feeds.fanout.watermark import advance_watermarks
from feeds.read import cursors
from tests.app import costs, ids_of, redis_down


def test_a_poll_returns_what_is_new_once(app, pair):
    reader, author = pair
    author.publish()
    app.catch_up()
    since = reader.page()["since"]
    new = author.publish_many(2)
    app.catch_up()

    found, since = reader.poll(since)

    assert found == new
    assert reader.poll(since)[0] == []


def test_a_post_delivered_after_a_later_one_was_polled_is_still_found(app, pair):
    reader, author = pair
    since = reader.page()["since"]
    second, first = author.publish_many(2)
    delivery.deliver(int(second), 0)
    advance_watermarks()
    found, since = reader.poll(since)
    assert found == [second]

    app.catch_up()

    assert reader.poll(since)[0] == [first]


@pytest.mark.parametrize("redis_is_up", [True, False])
def test_a_post_committed_after_a_later_one_was_polled_is_still_found(app, pair, redis_is_up):
    reader, slow = pair
    quick = app.account("quick")
    reader.follow(quick)
    since = reader.page()["since"]
    has_id, may_commit, late = threading.Event(), threading.Event(), []

    def publish_slowly():
        with transaction.atomic():
            late.append(slow.publish())
            has_id.set()
            may_commit.wait(10)
        connections.close_all()

    def poll(token):
        if redis_is_up:
            return reader.poll(token)
        with redis_down():
            return reader.poll(token)

    publisher = threading.Thread(target=publish_slowly)
    publisher.start()
    assert has_id.wait(10)
    later = quick.publish()
    app.catch_up()
    found, since = poll(since)
    may_commit.set()
    publisher.join()
    app.catch_up()

    assert found == [later]
    assert poll(since)[0] == late


def test_a_gap_longer_than_the_cap_is_paged_to_its_end_and_no_further(app, small_cap, pair):
    reader, author = pair
    author.publish_many(3)
    app.catch_up()
    since = reader.page()["since"]
    new = author.publish_many(30)
    app.catch_up()

    assert reader.poll(since, limit=7)[0] == new


def test_posts_below_the_first_page_are_not_polled(app, pair):
    reader, author = pair
    author.publish_many(12)
    with redis_down():
        since = reader.page(limit=1)["since"]
    app.catch_up()

    assert reader.poll(since)[0] == []


def test_a_later_page_holds_the_posts_that_the_first_pages_token_covers(app, pair):
    reader, author = pair
    posts = author.publish_many(4)
    advance_watermarks()
    with redis_down():
        first = reader.page(limit=2)

    assert ids_of(first) + ids_of(reader.page(cursor=first["next"])) == posts


def test_posts_from_before_a_follow_are_not_polled(app, pair):
    reader, _ = pair
    other = app.account("other")
    since = reader.page()["since"]
    other.publish()
    reader.follow(other)
    new = other.publish()
    app.catch_up()

    assert reader.poll(since)[0] == [new]


def test_an_overfull_token_repeats_posts_but_misses_none(app, pair, monkeypatch):
    monkeypatch.setattr(cursors, "MAX_KNOWN", 2)
    reader, _ = pair
    since = reader.page()["since"]
    posts = reader.publish_many(5)

    found, since = reader.poll(since)

    assert found == posts
    assert reader.poll(since)[0] == posts[2:]


def test_the_count_leaves_out_own_posts_and_stops_at_a_hundred(app, pair):
    reader, author = pair
    since = reader.page()["since"]
    reader.publish()
    author.publish_many(3)
    app.catch_up()
    assert reader.get("/v1/me/feed/new", since=since) == {"count": 3}

    author.publish_many(100)
    app.catch_up()
    assert reader.get("/v1/me/feed/new", since=since) == {"count": 100}


def test_an_empty_poll_costs_one_statement_and_one_round_trip(app, pair):
    reader, _ = pair
    since = reader.page()["since"]

    with costs() as spent:
        assert reader.page(since=since)["items"] == []

    assert spent() == (1, 1)
