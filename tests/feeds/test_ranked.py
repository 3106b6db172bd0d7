"""The ranked feed: its order, its sessions and its windows."""

from itertools import groupby
from unittest.mock import Mock

import numpy as np
import psycopg
import pytest
from django.db import connection

from accounts.queries import cached_id
from core.outages import Outage
from feeds.read import gate, sessions
from ranking import deadline, funnel, post_store
from tests.app import Caller, costs, ids_of, redis_down

FEED = "/v1/me/feed"


@pytest.fixture
def busy_feed(app):
    """A reader, six authors whom it follows, and their 30 posts, newest first."""
    reader, *authors = app.accounts("reader a b c d e f")
    reader.follow(*authors)
    posts = [author.publish() for _ in range(5) for author in authors][::-1]
    app.catch_up()
    return reader, authors, posts


def make_popular(app, post):
    for n in range(8):
        app.account(f"fan{n}").add("likes", post)
    post_store.forget()


def longest_run(items):
    return max(len(list(run)) for _, run in groupby(item["author"]["id"] for item in items))


def test_ranked_is_the_default_and_lifts_a_much_liked_post(app, busy_feed):
    reader, _, posts = busy_feed
    make_popular(app, posts[7])

    page = reader.get(FEED)

    assert (page["ranked"], ids_of(page)[:2]) == (True, [posts[7], posts[0]])


def test_an_own_new_post_comes_first_even_with_no_worker(app, busy_feed):
    reader, authors, _ = busy_feed
    reader.page()
    own = reader.publish()
    make_popular(app, authors[0].publish())

    assert [ids_of(reader.get(FEED))[0] for _ in range(2)] == [own, own]


def test_polling_and_explaining_mark_nothing_as_seen(app, busy_feed):
    reader, authors, _ = busy_feed
    since = reader.page()["since"]
    new = authors[0].publish()
    app.catch_up()

    polled = reader.get(FEED, since=since)
    reader.get(FEED, explain="true")

    assert (ids_of(polled), polled["ranked"]) == ([new], False)
    assert ids_of(reader.get(FEED))[0] == new


def test_pages_neither_repeat_nor_skip_when_scores_change_between_them(app, busy_feed):
    reader, authors, posts = busy_feed
    first = reader.get(FEED, limit=7)
    make_popular(app, posts[-1])
    authors[0].publish()
    app.catch_up()
    reader.get(FEED)

    rest = reader.all_ids(FEED, cursor=first["next"], limit=7)

    assert sorted(ids_of(first) + rest, reverse=True) == posts
    assert reader.all_ids(FEED, cursor=first["next"], limit=7) == rest


@pytest.mark.parametrize("limit", [1, 4, 7, 100])
@pytest.mark.parametrize("bound", ["cap", "funnel"])
def test_all_windows_together_hold_exactly_the_latest_feed(
    settings, monkeypatch, busy_feed, limit, bound
):
    if bound == "cap":
        settings.FEEDSITE_FEED_CAP = 8
    else:
        monkeypatch.setattr(funnel, "MAX_CANDIDATES", 8)
    reader, _, posts = busy_feed

    pages = list(reader.pages(FEED, limit=limit))

    assert sorted((post for page in pages for post in ids_of(page)), reverse=True) == posts
    assert [len(page["items"]) for page in pages] == [
        min(limit, left) for left in range(30, 0, -limit)
    ]


def test_the_model_scores_only_the_shortlist_and_the_rest_follow(app, busy_feed, monkeypatch):
    monkeypatch.setattr(funnel, "SHORTLIST", 6)
    monkeypatch.setattr(deadline, "has_model", lambda _: True)
    monkeypatch.setattr(deadline, "score", lambda features: features["newer_posts"])
    reader, _, posts = busy_feed

    assert reader.feed(order="ranked") == posts[:6][::-1] + posts[6:]


def test_a_tie_for_the_last_place_on_the_shortlist_drops_no_better_post():
    scores = np.array([1.0, 1.0, 0.0, 1.0, 5.0])

    assert funnel._best(scores, count=3).tolist() == [0, 1, 4]


@pytest.mark.parametrize("losses", [1, 99])
def test_a_lost_session_skips_no_post(app, busy_feed, losses):
    reader, _, posts = busy_feed
    shown, ranked = set(), []
    for number, page in enumerate(reader.pages(FEED, limit=7)):
        shown.update(ids_of(page))
        ranked.append(page["ranked"])
        if number < losses:
            app.flush()

    assert shown == set(posts)
    assert all(ranked) is (losses == 1)


def test_a_session_in_use_outlasts_any_number_of_refreshes(busy_feed):
    reader, _, posts = busy_feed
    shown = []
    for page in reader.pages(FEED, limit=3):
        shown += ids_of(page)
        for _ in range(sessions.MAX_SESSIONS - 1):
            reader.get(FEED, limit=1)

    assert sorted(shown, reverse=True) == posts


def test_an_order_that_cannot_be_saved_is_not_used(app, busy_feed, monkeypatch):
    reader, _, posts = busy_feed
    make_popular(app, posts[7])
    monkeypatch.setattr(sessions, "remember", Mock(side_effect=Outage))

    assert reader.feed(order="ranked", limit=7) == posts


