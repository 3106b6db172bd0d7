"""For You: its sources, what it leaves out, and paging."""

from collections import Counter
from contextlib import nullcontext
from itertools import groupby
from unittest import mock

import pytest
from django.core.management import call_command

from discovery.for_you import feed, site_posts
from ranking import funnel, interest_store
from tests.app import costs, ids_of, redis_down
from tests.feeds.helpers import posted

FOR_YOU = "/v1/me/for-you"
YEARS = 2 * 365 * 24


def reasons(viewer, **query):
    return {item["id"]: item["reason"] for item in viewer.get(FOR_YOU, **query)["items"]}


def failing_scorer():
    return mock.patch.object(funnel, "load_signals", side_effect=ValueError)


def refresh():
    call_command("ranker", "refresh")


@pytest.fixture
def reader(app):
    return app.account("reader")


@pytest.fixture
def site(app, reader):
    """Six authors, two of whom the reader follows. Returns their 48 posts."""
    authors = app.accounts("a b c d e f")
    reader.follow(*authors[:2])
    return {post for author in authors for post in posted(author, 8, hours=9, until=1)}


def test_every_source_is_on_the_first_page_of_a_busy_site(app, reader):
    friend, twin, star, niche, *fans = app.accounts("friend twin star niche x y z")
    reader.follow(friend)
    for post in posted(niche, 4, hours=30):
        reader.add("likes", post)
        twin.add("likes", post)
    [followed], [similar], [popular] = (posted(one, hours=20) for one in (friend, niche, star))
    twin.add("likes", similar)
    for fan in fans:
        fan.add("likes", popular)
    for number in range(15):
        posted(app.account(f"stranger{number}"), 4, hours=0.01)
    app.catch_up()
    refresh()

    found = reasons(reader)

    assert found.items() >= {(followed, "following"), (similar, "similar"), (popular, "popular")}


def test_new_posts_by_strangers_do_not_push_out_follows(app, reader):
    for number in range(20):
        posted(app.account(f"stranger{number}"), 3, hours=0.01)
    for friend in app.accounts("a b c"):
        reader.follow(friend)
        posted(friend, 10, hours=20, until=10)

    assert Counter(reasons(reader).values()) == {"following": 16, "popular": 4}


def test_a_followed_flood_leaves_room_for_friends_and_strangers(app, reader):
    loud, friend, stranger = app.accounts("loud friend stranger")
    reader.follow(loud, friend)
    wanted = {*posted(friend, hours=3), *posted(stranger, hours=3)}
    posted(loud, 900, hours=2, until=0.01)

    assert wanted <= reasons(reader).keys()


def test_saves_hides_and_follows_of_a_similar_account_bring_up_nothing(app, reader):
    twin, niche, other = app.accounts("twin niche other")
    for post in posted(niche, 4, hours=30):
        reader.add("likes", post)
        twin.add("likes", post)
    liked, saved, hidden, followed = *posted(niche, 3, hours=2), *posted(other, hours=2)
    for kind, post in ("likes", liked), ("saves", saved), ("hidden", hidden):
        twin.add(kind, post)
    twin.follow(other)
    refresh()

    found = reasons(reader)

    assert [found[post] for post in (liked, saved, hidden, followed)] == ["similar"] + [
        "popular"
    ] * 3


@pytest.mark.parametrize("change", ["blocker", "blocks", "mutes", "suspended", "erased"])
@pytest.mark.parametrize("continues", [False, True])
def test_a_barred_account_brings_up_nothing_from_the_next_read(app, reader, change, continues):
    twin, other, niche = app.accounts("twin other niche")
    anchor, *posts = posted(niche, 5, hours=30)
    reader.add("likes", anchor)
    for account, liked in (twin, posts[:2]), (other, posts[2:]):
        for post in anchor, *liked:
            account.add("likes", post)
    refresh()
    assert [*map(reasons(reader).get, posts)] == ["similar"] * 4
    first = reader.get(FOR_YOU, limit=1)

    if change == "blocker":
        twin.add("blocks", reader)
    elif change == "suspended":
        app.server.put("/v1/accounts/twin/suspension")
    elif change == "erased":
        app.server.delete("/v1/accounts/twin")
    else:
        reader.add(change, "twin")

    found = reasons(reader, cursor=first["next"] if continues else None)
    expected = dict.fromkeys([anchor, *posts[:2]], "popular") | dict.fromkeys(posts[2:], "similar")
    if continues:
        del expected[ids_of(first)[0]]
    assert found == expected


