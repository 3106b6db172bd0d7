from datetime import timedelta
from functools import partial

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import Account
from feeds.read.definition import MANY_MUTES
from social.models import Follow, Mute
from tests.app import at_once, ids_of


def paths_showing(viewer, post, *, author, reply):
    """Return the read paths on which the viewer finds the post, or the reply that it wrote."""

    def listed(path, wanted=post, **query):
        response = viewer.call("GET", path, **query)
        return response.status_code == 200 and wanted in ids_of(response.json())

    paths = {
        "feed": listed("/v1/me/feed"),
        "by id": viewer.sees(post),
        "batch": listed("/v1/posts", ids=post),
        "profile": listed(f"/v1/accounts/{author.id}/posts"),
        "replies": listed(f"/v1/posts/{post}/replies", reply),
        "reply by id": viewer.sees(reply),
        "likers": listed(f"/v1/posts/{post}/likes", viewer.id),
        "likes": listed("/v1/me/likes"),
        "saves": listed("/v1/me/saves"),
    }
    return {path for path, shown in paths.items() if shown}


HIDING = {
    "blocking": lambda app, viewer, author, post: viewer.add("blocks", author),
    "blocked": lambda app, viewer, author, post: author.add("blocks", viewer),
    "removed": lambda app, viewer, author, post: author.remove("followers", viewer),
    "deleted": lambda app, viewer, author, post: author.delete(f"/v1/posts/{post}"),
    "taken down": lambda app, viewer, author, post: app.take_down(post),
    "suspended": lambda app, viewer, author, post: app.suspend(author.id),
    "erased": lambda app, viewer, author, post: Account.objects.filter(handle=author.id).update(
        erased_at=Now()
    ),
}


@pytest.mark.parametrize("cause", HIDING)
def test_a_hidden_post_leaves_every_path_at_once_and_its_reactions_can_be_undone(app, pair, cause):
    viewer, author = pair
    post = author.publish(audience="followers")
    reply = viewer.publish(reply_to=post)
    viewer.add("likes", post)
    viewer.add("saves", post)
    app.catch_up()
    assert len(paths_showing(viewer, post, author=author, reply=reply)) == 9

    HIDING[cause](app, viewer, author, post)

    assert paths_showing(viewer, post, author=author, reply=reply) == {"reply by id"}
    for kind in ("likes", "saves", "hidden", "reposts"):
        assert viewer.refusal("PUT", f"/v1/me/{kind}/{post}") == (404, "post_not_found")
        viewer.remove(kind, post)
    for target in (post, reply):
        assert viewer.refusal("POST", "/v1/me/feed", {"content": "x", "reply_to": target})[0] == 404
    assert viewer.refusal("PUT", f"/v1/me/reposts/{reply}") == (404, "post_not_found")
    viewer.delete(f"/v1/posts/{reply}")


@pytest.mark.parametrize("restriction", ["audience", "private"])
def test_a_reply_is_shown_to_the_account_that_it_answers_and_to_nobody_else_new(app, restriction):
    starter, replier, other = app.accounts("starter replier other")
    restricted = app.account("restricted", private=restriction == "private")
    audience = "followers" if restriction == "audience" else "public"
    post = starter.publish()
    to_starter = restricted.publish(reply_to=other.repost(post), audience=audience)
    to_replier = restricted.publish(reply_to=replier.publish(reply_to=post), audience=audience)
    excepting = restricted.publish(reply_to=post, audience=audience, **{"except": ["starter"]})

    def seen_by(viewer):
        return [reply for reply in (to_starter, to_replier, excepting) if viewer.sees(reply)]

    assert [seen_by(viewer) for viewer in (starter, replier, other)] == [
        [to_starter],
        [to_replier],
        [],
    ]
    assert to_starter in starter.all_ids(f"/v1/posts/{post}/replies")
    restricted.add("blocks", starter)
    replier.add("blocks", restricted)
    assert seen_by(starter) == seen_by(replier) == []


