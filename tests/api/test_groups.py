"""A group as an account: its profile, its members and its admins."""

from functools import partial

import pytest

from social import groups
from tests.app import at_once

ADMINS = "/v1/accounts/club/admins"


@pytest.fixture
def club(app, people):
    """A private group. Ann is its admin, and Bob is a member."""
    ann, bob, _ = people
    return app.group("club", private=True, admins=[ann], members=[ann, bob])


@pytest.fixture
def as_club(app, people, club):
    return app.user(people[0], acting_as=club)


def test_a_profile_shows_a_groups_settings_and_whether_the_viewer_is_an_admin(app, people, club):
    app.account("club", posting="admins", discoverable=False)

    of_admin, of_member = (viewer.get("/v1/accounts/club") for viewer in people[:2])

    shown = [of_admin[name] for name in ("kind", "posting", "discoverable")]
    assert shown == ["group", "admins", False]
    assert (of_admin["viewer"]["admin"], of_member["viewer"]["admin"]) == (True, False)


@pytest.mark.parametrize(
    ("account", "field", "value"),
    [
        ("club", "kind", "person"),
        ("ann", "kind", "group"),
        ("new", "kind", "team"),
        ("club", "posting", "nobody"),
        ("club", "discoverable", "yes"),
    ],
)
def test_a_changed_kind_or_an_unknown_setting_is_refused(app, club, account, field, value):
    problem = app.server.call("PUT", f"/v1/accounts/{account}", {field: value}).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, "invalid_field", field)


def test_the_same_kind_can_be_sent_again_or_left_out(app, club):
    for body in ({"kind": "group"}, {"name": "Club"}):
        assert app.server.put("/v1/accounts/club", body)["kind"] == "group"


def test_following_can_be_filtered_by_kind_on_every_page(app, people):
    ann, bob, cat = people
    ann.follow(app.group("one"), bob, app.group("two"), cat, app.group("three"))
    path = "/v1/accounts/ann/following"

    assert bob.all_ids(path, kind="group", limit=1) == ["three", "two", "one"]
    assert bob.all_ids(path, kind="person", limit=1) == ["cat", "bob"]
    assert bob.refusal("GET", path, kind="team") == (400, "invalid_parameter")


def test_an_admin_adds_and_removes_admins_and_may_repeat_it(app, people, club):
    ann = app.user(people[0])

    at_once([partial(ann.put, f"{ADMINS}/bob")] * 4)
    assert ann.all_ids(ADMINS, limit=1) == ["bob", "ann"]
    for _ in range(2):
        ann.delete(f"{ADMINS}/bob")

    assert ann.all_ids(ADMINS) == ["ann"]
    assert ann.all_ids("/v1/accounts/club/followers") == ["bob", "ann"]


@pytest.mark.parametrize(("method", "admin"), [("PUT", "bob"), ("DELETE", "ann")])
def test_a_member_cannot_change_the_admins(app, people, club, method, admin):
    assert app.user(people[1]).refusal(method, f"{ADMINS}/{admin}") == (403, "not_admin")
    assert app.server.all_ids(ADMINS) == ["ann"]


def test_whoever_may_list_the_members_may_list_the_admins(app, people, club):
    _, member, outsider = people

    assert member.all_ids(ADMINS) == ["ann"]
    assert outsider.refusal("GET", ADMINS) == (403, "account_private")
    app.account("club", private=False)
    assert outsider.all_ids(ADMINS) == ["ann"]


def test_an_admin_must_be_a_person_who_exists_and_is_not_banned(app, people, club):
    app.group("other")
    club.add("blocks", people[2])

    assert app.server.refusal("PUT", f"{ADMINS}/other") == (403, "group_not_allowed")
    assert app.server.refusal("PUT", f"{ADMINS}/nobody") == (404, "account_not_found")
    assert app.server.refusal("PUT", f"{ADMINS}/cat") == (409, "blocking")
    assert app.server.refusal("PUT", "/v1/accounts/ann/admins/bob") == (422, "not_a_group")


def test_the_limit_of_admins_holds_under_concurrent_calls(app, club, monkeypatch):
    monkeypatch.setattr(groups, "MAX_ADMINS", 3)
    calls = [partial(app.server.call, "PUT", f"{ADMINS}/{a.id}") for a in app.accounts("a b c d")]

    refused = [answer.json()["code"] for answer in at_once(calls) if answer.status_code != 204]

    assert refused == ["admin_limit"] * 2
    assert len(app.server.all_ids(ADMINS)) == 3