def test_a_quote_of_an_undiscoverable_account_is_shown_with_its_quote(app, reader):
    quoted = app.account("closed", discoverable=False).publish()
    quote = app.account("open").publish(quote_of=quoted)

    [item] = reader.get(FOR_YOU)["items"]

    assert (item["id"], item["quote"]["id"]) == (quote, quoted)


@pytest.mark.parametrize("trouble", [nullcontext, redis_down, failing_scorer])
def test_a_new_account_gets_old_posts_from_behind_many_that_it_may_not(app, reader, trouble):
    old = posted(app.account("open"), 3, hours=YEARS)
    posted(app.account("closed", discoverable=False), 30, hours=1)

    with mock.patch.object(site_posts, "SCANNED", 10), trouble():
        page = reader.get(FOR_YOU)

    assert (sorted(ids_of(page)), page["next"]) == (sorted(old), None)
    assert page["ranked"] is (trouble is nullcontext)


def test_own_posts_come_only_if_there_are_no_others(app, reader):
    assert reader.get(FOR_YOU)["items"] == []
    own = reader.publish_many(3)
    assert reader.all_ids(FOR_YOU, limit=2) == own

    other = app.account("other").publish()

    assert reader.all_ids(FOR_YOU) == [other]


@pytest.mark.parametrize("limit", [3, 20])
@pytest.mark.parametrize("trouble", ["none", "flush", "down", "scorer", "down later"])
def test_paging_shows_each_post_once(app, reader, site, trouble, limit):
    for post in sorted(site)[::6]:
        for handle in "ab":
            app.account(handle).repost(post)
    app.catch_up()
    pages = []

    while not pages or pages[-1]["next"]:
        is_down = trouble == "down" or (trouble == "down later" and len(pages) % 2)
        with (
            redis_down() if is_down else failing_scorer() if trouble == "scorer" else nullcontext()
        ):
            pages.append(
                reader.get(FOR_YOU, limit=limit, cursor=pages[-1]["next"] if pages else None)
            )
        if trouble == "flush":
            app.flush()

    items = [item for page in pages for item in page["items"]]
    assert sorted((item["repost_of"] or item)["id"] for item in items) == sorted(site)
    assert {len(page["items"]) for page in pages[:-1]} == {limit}
    authors = [item["author"]["id"] for item in items[:20]]
    assert max(len(list(run)) for _, run in groupby(authors)) <= 2


def test_the_feed_ends_before_its_cursor_grows_too_long(app, reader):
    for author in app.accounts("a b c"):
        posted(author, 200, hours=9, until=1)

    pages = list(reader.pages(FOR_YOU, limit=99))

    assert len({post for page in pages for post in ids_of(page)}) == feed.MAX_SHOWN
    assert max(len(page["next"] or "") for page in pages) < 3_500


def test_a_refresh_lowers_what_was_served(reader, site):
    first, second = (ids_of(reader.get(FOR_YOU, limit=3)) for _ in range(2))

    assert not {*first} & {*second}


@pytest.fixture
def flooded(app):
    """One author's 130 new posts. Returns them, and four other authors' 80 older ones."""
    others = [post for one in app.accounts("a b c d") for post in posted(one, 20, hours=8, until=5)]
    return posted(app.account("flood"), 130, hours=1, until=0.01), others


@pytest.mark.parametrize("scanned", [2_000, 100])
def test_one_author_does_not_crowd_others_out_of_later_pages(reader, flooded, scanned):
    flood, others = flooded

    with mock.patch.object(site_posts, "SCANNED", scanned):
        found = reader.all_ids(FOR_YOU, limit=13)

    assert sorted(found) == sorted(flood + others)
    assert set(found[:130]) >= set(others)


def test_a_flood_longer_than_a_scan_leaves_room_on_the_first_page(app, reader):
    others = {post for one in app.accounts("a b") for post in posted(one, 3, hours=5)}
    posted(app.account("flood"), site_posts.SCANNED + 100, hours=1, until=0.01)

    assert others <= reasons(reader).keys()


