import io
from functools import partial

import pytest
from django.core.management import CommandError, call_command

from posts import counters
from tests.app import Caller, at_once, costs, ids_of


def counts(viewer, post):
    return viewer.get(f"/v1/posts/{post}")["counts"]


def test_a_like_sent_twice_or_undone_without_a_like_counts_right(pair):
    reader, author = pair
    post = author.publish()

    reader.remove("likes", post)
    assert counts(reader, post)["likes"] == 0
    at_once([partial(reader.add, "likes", post)] * 4)
    assert counts(reader, post)["likes"] == 1


def test_concurrent_likes_and_unlikes_leave_no_drift(app):
    author, *fans = app.accounts("author a b c d")
    post = author.publish()

    def repeat(change):
        return lambda: [change("likes", post) for _ in range(25)]

    at_once([repeat(change) for fan in fans for change in (fan.add, fan.remove)])

    assert counts(author, post)["likes"] == len(author.all_ids(f"/v1/posts/{post}/likes"))


def test_audit_recounts_a_post(app, pair):
    reader, author = pair
    post = author.publish()
    reader.add("likes", post)
    counters.add(int(post), likes=4, reposts=-1)

    with pytest.raises(CommandError, match="2 differences"):
        call_command("audit", stdout=io.StringIO())
    call_command("audit", "--repair", stdout=io.StringIO())

    assert counts(reader, post) == {"likes": 1, "replies": 0, "reposts": 0, "quotes": 0}


def test_replies_are_flat_oldest_first_and_out_of_the_feed(app, pair):
    reader, author = pair
    post = author.publish()
    first = reader.publish(reply_to=post)
    second = author.publish(reply_to=first)
    app.catch_up()

    assert reader.all_ids(f"/v1/posts/{post}/replies", limit=1) == [first, second]
    assert reader.get(f"/v1/posts/{second}")["reply_to"] == post
    assert reader.feed() == [post]
    author.delete(f"/v1/posts/{first}")
    assert counts(reader, post)["replies"] == 1


def test_a_page_with_every_kind_of_item_costs_one_statement(app, pair):
    reader, author = pair
    stranger, muted = app.accounts("stranger muted")
    reader.follow(muted)
    reader.add("mutes", muted)
    muted.publish()
    repost = author.repost(stranger.publish())
    own = reader.publish(**{"except": ["muted"]})
    reader.add("likes", repost)
    reader.add("saves", own)
    app.catch_up()
    reader.page()

    with costs() as spent:
        assert ids_of(reader.page()) == [own, repost]
    assert spent() == (1, 1)


WRITES = {
    "follow": ("PUT", "/v1/me/following/{account}"),
    "unfollow": ("DELETE", "/v1/me/following/{account}"),
    "remove follower": ("DELETE", "/v1/me/followers/{account}"),
    "reject": ("DELETE", "/v1/me/follow-requests/{account}"),
    "delete": ("DELETE", "/v1/posts/{own}"),
    "repost": ("PUT", "/v1/me/reposts/{post}"),
    **{
        f"{method} {kind}": (method, f"/v1/me/{kind}/{target}")
        for method in ("PUT", "DELETE")
        for kind, target in {
            "blocks": "{account}",
            "mutes": "{account}",
            "likes": "{post}",
            "saves": "{post}",
            "hidden": "{post}",
        }.items()
    },
}


@pytest.mark.parametrize("write", WRITES)
def test_every_kind_of_write_is_rate_limited_atomically(app, settings, write):
    method, path = WRITES[write]
    actor, *others = app.accounts("actor a b c d")
    paths = [path.format(account=o.id, post=o.publish(), own=actor.publish()) for o in others]
    actor = Caller(app.token("actor"))
    settings.FEEDSITE_RATE_LIMITS = True
    settings.FEEDSITE_ACTIONS_PER_MINUTE = settings.FEEDSITE_POSTS_PER_MINUTE = 2

    answers = at_once([partial(actor.call, method, path) for path in paths])

    limited = [answer for answer in answers if answer.status_code >= 300]
    assert [(a.status_code, "Retry-After" in a) for a in limited] == [(429, True)] * 2


def test_a_like_over_the_limit_changes_nothing_and_one_of_no_post_uses_none_up(app, settings):
    fan, author = app.accounts("fan author")
    refused, liked = author.publish_many(2)
    fan = app.user(fan)
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_ACTIONS_PER_MINUTE = True, 1

    answers = [fan.call("PUT", f"/v1/me/likes/{post}") for post in (1, liked, refused)]

    assert [answer.status_code for answer in answers] == [404, 204, 429]
    assert fan.all_ids("/v1/me/likes") == [liked]
    assert fan.item(refused)["counts"]["likes"] == 0
    events = app.server.get("/v1/events")["items"]
    assert [event["type"] for event in events].count("like.created") == 1
