from functools import partial

import pytest

from tests.app import at_once

MAY, JUNE = "2024-05-01T10:00:00.123Z", "2024-06-01T10:00:00.000Z"


@pytest.mark.parametrize("timeline", ["author", "club"])
def test_a_backdated_post_takes_its_place_in_cached_feeds(app, pair, timeline):
    reader, author = pair
    app.group("club", members=pair)
    publish = partial(author.publish, to=[timeline])
    now, may = publish(), publish(created_at=MAY)
    app.catch_up()
    assert reader.feed() == author.feed() == [now, may]

    june = publish(created_at=JUNE)

    assert author.feed() == reader.all_ids(f"/v1/accounts/{timeline}/posts") == [now, june, may]
    app.catch_up()
    assert reader.feed() == [now, june, may]


def test_the_time_comes_back_in_utc(pair):
    post = pair[1].publish(created_at="2024-05-01T12:00:00.123+02:00")

    assert pair[0].item(post)["created_at"] == MAY


def test_a_backdated_post_is_not_new_and_makes_no_event(app, pair):
    reader, author = pair
    since, cursor = reader.page()["since"], app.server.get("/v1/events")["next"]

    author.publish(created_at=MAY, mentions=["reader"])
    app.catch_up()

    assert reader.poll(since)[0] == []
    assert reader.get("/v1/me/feed/new", since=since) == {"count": 0}
    assert app.server.get("/v1/events", cursor=cursor)["items"] == []


def test_concurrent_posts_dated_to_one_millisecond_are_all_kept(app, people):
    club = app.group("club", members=people)

    posts = at_once([partial(one.publish, created_at=MAY, to=["club"]) for one in people * 2])
    app.catch_up()

    assert people[0].feed(limit=2) == club.timeline(club, limit=2) == sorted(posts, reverse=True)
    assert {club.item(post)["created_at"] for post in posts} == {MAY}


def test_only_the_server_key_backdates(app, pair):
    assert app.user(pair[1]).refused_post(created_at=MAY) == (403, "server_key_required")


@pytest.mark.parametrize(
    "time", ["2999-01-01T00:00:00Z", "1969-12-31T00:00:00Z", "2024-05-01T10:00:00", "May", 5]
)
def test_a_time_must_be_past_and_have_a_zone(pair, time):
    problem = pair[1].call("POST", "/v1/me/feed", {"content": "x", "created_at": time}).json()

    assert (problem["status"], problem["field"]) == (422, "created_at")
