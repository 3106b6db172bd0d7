"""A ranked feed in which a few authors have posted more than a cached list holds."""

from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.models import Account
from core.sealing import seal, unseal
from feeds.models import PulledAuthor
from feeds.read.cursors import RankedCursor
from posts.models import Post, TimelineEntry
from ranking import funnel
from tests.app import costs, ids_of, redis_down
from tests.feeds.helpers import posted

FEED = "/v1/me/feed"


def number_of(account):
    return Account.objects.get(handle=account.id).id


@pytest.fixture
def site(app):
    """A reader, a loud account that has not posted yet, and ten friends' posts."""
    reader, loud, *friends = app.accounts("reader loud a b c d e f g h i j")
    reader.follow(loud, *friends)
    return reader, loud, {posted(friend, hours=3)[0] for friend in friends}


def flood(author, **fields):
    return posted(author, 900, **{"hours": 5, "until": 0.01} | fields)


def assert_friends_come_first(reader, by_friends, **query):
    for _ in range(2):  # From a list that is rebuilt, then from Redis.
        assert by_friends <= set(ids_of(reader.get(FEED, explain="true", **query)))
    assert sorted(reader.feed(order="ranked", limit=100, **query)) == sorted(
        reader.feed(limit=100, **query)
    )


def test_friends_are_on_the_first_page_despite_a_flood(site, any_scorer):
    reader, loud, by_friends = site
    flood(loud)

    assert_friends_come_first(reader, by_friends)


@pytest.mark.parametrize("way", ["pulled", "in a group", "as a group", "filtered", "in turns"])
def test_friends_are_on_the_first_page_however_the_flood_arrives(app, site, way):
    reader, loud, by_friends = site
    club, other = app.group("club", members=[reader]), app.account("other")
    in_club = {"timelines": [number_of(club)]}
    if way == "pulled":
        PulledAuthor.objects.create(account_id=number_of(loud), still_pushed=False)
    if way == "in turns":
        reader.follow(other)
        flood(other, hours=2.5, until=2)
        flood(loud, hours=1)
    elif way.endswith("a group"):
        flood(club if way == "as a group" else other, **in_club)
        by_friends = {*list(by_friends)[1:], *posted(loud, hours=3, **in_club)}
        Post.objects.filter(id__in=site[2] - by_friends).delete()
    else:
        flood(loud)

    assert_friends_come_first(reader, by_friends, types="post" if way == "filtered" else None)


def test_a_warm_page_stays_one_statement_while_the_flood_goes_on(app, site):
    reader, loud, by_friends = site
    posted(loud, 900, hours=2, until=1)
    reader.get(FEED, explain="true")
    loud.publish_many(30)
    app.catch_up()
    reader.get(FEED, explain="true")

    with costs() as spent:
        page = reader.get(FEED)

    assert (by_friends <= set(ids_of(page)), spent()[0]) == (True, 1)


def test_a_new_follow_and_the_end_of_a_mute_show_at_once_behind_a_flood(app, site):
    reader, loud, by_friends = site
    flood(loud)
    stranger = app.account("stranger")
    [theirs] = posted(stranger, hours=3)
    reader.add("mutes", "a")
    reader.get(FEED, explain="true")

    reader.remove("mutes", "a")
    assert by_friends <= set(ids_of(reader.get(FEED, explain="true")))
    reader.follow(stranger)
    assert theirs in ids_of(reader.get(FEED, limit=22))


@pytest.mark.parametrize("failure", ["redis", "features"])
def test_paging_on_newest_first_does_not_repeat_what_was_taken_early(site, small_cap, failure):
    reader, loud, _ = site
    posted(loud, 40, hours=2)
    first = reader.get(FEED, limit=small_cap + 10 + 1)
    failing = mock.patch.object(funnel, "load_signals", side_effect=OSError)

    with redis_down() if failure == "redis" else failing:
        rest = reader.all_ids(FEED, cursor=first["next"], limit=3)

    # Without Redis, the second window starts again, and one of its posts has been shown.
    assert len(rest) + len(first["items"]) == 50 + (failure == "redis")
    assert {*ids_of(first), *rest} == set(reader.feed())


def test_a_cursor_without_the_later_fields_stays_valid(site):
    reader, _, by_friends = site
    first, purpose = reader.get(FEED, limit=3), f"feed {number_of(reader)}"
    assert unseal(first["next"], RankedCursor, purpose=purpose, field="cursor").session
    fields = unseal(first["next"], list, purpose=purpose, field="cursor")

    rest = reader.all_ids(FEED, cursor=seal(fields[:8], purpose=purpose))

    assert sorted(ids_of(first) + rest) == sorted(by_friends)


@pytest.mark.slow
def test_any_runs_of_posts_are_each_shown_once(app, small_cap):
    reader, *authors = app.accounts("reader a b c muted")
    reader.follow(*authors)
    reader.add("mutes", "muted")
    club = number_of(app.group("club", members=[reader]))
    kinds = st.sampled_from([{}, {}, {"timelines": [club]}, {"aggregate_key": "k"}, {"type": "t"}])
    runs = st.tuples(st.sampled_from([reader, *authors]), st.integers(1, 25), kinds)

    @settings(
        max_examples=15,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(runs, min_size=3, max_size=8), st.integers(3, 15))
    def check(runs, limit):
        TimelineEntry.objects.all().delete()
        Post.objects.all().delete()
        for place, (author, number, fields) in enumerate(runs):
            posted(author, number, hours=1 + place, **fields)
        for query in {}, {}, {"types": "post"}:
            ranked = reader.feed(order="ranked", limit=limit, **query)
            assert sorted(ranked, reverse=True) == reader.feed(limit=100, **query)

    check()
