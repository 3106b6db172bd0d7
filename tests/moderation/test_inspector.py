"""Each answer of the feed inspector, against what the viewer really gets."""

import re

import pytest

from accounts.queries import get
from core.models import Job
from feeds.inspection import Delivery, TimelineState
from feeds.read.definition import left_out_reason
from feeds.read.gate import MIN_REJECTED
from feeds.store import lists
from moderation.admin import inspector
from posts.visibility import own_reason
from tests.app import redis_down
from tests.moderation.staff import CONSOLE, queue, report


@pytest.fixture
def why(moderator):
    def ask(post):
        return moderator.screen("inspection", viewer="reader", post=post).context["answer"]["code"]

    return ask


def test_every_rule_and_state_has_an_explanation():
    def codes(sql):
        return set(re.findall(r"THEN '(\w+)'", sql))

    left_out = codes(left_out_reason()) | {"timeline_muted"}
    assert set(inspector.HIDDEN) == codes(own_reason("p", "a"))
    assert set(inspector.LEFT_OUT) == left_out - set(inspector.HIDDEN)
    assert set(inspector.TIMELINE) == set(TimelineState)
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


@pytest.fixture
def club(app, pair):
    """A public group that the reader is in and anyone may post to."""
    club = app.account("club", kind="group", posting="anyone")
    pair[0].follow(club)
    pair[0].page()
    return club


def close_club(app, reader, club):
    reader.unfollow(club)
    app.account("club", private=True)


TIMELINE_CAUSES = {
    "is suspended": ("no_open_timeline", lambda app, reader, club: app.suspend("club")),
    "has banned": ("no_open_timeline", lambda app, reader, club: club.add("blocks", reader)),
    "is blocked": ("no_open_timeline", lambda app, reader, club: reader.add("blocks", club)),
    "shows it only": ("no_open_timeline", close_club),
    "is not followed": ("not_followed", lambda app, reader, club: reader.unfollow(club)),
    "is muted": ("timeline_muted", lambda app, reader, club: reader.add("mutes", club)),
}


@pytest.mark.parametrize("words", TIMELINE_CAUSES)
def test_it_says_what_is_wrong_with_a_timeline(app, pair, club, moderator, why, words):
    reader, author = pair
    post = author.publish(to=["club"])
    app.catch_up()
    assert (why(post), reader.feed()) == ("delivered", [post])
    code, cause = TIMELINE_CAUSES[words]

    cause(app, reader, club)

    assert (why(post), reader.feed()) == (code, [])
    screen = moderator.screen("inspection", viewer="reader", post=post)
    [(timeline, state)] = screen.context["timelines"]
    assert timeline.handle == "club"
    assert state.startswith(words)
    assert state in screen.text


def test_a_post_taken_off_its_group_and_a_reply_in_a_closed_one(app, pair, club, moderator, why):
    reader, author = pair
    removed, kept = author.publish(to=["club"]), author.publish(to=["club"])
    reply = author.publish(reply_to=kept)
    app.server.delete(f"/v1/accounts/club/posts/{removed}")
    assert why(removed) == "no_open_timeline"

    club.add("blocks", reader)

    assert why(reply) == "parent_no_open_timeline"
    assert "has banned" in moderator.screen("inspection", viewer="reader", post=reply).text


def test_a_big_groups_post_is_pulled(app, pair, club, why, low_threshold):
    for member in app.accounts("a b"):
        member.follow(club)
    for _ in ("the switch to pull", "after it"):
        post = pair[1].publish(to=["club"])
        app.catch_up()
        assert pair[0].feed()[0] == post

    assert why(post) == "pulled"


def test_a_backdated_post_waits_for_its_job(app, pair, why):
    reader, author = pair
    post = author.publish(created_at="2020-01-01T00:00:00Z")
    assert (why(post), reader.feed()) == ("backdated", [])
    app.catch_up()
    assert why(post) == "stale"
    assert (reader.feed(), why(post)) == ([post], "delivered")


def test_ones_own_post_needs_no_delivery(pair, why):
    post = pair[0].publish()

    assert (why(post), pair[0].feed()) == ("own_post", [post])


