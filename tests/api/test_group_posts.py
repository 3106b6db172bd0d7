"""Posting to groups, and who sees what is posted there."""

import io
from functools import partial

import pytest
from django.core.management import call_command

from tests.app import at_once, ids_of

NOT_ALLOWED = (403, "posting_not_allowed")


@pytest.fixture
def club(app, people):
    """A public group. Its members, Ann and Bob, have cached feeds."""
    club = app.group("club", members=people[:2])
    for member in people[:2]:
        member.page()
    return club


@pytest.fixture
def private_club(app, club):
    return app.account("club", private=True)


def post_count(app, account):
    return app.server.get(f"/v1/accounts/{account.id}")["counts"]["posts"]


def test_a_post_to_a_group_reaches_its_members_and_not_the_authors_followers(app, people, club):
    ann, bob, cat = people
    cat.follow(ann)
    cat.page()

    post = ann.publish(to=["club"])
    app.catch_up()

    assert (ann.feed(), bob.feed(), cat.feed()) == ([post], [post], [])
    assert (cat.timeline(club), cat.timeline(ann)) == ([post], [])
    assert (post_count(app, club), post_count(app, ann)) == (1, 0)


@pytest.mark.parametrize("order", ["latest", "ranked"])
def test_a_post_on_several_followed_timelines_is_in_the_feed_once(app, people, club, order):
    ann, bob, _ = people
    app.group("other", members=[ann, bob])
    bob.follow(ann)
    since = bob.page()["since"]

    post = ann.publish(to=["other", "ann", "club", "other"])
    app.catch_up()

    assert bob.feed(order=order) == bob.poll(since)[0] == [post]
    assert bob.get("/v1/me/feed/new", since=since) == {"count": 1}
    assert bob.item(post)["to"] == ["other", "ann", "club"]


def test_a_post_stays_in_the_feed_until_all_its_timelines_are_muted(app, people, club):
    ann, bob, _ = people
    other = app.group("other", members=[ann, bob])
    post = ann.publish(to=["club", "other"])
    app.catch_up()

    bob.add("mutes", club)
    assert bob.feed() == [post]
    bob.add("mutes", other)
    assert (bob.feed(), bob.timeline(club)) == ([], [post])


def test_joining_brings_older_posts_and_leaving_removes_them(app, people, club):
    ann, _, cat = people
    post = ann.publish(to=["club"])
    app.catch_up()
    assert cat.feed() == []

    cat.follow(club)
    assert cat.feed() == [post]
    cat.unfollow(club)
    assert cat.feed() == []


def test_an_author_keeps_their_post_after_leaving_a_private_group(people, private_club):
    ann = people[0]
    post = ann.publish(to=["club"])

    ann.unfollow(private_club)

    assert (ann.feed(), ann.sees(post)) == ([post], True)


@pytest.mark.parametrize(
    ("posting", "allowed"),
    [("members", ["ann", "admin"]), ("anyone", ["ann", "cat", "admin"]), ("admins", ["admin"])],
)
def test_the_posting_setting_says_who_may_post(app, people, club, posting, allowed):
    member, _, outsider = people
    admin = app.account("admin")
    app.group("club", posting=posting, admins=[admin])

    for author in (member, outsider, admin):
        if author.id in allowed:
            assert author.publish(to=["club"]) in app.server.timeline(club)
        else:
            assert author.refused_post(to=["club"]) == NOT_ALLOWED


def test_nobody_posts_to_a_person_or_to_a_group_that_bans_them(app, people, club):
    ann, bob, _ = people
    ann.follow(bob)
    app.group("open", posting="anyone").add("blocks", ann)

    assert ann.refused_post(to=["bob"]) == ann.refused_post(to=["club", "open"]) == NOT_ALLOWED
    assert ann.feed() == ann.timeline(club) == []


