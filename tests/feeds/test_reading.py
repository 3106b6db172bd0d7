"""Paging the home feed: it shows no forbidden post, misses none, and costs few queries."""

import pytest
from django.db import connection

from core import ids
from core.jobs import outbox
from feeds.fanout.watermark import advance_watermarks
from feeds.models import PulledAuthor
from feeds.read import candidates, gate, gather
from posts import hydration
from tests.app import Caller, costs, ids_of, redis_down


def test_a_page_has_the_documented_shape(app):
    asha = app.account("asha", name="Asha")
    post = asha.publish("Hello", data={"z": 1, "a": [10**30]})

    page = asha.page()

    created_at = ids.time_of(int(post)).strftime("%Y-%m-%dT%H:%M:%S.%f")[:-3] + "Z"
    assert page["items"] == [
        {
            "id": post,
            "content": "Hello",
            "created_at": created_at,
            "author": {"id": "asha", "name": "Asha", "avatar_url": None},
            "media": [],
            "audience": "public",
            "reply_to": None,
            "repost_of": None,
            "data": {"z": 1, "a": [10**30]},
            "counts": {"likes": 0, "replies": 0, "reposts": 0, "quotes": 0},
            "viewer": {"liked": False, "saved": False, "reposted": False},
            "type": "post",
            "to": ["asha"],
            "mentions": [],
            "tags": [],
            **dict.fromkeys(["aggregate_key", "external_id", "edited_at", "in_reply_to"]),
            **dict.fromkeys(["quote_id", "quote", "aggregate"]),
        }
    ]
    assert (page["next"], page["ranked"]) == (None, False)
    assert int(post) > 2**53


def test_posts_that_share_a_millisecond_page_once_each_in_order(app, pair):
    reader, author = pair
    with connection.cursor() as cursor:  # Simulate a clock that was set back.
        cursor.execute("SELECT setval('last_id', draw_ids(1) + (2000::bigint << 20))")
    posts = author.publish_many(50)
    app.catch_up()

    assert len({ids.time_of(int(post)) for post in posts}) == 1
    assert reader.feed(limit=7) == posts


def test_paging_reaches_the_oldest_post_of_three_times_the_cap(app, small_cap, pair):
    reader, author = pair
    posts = author.publish_many(3 * small_cap)
    app.catch_up()

    pages = list(reader.pages("/v1/me/feed", order="latest", limit=6))

    assert [ids_of(page) for page in pages] == [posts[n : n + 6] for n in range(0, len(posts), 6)]


@pytest.mark.parametrize("cap", [12, 400])
def test_a_pulled_authors_posts_interleave_with_no_gap(app, settings, low_threshold, cap):
    settings.FEEDSITE_FEED_CAP = cap
    reader, pushed, star, *fans = app.accounts("reader pushed star fan1 fan2")
    for fan in (reader, *fans):
        fan.follow(star)
    reader.follow(pushed)
    posts = [star.publish()]
    app.catch_up()
    reader.page()
    posts += [
        author.publish() for author in [star] * 40 + [star, pushed, pushed] * 20 + [pushed] * 20
    ]
    app.catch_up()

    assert PulledAuthor.objects.get().still_pushed is False
    assert reader.feed() == posts[::-1]


def test_a_page_is_full_when_the_newest_hundred_are_deleted(app, pair):
    reader, author = pair
    older = author.publish_many(25)
    newer = author.publish_many(100)
    app.catch_up()
    for post in newer:
        author.delete(f"/v1/posts/{post}")

    assert ids_of(reader.page()) == older[:20]


def test_a_very_long_hidden_run_gives_a_short_page_with_a_cursor(app, pair, monkeypatch):
    monkeypatch.setattr(gate, "MAX_SCANNED", 4)
    reader, author = pair
    visible = author.publish()
    for _ in range(12):
        author.publish(**{"except": ["reader"]})
    app.catch_up()

    assert reader.page(limit=2)["items"] == []
    assert reader.feed(limit=2) == [visible]