def test_an_author_reads_their_own_reply_until_it_is_deleted_or_taken_down(app, pair):
    reader, author = pair
    post = author.publish()
    kept, deleted, taken_down = (reader.publish(reply_to=post) for _ in range(3))
    reader.delete(f"/v1/posts/{deleted}")
    app.take_down(taken_down)
    author.delete(f"/v1/posts/{post}")
    app.suspend("reader")

    assert ids_of(reader.get("/v1/posts", ids=f"{kept},{deleted},{taken_down}")) == [kept]
    assert not app.server.sees(kept)


def test_a_thread_leaves_out_muted_accounts_and_keeps_its_pages_full(app, pair):
    reader, author = pair
    post, muted = author.publish(), app.account("muted")
    replies = [who.publish(reply_to=post) for who in (muted, muted, author, muted, author, muted)]
    reader.add("mutes", muted)

    page = reader.get(f"/v1/posts/{post}/replies", limit=2)
    assert (ids_of(page), page["next"]) == ([replies[2], replies[4]], None)
    assert author.all_ids(f"/v1/posts/{post}/replies") == replies


def test_own_lists_have_every_edge_but_no_personal_data_of_a_hidden_account(app):
    me, outsider = app.accounts("me outsider")
    personal = {"name": "N", "avatar_url": "https://a.example/1", "data": {"bio": "B"}}
    banned, hostile, gone = (app.account(id_, **personal) for id_ in ("banned", "hostile", "gone"))
    for other in (banned, gone):
        me.follow(other)
        other.follow(me)
        me.add("mutes", other)
    me.add("blocks", hostile)
    hostile.add("blocks", me)
    app.account("banned", private=True).publish()
    app.suspend("banned")
    app.server.delete("/v1/accounts/gone")
    blank = {"name": "", "avatar_url": None, "private": False, "data": {}}
    blank |= {"kind": "person", "posting": "members", "discoverable": False}
    blank["counts"] = {"followers": 0, "following": 0, "posts": 0}

    for path, (id_, edge) in {
        "accounts/me/following": ("banned", "following"),
        "accounts/me/followers": ("banned", "followed_by"),
        "me/mutes": ("banned", "muting"),
        "me/blocks": ("hostile", "blocking"),
    }.items():
        [item] = me.get(f"/v1/{path}")["items"]
        assert item.pop("viewer")[edge]
        assert item == {"id": id_, **blank}
    assert outsider.all_ids("/v1/accounts/me/following") == []


def test_a_profile_says_when_a_mute_ends(pair):
    reader, author = pair

    def mute():
        viewer = reader.get("/v1/accounts/author")["viewer"]
        return viewer["muting"], viewer["muting_until"]

    reader.add("mutes", author)
    assert mute() == (True, None)
    reader.add("mutes", author, {"until": "2999-01-01T00:00:00Z"})
    assert mute() == (True, "2999-01-01T00:00:00Z")
    Mute.objects.update(until=Now())
    assert mute() == (False, None)