@pytest.mark.parametrize(
    ("fields", "code", "field"),
    [
        ({"to": ["secret", "ann"]}, "invalid_field", "to"),
        ({"to": ["club", "secret"]}, "invalid_field", "to"),
        ({"to": ["club"], "audience": "followers"}, "invalid_field", "audience"),
        ({"to": []}, "invalid_field", "to"),
        ({"to": ["nobody"]}, "account_unknown", "to"),
        ({"to": [f"g{n}" for n in range(11)]}, "too_many", "to"),
        ({"to": ["club"], "reply_to": "1"}, "invalid_field", "to"),
    ],
)
def test_bad_timelines_are_refused(app, people, club, fields, code, field):
    ann = people[0]
    app.group("secret", private=True, members=[ann])

    problem = ann.call("POST", "/v1/me/feed", {"content": "x", **fields}).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, code, field)


def test_a_post_can_be_on_ten_timelines(app, people):
    to = [app.group(f"g{n}", posting="anyone").id for n in range(10)]

    assert people[1].item(people[0].publish(to=to))["to"] == to


def test_a_private_groups_post_is_for_members_alone(app, people, private_club):
    ann, bob, cat = people
    cat.follow(ann)
    post = ann.publish("#secret", to=["club"], mentions=["cat"])
    reply = bob.publish(reply_to=post)
    app.catch_up()

    assert (bob.sees(post), ann.sees(reply)) == (True, True)
    assert cat.all_ids("/v1/posts", ids=f"{post},{reply}") == []
    assert cat.feed() == cat.timeline(private_club) == cat.all_ids("/v1/tags/secret/posts") == []
    assert cat.refused_post(reply_to=post) == (404, "post_not_found")


def test_a_private_groups_post_cannot_be_reposted_or_quoted(people, private_club):
    ann, bob, _ = people
    post = ann.publish(to=["club"])

    for target in (post, ann.publish(reply_to=post)):
        assert bob.refusal("PUT", f"/v1/me/reposts/{target}") == (403, "not_repostable")
        assert bob.refused_post(quote_of=target) == (403, "not_repostable")


def test_a_group_that_turns_private_is_closed_and_not_named_to_outsiders(app, people, club):
    ann, bob, cat = people
    only_there, also_own = ann.publish(to=["club"]), ann.publish(to=["club", "ann"])
    assert cat.timeline(club) == [also_own, only_there]

    app.account("club", private=True)

    assert (cat.sees(only_there), cat.timeline(club)) == (False, [])
    assert (cat.item(also_own)["to"], bob.item(also_own)["to"]) == (["ann"], ["club", "ann"])


def test_a_public_group_is_closed_to_an_account_that_it_blocks(people, club):
    ann, _, cat = people
    only_there, also_own = ann.publish(to=["club"]), ann.publish(to=["club", "ann"])

    club.add("blocks", cat)

    assert cat.all_ids("/v1/posts", ids=f"{only_there},{also_own}") == [also_own]
    assert cat.refusal("GET", "/v1/accounts/club/posts") == (404, "account_not_found")


@pytest.mark.parametrize(("method", "path"), [("PUT", "club/suspension"), ("DELETE", "club")])
def test_a_suspended_or_erased_group_is_open_to_nobody(app, people, club, method, path):
    ann, bob, _ = people
    post = ann.publish(to=["club"])
    app.catch_up()
    assert bob.feed() == [post]

    app.server.ok(method, f"/v1/accounts/{path}")

    assert (bob.feed(), bob.sees(post), ann.sees(post)) == ([], False, True)


@pytest.mark.parametrize("by_reader", [True, False])
def test_a_block_between_two_members_holds_in_the_group(app, people, club, by_reader):
    ann, bob, _ = people
    blocker, blocked = (ann, bob) if by_reader else (bob, ann)
    before = bob.publish(to=["club"])
    app.catch_up()
    since = ann.page()["since"]

    blocker.add("blocks", blocked)
    after = bob.publish(to=["club"])
    app.catch_up()

    assert ann.feed() == ann.feed(order="ranked") == ann.poll(since)[0] == ann.timeline(club) == []
    assert ann.all_ids("/v1/posts", ids=f"{before},{after}") == []


