"""Aggregates, filters, and long runs of posts that a page skips."""

from datetime import UTC, datetime, timedelta
from itertools import count
from unittest import mock

import pytest

from accounts.models import Account
from core import ids
from feeds.models import PulledAuthor
from feeds.read import gate, rebuild
from posts import timelines
from posts.items import MAX_AGGREGATED
from posts.models import Post
from tests.app import costs, ids_of
from tests.clock import next_millisecond

MIDNIGHT = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
YESTERDAY = MIDNIGHT - timedelta(hours=12)
ORDERS = pytest.mark.parametrize("order", ["latest", "ranked"])

_seconds = count()


def history(author, number, **fields):
    """Store posts from yesterday, each newer than the last. Return their ids, newest first."""
    author_id = Account.objects.get(handle=author.id).id
    fields.setdefault("is_plain", "aggregate_key" not in fields)
    posts = [
        Post(
            id=ids.first_at(YESTERDAY + timedelta(milliseconds=next(_seconds))),
            **{"author_id": author_id, "content": "Old", "imported": True} | fields,
        )
        for _ in range(number)
    ]
    timelines.add_entries([post.id for post in Post.objects.bulk_create(posts)])
    return [str(post.id) for post in reversed(posts)]


def aggregates(viewer, **query):
    return {
        item["id"]: (found["count"], [account["id"] for account in found["accounts"]])
        for item in viewer.page(**query)["items"]
        if (found := item["aggregate"])
    }


@pytest.fixture
def people(app):
    reader, *authors = app.accounts("reader a b c d")
    reader.follow(*authors)
    return reader, *authors


@ORDERS
def test_an_aggregate_is_its_oldest_post_and_counts_only_what_belongs(app, people, order):
    reader, a, b, c, d = people
    stranger = app.account("stranger")
    posts = [history(one, 1, aggregate_key="k")[0] for one in (stranger, a, a, b, c, d)]

    assert aggregates(reader, order=order) == {posts[1]: (5, ["a", "b", "c"])}
    reader.add("mutes", a)
    reader.add("hidden", posts[4])
    assert aggregates(reader, order=order) == {posts[3]: (2, ["b", "d"])}
    assert reader.feed(order=order) == [posts[3]]


def test_each_utc_day_has_its_own_aggregate_and_the_key_lists_all(app, people):
    reader, a, *_ = people
    last = MIDNIGHT - timedelta(days=1, milliseconds=1)
    times = [last, last, last + timedelta(milliseconds=1)]
    posts = [a.publish(aggregate_key="k", created_at=time.isoformat()) for time in times]
    a.publish(aggregate_key="other", created_at=last.isoformat())

    assert aggregates(reader).items() >= {posts[0]: (2, ["a"]), posts[2]: (1, ["a"])}.items()
    assert reader.feed(aggregate_key="k", limit=1) == posts[::-1]
    assert aggregates(reader, aggregate_key="k") == {}


def test_a_filter_forms_its_own_aggregates(people):
    reader, a, b, *_ = people
    history(a, 1, aggregate_key="k", type="run")
    rides = history(b, 2, aggregate_key="k", type="ride")

    assert aggregates(reader, types="ride") == {rides[-1]: (2, ["b"])}


def test_an_aggregate_is_found_among_many_posts_by_strangers(app, people):
    reader, a, b, *_ = people
    history(app.account("stranger"), 3 * MAX_AGGREGATED, aggregate_key="k")
    [head] = history(a, 1, aggregate_key="k")
    history(b, 2, aggregate_key="k")

    assert aggregates(reader) == {head: (3, ["a", "b"])}


@ORDERS
def test_a_huge_aggregate_leaves_a_warm_page_one_statement(people, order):
    reader, a, b, *_ = people
    older = history(a, 30)
    crowd = history(b, 2_000, aggregate_key="k")
    for _ in range(2):  # The first read builds the list, and the second compacts it.
        assert len(reader.page(order=order)["items"]) == 20
    reader.page(order=order, limit=100)

    with costs() as spent:
        page = reader.page(order=order)

    assert (len(page["items"]), spent()[0]) == (20, 1)
    assert aggregates(reader) == {crowd[-1]: (MAX_AGGREGATED, ["b"])}
    assert reader.feed() == [crowd[-1], *older]