def test_an_admin_accepts_a_request_as_the_group(people, club, as_club):
    post, cat = club.publish(), people[2]
    cat.follow(club)
    assert (as_club.all_ids("/v1/me/follow-requests"), cat.sees(post)) == (["cat"], False)

    as_club.add("follow-requests", cat)

    assert cat.feed() == [post]


def test_an_admin_lists_and_removes_a_member_who_never_posted(app, people, club, as_club):
    ann, bob, _ = people
    post = ann.publish(to=["club"])
    app.catch_up()
    assert bob.feed() == [post]
    assert as_club.all_ids("/v1/accounts/club/followers") == ["bob", "ann"]

    as_club.remove("followers", bob)

    assert (bob.feed(), bob.feed(order="ranked"), bob.timeline(club)) == ([], [], [])
    assert not bob.sees(post)
    assert bob.refused_post(to=["club"]) == (403, "posting_not_allowed")


def test_a_banned_member_cannot_ask_to_join_again(people, as_club):
    as_club.add("blocks", people[1])

    assert as_club.all_ids("/v1/accounts/club/followers") == ["ann"]
    assert people[1].refusal("PUT", "/v1/me/following/club") == (404, "account_not_found")


def test_an_admin_publishes_and_edits_as_the_group(app, people, as_club):
    post = as_club.publish()
    as_club.edit(post, content="News")
    app.catch_up()

    [item] = people[1].page()["items"]
    assert (item["author"]["id"], item["to"], item["content"]) == ("club", ["club"], "News")


def test_a_token_acts_only_as_a_group_that_its_account_administers(app, people, club):
    ann, bob, _ = people

    assert app.user(bob, acting_as=club).refused_post() == (403, "not_admin")
    assert app.user(ann, acting_as=bob).refused_post() == (403, "server_key_required")


def test_a_token_keeps_its_scopes_when_it_acts_as_a_group(app, people, club):
    reader = app.user(people[0], acting_as=club, scope="read")

    assert reader.all_ids("/v1/me/follow-requests") == []
    assert reader.refused_post() == (403, "scope_missing")


@pytest.mark.parametrize(
    ("method", "path", "account", "refusal"),
    [
        ("DELETE", f"{ADMINS}/ann", None, (403, "not_admin")),
        ("DELETE", "/v1/me/following/club", "ann", (403, "not_admin")),
        ("DELETE", "/v1/me/followers/ann", "club", (403, "not_admin")),
        ("PUT", "/v1/me/blocks/ann", "club", (403, "not_admin")),
        ("PUT", "/v1/me/blocks/club", "ann", (403, "not_admin")),
        ("PUT", "/v1/accounts/ann/suspension", None, (403, "suspended")),
        ("DELETE", "/v1/accounts/ann/tokens", None, (401, "token_revoked")),
        ("DELETE", "/v1/accounts/ann", None, (401, "account_unknown")),
    ],
)
def test_an_admins_access_ends_at_once(app, as_club, method, path, account, refusal):
    as_club.page()

    app.server.ok(method, path, headers=account and {"Feedsite-Account": account})

    assert as_club.refusal("GET", "/v1/me/feed") == as_club.refused_post() == refusal


def test_being_an_admin_is_not_being_a_member(app, people, club):
    cat = people[2]
    app.server.put(f"{ADMINS}/cat")
    post = club.publish()

    assert (cat.feed(), cat.sees(post)) == ([], False)
    assert app.user(cat, acting_as=club).timeline(club) == [post]


def test_a_group_follows_likes_and_reposts_nothing(people, as_club):
    post = people[2].publish()

    for path in ("following/cat", f"likes/{post}", f"reposts/{post}"):
        assert as_club.refusal("PUT", f"/v1/me/{path}") == (403, "group_not_allowed")


def test_an_admin_deletes_a_reply_under_the_groups_post(people, as_club):
    ann, bob, _ = people
    post = bob.publish(to=["club"])
    reply = bob.publish(reply_to=post)

    assert as_club.refusal("DELETE", f"/v1/accounts/club/posts/{reply}") == (422, "invalid_field")
    as_club.delete(f"/v1/posts/{reply}")

    assert ann.all_ids(f"/v1/posts/{post}/replies") == []
    assert as_club.refusal("DELETE", f"/v1/posts/{post}") == (403, "not_author")
