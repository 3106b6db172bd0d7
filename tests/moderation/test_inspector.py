"""Each answer of the feed inspector, against what the viewer really gets."""

import re

import pytest

from core.models import Job
from feeds.inspection import Delivery
from feeds.read.definition import left_out_reason
from moderation.admin import inspector
from posts.visibility import own_reason
from tests.app import redis_down


@pytest.fixture
def why(moderator):
    def ask(post):
        return moderator.screen("inspection", viewer="reader", post=post).context["answer"]["code"]

    return ask


def test_every_rule_and_state_has_an_explanation():
    def codes(sql):
        return set(re.findall(r"THEN '(\w+)'", sql))

    assert set(inspector.HIDDEN) == codes(own_reason("p", "a"))
    assert set(inspector.LEFT_OUT) == codes(left_out_reason()) - set(inspector.HIDDEN)
    assert set(inspector.DELIVERY) == set(Delivery)


CAUSES = {
    "deleted": lambda app, reader, author, post: author.delete(f"/v1/posts/{post}"),
    "taken_down": lambda app, reader, author, post: app.take_down(post),
    "author_suspended": lambda app, reader, author, post: app.suspend("author"),
    "author_erased": lambda app, reader, author, post: app.server.delete("/v1/accounts/author"),
    "blocking": lambda app, reader, author, post: reader.add("blocks", author),
    "blocked": lambda app, reader, author, post: author.add("blocks", reader),
    "not_followed": lambda app, reader, author, post: reader.unfollow(author),
    "muted": lambda app, reader, author, post: reader.add("mutes", author),
    "hidden": lambda app, reader, author, post: reader.add("hidden", post),
}


@pytest.mark.parametrize("code", CAUSES)
def test_it_names_the_rule(app, pair, why, code):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    assert (why(post), reader.feed()) == ("delivered", [post])

    CAUSES[code](app, reader, author, post)

    assert (why(post), reader.feed()) == (code, [])


def test_audiences_replies_and_reposts(app, pair, why):
    reader, author = pair
    stranger, friend = app.accounts("stranger friend")
    reader.follow(friend)
    theirs, followed = stranger.publish(), author.publish()
    first, second = author.repost(theirs), friend.repost(theirs)

    assert why(stranger.publish(audience="followers")) == "followers_only"
    assert why(author.publish(**{"except": ["reader"]})) == "excepted"
    assert why(author.publish(reply_to=theirs)) == "reply"
    assert why(friend.repost(followed)) == "folded_into_original"
    assert why(second) == "folded_into_repost"
    reader.add("hidden", theirs)
    assert why(first) == "original_hidden"
    reader.add("mutes", stranger)
    assert why(first) == "original_muted"
    app.take_down(theirs)
    assert why(first) == "parent_taken_down"


def test_it_gives_the_state_of_delivery_and_changes_nothing(app, pair, why):
    reader, author = pair
    post = author.publish()
    assert why(post) == "waiting"
    Job.objects.all().delete()
    app.catch_up()
    assert why(post) == "missing"
    reader.follow(app.account("another"))
    assert why(post) == "stale"
    with redis_down():
        assert why(post) == "redis_down"
    app.flush()
    assert why(post) == why(post) == "not_cached"


def test_an_old_post_is_below_the_floor(app, pair, why, small_cap):
    reader, author = pair
    posts = author.publish_many(3 * small_cap)
    app.flush()
    app.catch_up()
    reader.page()

    assert (why(posts[0]), why(posts[-1])) == ("delivered", "below_floor")


def test_a_big_authors_post_is_pulled(app, pair, why, low_threshold):
    reader, author = pair
    for fan in app.accounts("a b"):
        fan.follow(author)
    post = author.publish()
    app.catch_up()

    assert (reader.feed(), why(post)) == ([post], "pulled")