def test_a_compacted_list_is_given_up_when_its_head_changes(people):
    reader, a, b, *_ = people
    crowd = history(a, 500, aggregate_key="k")
    newer = history(b, 1)
    reader.add("hidden", crowd[-1])

    for change, head in [
        (lambda: None, crowd[-2]),
        (lambda: a.delete(f"/v1/posts/{crowd[-2]}"), crowd[-3]),
        (lambda: reader.remove("hidden", crowd[-1]), crowd[-1]),
    ]:
        change()
        for _ in range(3):
            assert reader.feed() == [*newer, head]


@ORDERS
def test_a_muted_authors_flood_does_not_shorten_the_page(people, order, monkeypatch):
    reader, a, b, *_ = people
    monkeypatch.setattr(gate, "MAX_SCANNED", 1_000)
    wanted = history(a, 20)
    flood = history(b, 3_000)
    reader.add("mutes", b)
    reader.page(order=order)

    with costs() as spent:
        page = reader.page(order=order)

    assert (sorted(ids_of(page)), spent()[0]) == (sorted(wanted), 3)
    reader.remove("mutes", b)
    assert ids_of(reader.page()) == flood[:20]


@ORDERS
def test_a_rare_type_fills_a_page_in_two_statements(people, order):
    reader, a, *_ = people
    rare = history(a, 25, type="rare")
    history(a, 2_000)
    reader.page(order=order, types="rare")
    reader.page(order=order, types="rare", limit=100)

    with costs() as spent:
        page = reader.page(order=order, types="rare")

    assert (len(page["items"]), spent()[0]) == (20, 2)
    assert sorted(reader.feed(order=order, types="rare", limit=7)) == sorted(rare)


def test_a_thread_passes_over_thousands_of_blocked_replies(people):
    reader, a, b, c, _ = people
    [post] = history(a, 1)
    history(b, 2_500, reply_to_id=int(post))
    wanted = history(c, 3, reply_to_id=int(post))
    reader.add("blocks", b)

    assert ids_of(reader.get(f"/v1/posts/{post}/replies")) == wanted[::-1]


def test_a_warm_page_of_groups_quotes_edits_and_aggregates_is_one_statement(app, people):
    reader, a, b, *_ = people
    club = app.account("club", kind="group", posting="anyone")
    reader.follow(club)
    both = a.publish(to=["club", "a"], mentions=["b"])
    b.publish(quote_of=both, aggregate_key="k")
    b.ok("PATCH", f"/v1/posts/{b.publish()}", {"content": "Edited"})
    app.catch_up()
    reader.page(include="author_data")

    with costs() as spent:
        page = reader.page(include="author_data")

    assert (len(page["items"]), spent()[0]) == (3, 1)


@ORDERS
def test_an_aggregate_stays_while_its_new_head_is_not_delivered(app, people, order):
    reader, a, *_ = people
    earlier = datetime.now(UTC)
    next_millisecond()
    reader.page()
    reader.publish(aggregate_key="k")
    app.catch_up()

    head = a.publish(aggregate_key="k", created_at=earlier.isoformat())

    assert aggregates(reader, order=order) == {head: (2, ["a", "reader"])}


def test_a_pulled_timelines_aggregate_does_not_rebuild_the_feed_on_each_read(people):
    reader, a, *_ = people
    PulledAuthor.objects.create(account=Account.objects.get(handle="a"), still_pushed=False)
    crowd = history(a, 60, aggregate_key="k")
    for _ in range(2):
        reader.page()

    with mock.patch.object(rebuild, "feed", wraps=rebuild.feed) as rebuilt:
        assert reader.feed() == [crowd[-1]]

    assert not rebuilt.called
