"""Imports into a site that is in use, as seen through its API."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Account
from feeds.inspection import Delivery, inspect
from feedsite.transfer import importer, statistics
from tests.app import at_once


def posts_file(*rows):
    lines = (f"{id_},{author},{id_},{time}\n" for id_, author, time in rows)
    return "id,author,content,created_at\n" + "".join(lines)


def contents(reader):
    pages = reader.pages("/v1/me/feed", order="latest")
    return [item["content"] for page in pages for item in page["items"]]


def test_old_posts_show_at_their_times_in_cached_feeds_but_not_in_polls(app, run_import):
    reader, author = app.accounts("reader author")
    reader.follow(author)
    author.publish("live")
    app.catch_up()
    since = reader.page()["since"]
    ahead = timezone.now() + timedelta(minutes=1)

    run_import(
        "posts",
        posts_file(
            ("2020", "author", "2020-05-01T10:00:00.123Z"),
            ("ahead", "author", ahead),
            ("2021", "author", "2021-05-01T10:00:00Z"),
        ),
    )

    assert contents(reader) == ["ahead", "live", "2021", "2020"]
    assert reader.get("/v1/posts/ext:2020")["created_at"] == "2020-05-01T10:00:00.123Z"
    assert reader.get("/v1/me/feed/new", since=since) == {"count": 0}
    new_post = author.publish("new_post")
    app.catch_up()
    assert reader.poll(since)[0] == [new_post]


def test_a_post_dated_next_year_never_reaches_a_feed(app, run_import):
    author = app.account("author")
    next_year = timezone.now() + timedelta(days=365)

    result = run_import(
        "posts", posts_file(("future", "author", next_year), ("past", "author", "2020-05-01"))
    )

    assert "in the future" in result.refusals[0]
    assert contents(author) == ["past"]


def test_an_imported_follow_shows_in_a_cached_feed(app, run_import):
    reader, author = app.accounts("reader author")
    post = author.publish()
    app.catch_up()
    assert reader.feed() == []

    run_import("follows", "reader author\n")

    assert reader.feed() == [post]


@pytest.mark.parametrize(
    ("kind", "rows", "stale"),
    [
        ("accounts", "id\nnew\n", set()),
        ("likes", "account,post\nasha,p\n", set()),
        ("mutes", "account,target\nasha,bram\n", set()),
        ("blocks", "account,target\nasha,bram\n", set()),
        ("follows", "asha bram\n", {"asha"}),
        ("posts", "id,author,content,created_at,reply_to\nr,asha,Hi,2020-05-01,p\n", set()),
        ("posts", posts_file(("old", "author", "2020-05-01")), {"asha", "bram"}),
    ],
)
def test_which_cached_feeds_an_import_makes_stale(app, run_import, kind, rows, stale):
    author, *readers = app.accounts("author asha bram")
    post = int(author.publish(external_id="p"))
    app.catch_up()
    for reader in readers:
        reader.follow(author)
        reader.page()

    assert run_import(kind, rows).summary.startswith("1 added")

    for reader in Account.objects.filter(handle__in=["asha", "bram"]):
        expected = Delivery.STALE if reader.handle in stale else Delivery.DELIVERED
        assert inspect(viewer=reader.id, post=post).delivery == expected


def test_imports_and_api_calls_at_once_keep_counts_exact(app, run_import, monkeypatch):
    monkeypatch.setattr(importer, "MAX_ROWS", 3)
    star, *fans = app.accounts("star " + " ".join(f"fan{n}" for n in range(20)))
    edges = [f"{fan.id} star\n" for fan in fans]

    def history(prefix):
        return posts_file(*((f"{prefix}{n}", "star", "2020-05-01") for n in range(20)))

    *imports, _, _ = at_once(
        [
            lambda: run_import("follows", "".join(edges)),
            lambda: run_import("follows", "".join(reversed(edges))),
            lambda: run_import("posts", history("a")),
            lambda: run_import("posts", history("b")),
            lambda: [fan.follow(star) for fan in fans],
            lambda: star.publish_many(10),
        ]
    )

    app.catch_up()
    assert star.get("/v1/accounts/star")["counts"] == {"followers": 20, "following": 0, "posts": 50}
    assert len(fans[0].feed()) == 50
    assert [result.error for result in imports] == [None] * 4


def test_two_imports_and_the_api_count_the_same_likes_once(app, run_import, monkeypatch):
    monkeypatch.setattr(importer, "MAX_ROWS", 3)
    star, *fans = app.accounts("star " + " ".join(f"fan{n}" for n in range(20)))
    post = star.publish(external_id="p")
    rows = [f"{fan.id},p\n" for fan in fans]

    *imports, _ = at_once(
        [
            lambda: run_import("likes", "account,post\n" + "".join(rows)),
            lambda: run_import("likes", "account,post\n" + "".join(reversed(rows))),
            lambda: [fan.add("likes", post) for fan in fans],
        ]
    )

    assert [result.error for result in imports] == [None] * 2
    assert star.get(f"/v1/posts/{post}")["counts"]["likes"] == 20


def test_a_file_that_is_small_for_the_site_causes_no_analyze_or_vacuum(
    app, run_import, monkeypatch
):
    monkeypatch.setattr(statistics, "_ANALYZE_FROM", 1)
    monkeypatch.setattr(statistics, "_VACUUM_FROM", 1)

    def maintenance_after(graph):
        with CaptureQueriesContext(connection) as queries:
            run_import("follows", graph)
        return {query["sql"].split()[0] for query in queries} & {"ANALYZE", "VACUUM"}

    assert maintenance_after("".join(f"{n} {n + 1}\n" for n in range(5000))) == {
        "ANALYZE",
        "VACUUM",
    }
    assert maintenance_after("9 1\n") == set()