def test_a_suspended_accounts_posts_vanish_and_return_but_not_as_news(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    app.suspend("author")
    page = reader.page()
    assert page["items"] == []
    assert author.refusal("POST", "/v1/me/feed", {"content": "x"}) == (403, "suspended")

    app.suspend("author", False)

    assert reader.feed() == [post]
    assert reader.poll(page["since"])[0] == []


def test_a_block_racing_a_follow_never_leaves_the_follow(app):
    for n in range(15):
        fan, star = app.accounts(f"fan{n} star{n}")
        at_once(
            [
                partial(fan.call, "PUT", f"/v1/me/following/{star.id}"),
                partial(star.add, "blocks", fan),
                partial(star.call, "PUT", f"/v1/me/following/{fan.id}"),
            ]
        )

    assert not Follow.objects.exists()
    assert set(Account.objects.values_list("follower_count", "following_count")) == {(0, 0)}


def test_a_blocked_account_cannot_see_its_blocker_but_can_block_and_mute_it(app):
    blocker, blocked, hub = app.accounts("blocker blocked hub")
    blocker.follow(hub)
    blocker.add("blocks", blocked)

    for method, path in ("GET", "/v1/accounts/blocker"), ("PUT", "/v1/me/following/blocker"):
        assert blocked.refusal(method, path) == (404, "account_not_found")
    assert blocked.all_ids("/v1/accounts/hub/followers") == []
    assert blocked.add("mutes", blocker) is blocked.add("blocks", blocker) is None


def test_a_mute_covers_old_posts_in_the_home_feed_only_until_it_ends(app, pair):
    reader, author = pair
    other = app.account("other")
    reader.follow(other)
    older = other.publish_many(3)
    muted = author.publish_many(100)
    app.catch_up()
    reader.add("mutes", author, {"until": (timezone.now() + timedelta(hours=1)).isoformat()})

    assert ids_of(reader.page()) == older
    assert reader.sees(muted[0])
    assert reader.all_ids("/v1/me/mutes") == ["author"]
    Mute.objects.update(until=Now())
    assert reader.feed() == muted + older
    assert reader.all_ids("/v1/me/mutes") == []


@pytest.mark.parametrize("count", [MANY_MUTES - 1, MANY_MUTES, MANY_MUTES + 1])
def test_each_mute_applies_however_many_there_are(app, count):
    reader, ended, *muted = (app.account(f"account{n}") for n in range(count + 1))
    reader.follow(ended, *muted)
    posts = [author.publish() for author in (ended, *muted)]
    for author in (ended, *muted):
        reader.add("mutes", author)
    Mute.objects.filter(target__handle=ended.id).update(until=Now())

    assert reader.feed() == posts[:1]


@pytest.mark.parametrize(
    "until", ["2001-01-01T00:00:00Z", "2999-01-01T00:00:00", "9999-12-31T23:59:59-10:00", "soon", 5]
)
def test_a_mute_must_end_at_a_definite_future_time(pair, until):
    assert pair[0].refusal("PUT", "/v1/me/mutes/author", {"until": until}) == (422, "invalid_field")


def test_a_mute_may_end_in_any_time_zone(pair):
    pair[0].add("mutes", "author", {"until": "2999-01-01T00:00:00+23:00"})

    assert Mute.objects.get().until.isoformat() == "2998-12-31T01:00:00+00:00"


def test_a_timeline_that_is_closed_to_the_viewer_ends_at_once(app, monkeypatch):
    monkeypatch.setattr("posts.queries.MAX_SCANNED", 2)
    app.account("owner", private=True).publish_many(5)

    assert app.account("outsider").get("/v1/accounts/owner/posts") == {"items": [], "next": None}


def test_a_private_account_is_followed_by_request(app):
    owner, asker = app.account("owner", private=True), app.account("asker")
    post = owner.publish()

    assert asker.add("following", owner)["viewer"]["requested"]
    assert (asker.feed(), owner.all_ids("/v1/me/follow-requests")) == ([], ["asker"])
    assert asker.refusal("GET", "/v1/accounts/owner/followers") == (403, "account_private")
    assert app.server.sees(post)

    owner.add("follow-requests", asker)
    assert (asker.feed(), asker.all_ids("/v1/accounts/owner/followers")) == ([post], ["asker"])


def test_accepting_keeps_the_following_limit(app, settings):
    settings.FEEDSITE_MAX_FOLLOWING = 1
    owner, (full, free, other) = app.account("owner", private=True), app.accounts("full free other")
    full.follow(owner, other)
    free.follow(owner)

    assert owner.refusal("PUT", "/v1/me/follow-requests/full") == (409, "following_limit")
    app.account("owner", private=False)
    assert owner.all_ids("/v1/accounts/owner/followers") == ["free"]
    assert owner.all_ids("/v1/me/follow-requests") == []


def test_an_except_list_is_shown_to_the_author_alone(app, pair):
    reader, author = pair
    app.account("left-out")
    post = author.publish(**{"except": ["left-out"]})

    assert author.get(f"/v1/posts/{post}")["except"] == ["left-out"]
    for other in (reader, app.server):
        assert b"left-out" not in other.call("GET", f"/v1/posts/{post}").content