def test_seen_posts_come_after_all_others(reader, flooded):
    seen = []
    for _ in range(8):
        page = ids_of(reader.get(FOR_YOU))
        reader.ok("POST", "/v1/me/seen", {"post_ids": page})
        seen += page

    found = reader.all_ids(FOR_YOU, limit=13)

    assert len(set(seen)) == 160
    assert sorted(found[50:]) == sorted(seen)


def test_posts_that_were_served_often_give_way_in_one_statement(app, reader, flooded):
    app.account("earlier").all_ids(FOR_YOU, limit=100)  # This caches the posts.
    served = Counter(post for _ in range(3) for post in ids_of(reader.get(FOR_YOU)))
    often = {post for post, times in served.items() if times == 3}

    with costs() as spent:
        page = ids_of(reader.get(FOR_YOU))

    assert often
    assert (often & set(page), len(page), spent()[0]) == (set(), 20, 1)


def test_a_seen_repost_still_comes_with_its_reason(app, reader):
    friend = app.account("friend")
    reader.follow(friend)
    friend.repost(reader.publish())
    app.catch_up()
    before = reasons(reader)

    reader.ok("POST", "/v1/me/seen", {"post_ids": list(before)})

    assert reasons(reader) == before
    assert list(before.values()) == ["following"]


def test_a_saved_order_obeys_every_change(app, reader):
    names = "first muted blocked blocker private closed hidden deleted unfollowed"
    authors = dict(zip(names.split(), app.accounts(names), strict=True))
    reader.follow(authors["unfollowed"])
    posts = {name: posted(author, hours=9)[0] for name, author in authors.items()}
    reader.follow(authors["first"])
    posted(authors["first"], hours=0.01)
    cursor = reader.get(FOR_YOU, limit=1)["next"]

    reader.add("mutes", "muted")
    reader.add("blocks", "blocked")
    authors["blocker"].add("blocks", reader)
    app.account("private", private=True)
    app.account("closed", discoverable=False)
    reader.add("hidden", posts["hidden"])
    authors["deleted"].delete(f"/v1/posts/{posts['deleted']}")
    reader.unfollow(authors["unfollowed"])

    expected = {posts["first"]: "following", posts["unfollowed"]: "popular"}
    assert reasons(reader, cursor=cursor) == expected


def test_an_undiscoverable_account_is_shown_only_to_its_followers(app, reader):
    closed, friend = app.account("closed", discoverable=False), app.account("friend")
    reader.follow(friend)
    post = closed.publish()
    friend.repost(post)
    assert reasons(reader) == {}

    reader.follow(closed)

    assert list(reasons(reader).values()) == ["following"]
    assert post in reader.feed()


def test_a_page_is_served_if_the_similar_posts_do_not_load_in_time(reader, site, monkeypatch):
    slow = mock.Mock(side_effect=TimeoutError)
    monkeypatch.setattr(interest_store, "_load", slow)

    page = reader.get(FOR_YOU)

    assert (slow.called, page["ranked"], len(page["items"])) == (True, False, 20)


def test_warm_pages_cost_one_statement(app, reader, site):
    reader.get(FOR_YOU, limit=100)

    with costs() as first:
        cursor = reader.get(FOR_YOU, limit=5)["next"]
    with costs() as second:
        reader.get(FOR_YOU, limit=5, cursor=cursor)

    assert (first(), second()) == ((1, 2), (1, 2))


def test_refusals(app, reader, site, settings):
    home, own = (reader.get(path, limit=1)["next"] for path in ("/v1/me/feed", FOR_YOU))
    assert reader.refusal("GET", FOR_YOU, cursor=home) == (400, "cursor_invalid")
    assert app.account("a").refusal("GET", FOR_YOU, cursor=own) == (400, "cursor_invalid")
    user = app.user(reader)
    app.server.delete("/v1/accounts/reader/tokens")
    assert user.call("GET", FOR_YOU).status_code == 401
    settings.FEEDSITE_DISCOVERY = False
    assert reader.refusal("GET", FOR_YOU) == (404, "no_such_call")