def test_deletes_and_unfollows_hold_at_once_with_no_worker(app, pair):
    reader, author = pair
    deleted, kept = author.publish_many(2)
    app.catch_up()
    assert reader.feed() == [deleted, kept]

    author.delete(f"/v1/posts/{deleted}")
    assert reader.feed() == [kept]
    reader.unfollow(author)
    assert reader.feed() == []


def test_own_posts_and_follows_show_at_once_with_no_worker(app, pair):
    reader, _ = pair
    other = app.account("other")
    earlier = other.publish()

    own = reader.publish()
    assert reader.feed() == [own]
    reader.follow(other)
    assert reader.feed() == [own, earlier]


def test_a_new_name_shows_on_cached_posts(app, pair):
    reader, author = pair
    author.publish()
    app.catch_up()
    reader.page()

    app.account("author", name="Renamed")

    assert reader.page()["items"][0]["author"]["name"] == "Renamed"


def test_with_redis_down_feeds_come_from_postgresql_and_posts_are_accepted(app, pair):
    reader, author = pair
    with redis_down():
        posts = author.publish_many(5)
        assert reader.feed(limit=2) == posts
    app.catch_up()
    assert reader.feed(limit=2) == posts


@pytest.mark.parametrize("followed", [1, 30])
def test_a_warm_page_costs_one_statement_however_many_are_followed(app, low_threshold, followed):
    reader, *fans = app.accounts("reader fan1 fan2")
    for n in range(followed):
        author = app.account(f"author{n}")
        for follower in (reader, *fans) if n % 2 == 0 else (reader,):
            follower.follow(author)
        author.publish_many(21 if n == 0 else 1)
    app.catch_up()
    reader.page()
    with_token = Caller(app.token("reader"))

    with costs() as spent:
        assert len(with_token.page()["items"]) == 20
    assert spent() == (1, 2)

    clear_process_caches()
    advance_watermarks()
    with costs() as spent:
        with_token.page()
    assert spent() == (1, 4)


def test_readers_share_a_pulled_list_until_its_author_posts(app, low_threshold, monkeypatch):
    monkeypatch.setattr(gather, "AUTHOR_CACHE_SECONDS", 600)
    star, *fans = app.accounts("star fan1 fan2 fan3")
    for fan in fans:
        fan.follow(star)
    posts = star.publish_many(1)
    app.catch_up()
    for fan in fans:
        fan.page()
    fans[0].page()

    with costs() as spent:
        assert fans[1].feed() == posts
    assert spent() == (1, len(app.stores))  # On a cluster, pulled lists are always read again.

    posts.insert(0, star.publish())
    outbox.drain(seconds=5)
    assert fans[1].feed() == posts


@pytest.mark.parametrize("order", ["latest", "ranked"])
def test_a_merge_that_is_cut_short_leaves_no_gap(app, pair, monkeypatch, order):
    monkeypatch.setattr(candidates, "MAX_MERGED", 4)
    reader, author = pair
    posts = author.publish_many(15)
    app.catch_up()
    assert sorted(reader.feed(limit=2, order=order), reverse=True) == posts


@pytest.mark.parametrize("follows_a_star", [False, True])
def test_a_feed_with_nothing_pushed_is_built_once(app, low_threshold, follows_a_star):
    reader, star, *fans = app.accounts("reader star fan1 fan2 fan3")
    for fan in [*fans, reader] if follows_a_star else fans:
        fan.follow(star)
    star.publish()
    app.catch_up()
    reader.page()

    with costs() as spent:
        assert len(reader.page()["items"]) == follows_a_star
    assert spent()[0] == 1


def clear_process_caches():
    """Keep the content only in Redis, as it is for a web process that has just started."""
    hydration._bodies._local.clear()
    hydration._authors._local.clear()