def test_a_locked_feature_store_gives_newest_first(busy_feed, settings):
    reader, _, posts = busy_feed
    connection.close()  # The next one has prepared no statement.
    with psycopg.connect(settings.DATABASE_URL) as other:
        other.execute("LOCK TABLE ranking_affinity")
        page = reader.get(FEED)

    assert (page["ranked"], ids_of(page)) == (False, posts[:20])


def test_with_redis_down_paging_continues_newest_first(busy_feed):
    reader, _, posts = busy_feed
    first = reader.get(FEED, limit=7)

    with redis_down():
        assert reader.get(FEED)["ranked"] is False
        assert reader.all_ids(FEED, cursor=first["next"]) == posts


@pytest.mark.parametrize("limit", [3, 7, 10])
def test_a_failure_in_a_later_window_continues_newest_first(
    settings, busy_feed, monkeypatch, limit
):
    settings.FEEDSITE_FEED_CAP = 8
    reader, _, posts = busy_feed
    first = reader.get(FEED, limit=1)
    monkeypatch.setattr(funnel, "load_signals", lambda *_, **__: 1 / 0)

    rest = reader.all_ids(FEED, cursor=first["next"], limit=limit)

    assert sorted(ids_of(first) + rest[:7], reverse=True) + rest[7:] == posts


def test_the_gate_runs_on_every_page_of_a_session(busy_feed):
    reader, authors, posts = busy_feed
    first = reader.get(FEED, limit=2)
    reader.add("blocks", authors[0])
    authors[1].delete(f"/v1/posts/{posts[-2]}")

    rest = reader.all_ids(FEED, cursor=first["next"], limit=5)

    assert sorted(ids_of(first) + rest, reverse=True) == reader.feed()


def test_hidden_posts_do_not_count_as_breaks_in_a_run(app):
    reader, quiet, muted, loud = app.accounts("reader quiet muted loud")
    reader.follow(quiet, muted, loud)
    reader.add("mutes", muted)
    for author, count in (quiet, 20), (muted, 60), (loud, 30):
        author.publish_many(count)
    app.catch_up()

    first = reader.get(FEED, limit=9)
    second = reader.get(FEED, limit=9, cursor=first["next"])

    assert longest_run(first["items"] + second["items"]) == 2


def test_a_very_long_hidden_run_gives_a_short_page_with_a_cursor(app, pair, small_cap, monkeypatch):
    monkeypatch.setattr(gate, "MAX_SCANNED", 4)
    reader, author = pair
    visible = author.publish()
    for _ in range(30):
        author.publish(**{"except": ["reader"]})
    app.catch_up()

    assert reader.get(FEED)["items"] == []
    assert reader.feed(order="ranked") == [visible]


def test_sessions_and_seen_posts_are_bounded_and_expire(app, busy_feed, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_SEEN", 10)
    for _ in range(12):
        busy_feed[0].get(FEED, limit=5)

    [orders], [seen] = app.caches.scan_iter("orders:*"), app.caches.scan_iter("served:*")
    assert [len(order) for order in app.caches.hvals(orders)] == [30 * 12] * sessions.MAX_SESSIONS
    assert app.caches.strlen(seen) == 10 * 8
    assert 0 < app.caches.ttl(orders) <= 600 < app.caches.ttl(seen)


def test_a_large_page_does_not_evict_what_small_ones_showed(busy_feed, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_SEEN", 100)
    reader, _, posts = busy_feed
    for _ in range(10):
        reader.get(FEED, limit=2)
    reader.get(FEED, limit=100)

    assert len(sessions.seen(cached_id("reader"))) == 20 + len(posts)


def test_with_redis_down_a_ranked_page_costs_no_more_than_one_newest_first(busy_feed):
    reader, _, _ = busy_feed
    with redis_down():
        reader.page()
        with costs() as newest_first:
            reader.page()
        with costs() as ranked:
            reader.get(FEED)

    assert ranked() == newest_first()


def test_warm_ranked_pages_cost_one_statement(app, busy_feed):
    reader, _, _ = busy_feed
    reader.feed(order="ranked")

    with costs() as first:
        cursor = reader.get(FEED, limit=5)["next"]
    with costs() as second:
        reader.get(FEED, limit=5, cursor=cursor)

    assert (first(), second()) == ((1, 2), (1, 2))


def test_only_the_server_key_gets_explanations(app, busy_feed):
    reader, _, posts = busy_feed
    make_popular(app, posts[7])

    first = reader.get(FEED, limit=3, explain="true")
    second = reader.get(FEED, limit=3, explain="true", cursor=first["next"])

    reasons = first["explanations"] + second["explanations"]
    assert [reason["id"] for reason in reasons] == ids_of(first) + ids_of(second)
    assert reasons[0]["features"]["likes"] == 8
    assert reasons[0]["score"] > reasons[1]["score"]
    refusal = Caller(app.token("reader")).refusal("GET", FEED, explain="true")
    assert refusal == (403, "server_key_required")
