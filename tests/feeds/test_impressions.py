"""What being served, and being seen, does to a post's place in the ranked feed."""

import numpy as np

from accounts.queries import cached_id
from feeds.read import sessions
from ranking import impressions
from tests.app import ids_of
from tests.feeds.helpers import posted

FEED = "/v1/me/feed"


def order_of(reader):
    """Return the first hundred posts. An explained page does not count as served."""
    page = reader.get(FEED, limit=100, explain="true")
    assert page["ranked"]
    return ids_of(page)


def feed_of_many(app):
    reader, *authors = app.accounts("reader a b c d e")
    reader.follow(*authors)
    for number, author in enumerate(authors):
        posted(author, 75, hours=40 + number / 10, until=1 + number / 10)
    return reader


def test_serving_lowers_a_post_a_little_and_more_each_time(app, any_scorer):
    reader = feed_of_many(app)
    post = order_of(reader)[10]
    places = [10]

    for _ in range(2):
        assert post in ids_of(reader.get(FEED))
        places.append(order_of(reader).index(post))

    assert places[0] < places[1] < places[2] < 50


def test_being_seen_lowers_a_post_more_than_being_served(app, any_scorer):
    reader = feed_of_many(app)
    seen, served = ids_of(reader.get(FEED, limit=2))

    reader.ok("POST", "/v1/me/seen", {"post_ids": [seen]})

    order = order_of(reader)
    assert 1 < order.index(served) < 20 < order.index(seen)


def test_todays_posts_stay_above_old_ones_after_refreshes(app, any_scorer):
    reader, *authors = app.accounts("reader a b c d e")
    reader.follow(*authors)
    today = [post for author in authors for post in posted(author, hours=2)]
    for author in authors:
        posted(author, 2, hours=2 * 365 * 24)

    for _ in range(4):
        assert sorted(ids_of(reader.get(FEED, limit=5))) == today
        reader.ok("POST", "/v1/me/seen", {"post_ids": today})


def test_a_history_of_plain_ids_counts_as_served(app):
    reader = feed_of_many(app)
    best = order_of(reader)[0]
    _, key = sessions.seen_command(cached_id("reader"))

    app.caches.set(key, np.array([int(best)] * 2, "<i8").tobytes())

    explained = reader.get(FEED, limit=100, explain="true")["explanations"]
    assert {one["id"]: one["impressions"] for one in explained if one["impressions"]} == {best: 2}


def test_old_posts_change_places_among_themselves():
    order = impressions.lowered(np.array([9.0, 1, 1, 0]), is_old=np.array([0, 0, 1, 1], bool))

    assert order.tolist() == [1, 0, 3, 2]
