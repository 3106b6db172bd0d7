import pytest

from tests.app import redis_down

SEEN = "/v1/me/seen"


@pytest.fixture
def posts(app, pair):
    posts = pair[1].publish_many(6)
    app.catch_up()
    return posts


def test_seen_posts_move_to_the_end_of_the_ranked_feed_alone(pair, posts):
    reader = pair[0]

    reader.ok("POST", SEEN, {"post_ids": posts[:2]})

    assert reader.feed(order="ranked") == posts[2:] + posts[:2]
    assert reader.feed() == posts


def test_seen_posts_do_not_change_the_pages_of_an_open_cursor(pair, posts):
    reader = pair[0]
    cursor = reader.page(order="ranked", limit=2)["next"]

    reader.ok("POST", SEEN, {"post_ids": posts[2:4]})

    assert reader.all_ids("/v1/me/feed", cursor=cursor) == posts[2:]


def test_unknown_posts_an_empty_list_and_an_outage_are_no_error(pair, posts):
    for post_ids in ([], ["ext:none"], [str(n) for n in range(100)]):
        assert pair[0].call("POST", SEEN, {"post_ids": post_ids}).status_code == 204
    with redis_down():
        assert pair[0].call("POST", SEEN, {"post_ids": posts}).status_code == 204


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ({"post_ids": [str(n) for n in range(101)]}, (422, "too_many")),
        ({"post_ids": ["first"]}, (400, "invalid_post_id")),
        ({"post_ids": "1"}, (422, "invalid_field")),
    ],
)
def test_a_bad_list_is_refused(pair, body, refusal):
    assert pair[0].refusal("POST", SEEN, body) == refusal
