from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.queries import get
from core import ids
from posts import counters
from posts.models import Post
from tests.app import redis_down
from tests.factories import PostFactory


@pytest.fixture
def network(app):
    """A reader with a live feed, five accounts that it follows, and a stranger."""
    reader, stranger, *friends = app.accounts("reader stranger a b c d e")
    reader.follow(*friends)
    reader.page()
    return reader, stranger, friends


def feed_from_both_stores(app, reader):
    app.catch_up()
    with redis_down():
        from_sql = reader.feed(limit=2)
    assert reader.feed(limit=2) == from_sql
    return from_sql


def test_a_repost_holds_the_original_and_passes_actions_on_to_it(app, network):
    reader, stranger, (friend, *_) = network
    original = stranger.publish("Look")
    repost = friend.repost(original)
    reader.add("likes", repost)
    reply = reader.publish(reply_to=repost)
    app.catch_up()

    [item] = reader.page()["items"]

    assert (item["id"], item["author"]["id"], item["content"]) == (repost, "a", "")
    assert item["repost_of"] == reader.get(f"/v1/posts/{original}")
    assert item["repost_of"]["counts"] == {"likes": 1, "replies": 1, "reposts": 1, "quotes": 0}
    assert reader.get(f"/v1/posts/{reply}")["reply_to"] == original
    assert friend.repost(repost) == repost


@pytest.mark.parametrize("other_reposters", [0, 6], ids=["few reposts", "more than follows"])
def test_five_reposts_show_once_and_the_next_replaces_an_undone_one(app, network, other_reposters):
    reader, stranger, friends = network
    original = stranger.publish()
    for n in range(other_reposters):
        app.account(f"other{n}").repost(original)
    reposts = [friend.repost(original) for friend in friends]
    assert feed_from_both_stores(app, reader) == reposts[:1]

    friends[0].remove("reposts", original)
    reader.add("mutes", friends[1])
    assert feed_from_both_stores(app, reader) == reposts[2:3]

    stranger.delete(f"/v1/posts/{original}")
    assert feed_from_both_stores(app, reader) == []


@pytest.mark.parametrize("earlier_is_original", [True, False])
@pytest.mark.parametrize(("short_by", "is_folded"), [(1, True), (0, False)])
def test_a_repost_folds_only_within_24_hours(
    app, network, earlier_is_original, short_by, is_folded
):
    reader, stranger, (first, second, *_) = network
    start = timezone.now() - timedelta(days=3)

    def stored(author, after, repost_of=None):
        post = ids.first_at(start + after) + Post.objects.count()
        PostFactory(id=post, content="", author=get(author.id), repost_of_id=repost_of)
        counters.add(repost_of or post, reposts=1 if repost_of else 0)
        return post

    original = stored(first if earlier_is_original else stranger, timedelta(0))
    earlier = original if earlier_is_original else stored(first, timedelta(0), original)
    later = stored(second, timedelta(hours=24, milliseconds=-short_by), original)
    app.flush()

    expected = [earlier] if is_folded else [later, earlier]
    assert feed_from_both_stores(app, reader) == [str(post) for post in expected]


@pytest.mark.parametrize("kind", ["blocks", "mutes"])
def test_a_repost_does_not_bring_back_a_blocked_or_muted_author(app, network, kind):
    reader, stranger, (friend, *_) = network
    reader.add(kind, stranger)
    friend.repost(stranger.publish())

    assert feed_from_both_stores(app, reader) == []


def test_only_public_posts_of_public_accounts_can_be_reposted(app, pair):
    reader, author = pair
    restricted, public = author.publish(audience="followers"), author.publish()

    assert reader.refusal("PUT", f"/v1/me/reposts/{restricted}") == (403, "not_repostable")
    app.account("author", private=True)
    assert reader.refusal("PUT", f"/v1/me/reposts/{public}") == (403, "not_repostable")


def test_a_repost_of_a_reply_is_hidden_with_the_threads_first_post(app, network):
    reader, stranger, (replier, reposter, *_) = network
    repost = reposter.repost(replier.publish(reply_to=stranger.publish()))
    assert feed_from_both_stores(app, reader) == [repost]

    stranger.add("blocks", reader)

    assert feed_from_both_stores(app, reader) == []