def test_it_names_an_aggregates_head_and_knows_a_list_that_has_only_heads(
    app, pair, moderator, why
):
    reader, author = pair
    head, second, *_ = [author.publish(aggregate_key="k") for _ in range(2 * MIN_REJECTED)]
    app.catch_up()
    assert reader.feed() == [head]
    assert lists.read(lists.feed_keys([get("reader").id]))[0].heads == [int(head)]
    assert (why(head), why(second)) == ("delivered", "aggregated")
    screen = moderator.screen("inspection", viewer="reader", post=second)
    assert screen.context["answer"]["headline"] == "It is in their feed, in a bundle"
    assert f"Post {head}</a> by" in screen.text

    other = author.publish(aggregate_key="another")
    assert why(other) == "waiting"
    app.catch_up()
    author.delete(f"/v1/posts/{head}")

    assert why(second) == "stale"
    assert (reader.feed(), why(second)) == ([other, second], "delivered")


def test_no_answer_uses_the_projects_own_terms():
    tables = (inspector.HIDDEN, inspector.LEFT_OUT, inspector.DELIVERY, inspector.TIMELINE)
    terms = "viewer|timeline|cache|redis|postgres|worker|aggregate|pull|except|fold|rebuild"

    assert not [text for one in tables for text in one.values() if re.search(terms, text, re.I)]


def test_it_mentions_a_request_that_is_waiting(app, pair, moderator):
    reader, author = pair
    quiet = app.account("quiet", private=True)
    club = app.account("club", kind="group", private=True, posting="anyone")
    own, in_club = quiet.publish(), club.publish()
    posts = {own: quiet, in_club: club, quiet.publish(reply_to=own): quiet}

    def waiting_for(post):
        screen = moderator.screen("inspection", viewer="reader", post=post)
        found = [account.handle for account in screen.context["requested"]]
        assert ("have asked to follow" in screen.text) == bool(found)
        return found

    assert [waiting_for(post) for post in posts] == [[], [], []]
    reader.follow(quiet, club)
    assert [waiting_for(post) for post in posts] == [[owner.id] for owner in posts.values()]
    assert waiting_for(author.publish()) == []


def test_it_names_the_post_through_which_the_feed_does_show_it(app, pair, moderator):
    reader, author = pair
    stranger, muted, friend = app.accounts("stranger muted friend")
    reader.follow(muted, friend)
    reader.add("mutes", muted)
    theirs, followed = stranger.publish(), author.publish()

    def through(post):
        app.catch_up()
        found = moderator.screen("inspection", viewer="reader", post=post).context["through"]
        assert found is None or str(found.id) in reader.feed()
        return found and str(found.id)

    muted.repost(theirs)
    assert through(theirs) is None
    first, second = author.repost(theirs), friend.repost(theirs)
    assert through(theirs) == through(second) == first
    assert "through a repost" in moderator.screen("inspection", viewer="reader", post=theirs).text
    assert through(friend.repost(followed)) == followed
    assert through(first) is None
    app.take_down(theirs)
    assert through(theirs) is None


def test_it_takes_a_post_as_the_console_shows_or_links_it(app, pair, moderator):
    reader, author = pair
    post = author.publish(external_id="a 1")
    report(reader, post)
    link = f"{CONSOLE}/moderatedpost/{post}/"

    for text in (
        *(f"Post {post}", f" post {post} ", f"#{post}", "ext:a 1", f"http://localhost:8000{link}"),
        *(f"{CONSOLE}/case/{queue(app)[0]['id']}/", f"{CONSOLE}/inspection/?post={post}"),
    ):
        screen = moderator.screen("inspection", viewer="reader", post=text)
        assert str(screen.context["post"].id) == post, text
    for text in ("Post", "Post 1", "9" * 30, f"{CONSOLE}/inspection/?post=ext:%00"):
        assert "There is no post" in moderator.screen("inspection", viewer="reader", post=text).text


def test_it_takes_a_name_and_asks_which_of_several_is_meant(app, pair, moderator):
    post = pair[1].publish()
    app.account("7", name="Asha Rao"), app.account("8", name="Asha Lee")

    def ask(viewer):
        return moderator.screen("inspection", viewer=viewer, post=post)

    assert ask("READER").context["asked"].match.account.handle == "reader"
    assert ask("rao").context["answer"]["code"] == "not_followed"
    assert "answer" not in ask("asha").context
    assert f'href="?viewer=8&amp;post={post}"' in ask("asha").text
    assert "There is no account" in ask("nobody").text