def test_except_and_the_authors_suspension_hide_a_post_in_a_group(app, people, club):
    ann, bob, _ = people
    ann.publish(to=["club"], **{"except": ["bob"]})
    post = ann.publish(to=["club"])
    app.catch_up()

    assert bob.feed() == bob.timeline(club) == [post]
    app.suspend("ann")
    assert bob.feed() == bob.timeline(club) == []


def test_a_private_author_is_seen_in_a_public_group_but_not_on_their_own_timeline(
    app, people, club
):
    ann, bob, cat = people
    app.account("bob", private=True)
    post = bob.publish(to=["club", "bob"])
    reply = bob.publish(reply_to=ann.publish(to=["club"]))

    assert (cat.sees(post), cat.sees(reply), cat.timeline(bob)) == (True, True, [])


def test_a_replys_own_audience_holds_under_a_groups_post(people, club):
    ann, bob, cat = people

    reply = bob.publish(reply_to=ann.publish(to=["club"]), audience="followers")

    assert (ann.sees(reply), cat.sees(reply)) == (True, False)


def test_an_admin_takes_a_post_off_one_timeline_and_may_repeat_it(app, people, club):
    ann, bob, cat = people
    app.group("club", admins=[cat])
    post = ann.publish(to=["club", "ann"])
    app.catch_up()
    path = f"/v1/accounts/club/posts/{post}"
    assert bob.feed() == [post]

    assert app.user(bob).refusal("DELETE", path) == (403, "not_admin")
    for admin in (app.user(cat), app.user(cat, acting_as=club), app.server):
        admin.delete(path)

    assert (bob.feed(), bob.timeline(club), bob.timeline(ann)) == ([], [], [post])
    assert (bob.item(post)["to"], post_count(app, club)) == (["ann"], 0)


def test_a_post_taken_off_its_only_timeline_is_left_to_its_author(app, people, club):
    ann, bob, _ = people
    post = ann.publish(to=["club"])
    reply = bob.publish(reply_to=post)

    app.server.delete(f"/v1/accounts/club/posts/{post}")

    assert (ann.item(post)["to"], bob.sees(post), people[2].sees(reply)) == ([], False, False)


def test_deleting_a_post_takes_it_off_every_timeline(app, people, club):
    ann = people[0]
    post = ann.publish(to=["club", "ann"])

    ann.delete(f"/v1/posts/{post}")

    assert (ann.timeline(club), post_count(app, club), post_count(app, ann)) == ([], 0, 0)


def test_a_banned_member_cannot_edit_or_reply_under_their_own_post(people, club):
    ann = people[0]
    post = ann.publish(to=["club"])
    reply = ann.publish(reply_to=post)

    club.add("blocks", ann)

    for target in (post, reply):
        assert ann.refusal("PATCH", f"/v1/posts/{target}", {"content": "x"}) == NOT_ALLOWED
        assert ann.refused_post(reply_to=target) == NOT_ALLOWED


def test_no_post_follows_a_ban_that_it_races(app, people, club):
    ann = people[0]
    send = partial(ann.call, "POST", "/v1/me/feed", {"content": "x", "to": ["club"]})

    def ban():
        club.add("blocks", ann)
        return ids_of(app.server.get("/v1/accounts/club/posts"))

    at_the_ban, *answers = at_once([ban] + [send] * 7)

    accepted = [answer.json()["post_id"] for answer in answers if answer.status_code != 403]
    assert app.server.timeline(club) == at_the_ban == sorted(accepted, reverse=True)


def test_concurrent_deletions_and_removals_keep_the_counts_exact(app, people, club):
    ann = people[0]
    posts = [ann.publish(to=["club", "ann"]) for _ in range(4)]
    paths = [f"/v1/{start}/{post}" for post in posts for start in ("posts", "accounts/club/posts")]

    at_once([partial(app.server.delete, path) for path in paths])

    assert (post_count(app, club), post_count(app, ann)) == (0, 0)
    call_command("audit", stdout=io.StringIO())
