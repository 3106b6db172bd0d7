import io
import json

import pytest
from django.core.management import call_command

from accounts.models import Account
from core.models import Pass
from discovery.models import Dismissal, PopularAccount
from discovery.suggestions import candidates, popular, queries
from tests.app import costs, redis_down
from tests.factories import AccountFactory

PATH = "/v1/me/suggestions"


def suggested(viewer, **query):
    pages = viewer.pages(PATH, **query)
    items = [(item["id"], item["reason"]) for page in pages for item in page["items"]]
    assert len(dict(items)) == len(items)
    return dict(items)


@pytest.fixture
def always_cached(monkeypatch):
    monkeypatch.setattr(queries, "MIN_CACHED", 1)


def test_each_suggestion_is_a_profile_with_its_reason(app):
    me, friend, twin, fan, near, taste, star, other = app.accounts(
        "me friend twin fan near taste star other"
    )
    me.follow(friend), friend.follow(near), twin.follow(friend, taste), fan.follow(me)
    other.follow(star)

    assert suggested(me, limit=1) == {
        "taste": "similar",
        "near": "friends_of_friends",
        "fan": "follows_you",
        "star": "popular",
    }
    assert me.get(PATH)["items"][0] == me.get("/v1/accounts/taste") | {"reason": "similar"}


def test_an_account_that_follows_nobody_gets_the_most_followed_of_a_kind(app):
    new, a, b, c = app.accounts("new a b c")
    app.group("club", members=[a]), app.group("band", members=[a, b, c])
    a.follow(b, c), b.follow(c)

    assert list(suggested(new)) == ["band", "c", "b", "club"]
    assert list(suggested(new, kind="group", limit=1)) == ["band", "club"]
    assert new.refusal("GET", PATH, kind="robot") == (400, "invalid_parameter")


def test_the_most_followed_are_found_among_many_newer_accounts(app, next_pass, monkeypatch):
    monkeypatch.setattr(popular, "SLICE_ACCOUNTS", 100)
    monkeypatch.setattr(popular, "MAX_KEPT", 2)
    new = app.account("new")
    for number in range(3):
        AccountFactory(handle=f"star{number}", follower_count=[5, 1, 9][number])
        Account.objects.bulk_create(AccountFactory.build_batch(candidates.MAX_KEPT))

    next_pass()

    assert list(suggested(new)) == ["star2", "star0"]


@pytest.mark.usefixtures("always_cached")
def test_an_import_and_a_refresh_each_renew_suggestions(app, tmp_path):
    me, friend, a, b = app.accounts("me friend a b")
    me.follow(friend), friend.follow(a, b)
    call_command("ranker", "refresh", stdout=io.StringIO())
    assert me.get(PATH, limit=1)["items"][0]["id"] == "a"
    file = tmp_path / "follows.txt"
    file.write_text("follower,followee\ntwin,friend\ntwin,c\n")

    call_command("import", "follows", str(file), stdout=io.StringIO(), stderr=io.StringIO())
    assert me.get(PATH, limit=1)["items"][0]["id"] == "c"
    app.account("twin").unfollow(friend)
    call_command("ranker", "refresh", stdout=io.StringIO())
    assert me.get(PATH, limit=1)["items"][0]["id"] == "a"


@pytest.mark.usefixtures("always_cached")
def test_no_unwanted_account_is_suggested_even_from_a_cached_list(app):
    me, friend = app.accounts("me friend")
    others = app.accounts("blocked blocker muted dismissed banned erased quiet asked x y z")
    blocked, blocker, muted, dismissed, *_, asked, x, _, _ = others
    me.follow(friend), friend.follow(me, *others)
    assert len(suggested(me)) == len(others)

    me.add("blocks", blocked), blocker.add("blocks", me), me.add("mutes", muted)
    me.remove("suggestions", dismissed), app.suspend("banned")
    app.server.delete("/v1/accounts/erased"), app.account("quiet", discoverable=False)
    app.account("asked", private=True), me.follow(asked)

    assert me.get(PATH, limit=1)["items"][0]["id"] == "x"
    me.follow(x)
    with redis_down():
        assert list(suggested(me)) == ["y", "z"]


def test_follows_of_private_accounts_and_members_of_private_groups_never_show(app):
    me, friend, member, *secrets = app.accounts("me friend member s1 s2 s3")
    shy, twin = (app.account(handle, private=True) for handle in ("shy", "twin"))
    me.follow(friend, shy), shy.add("follow-requests", me)
    shy.follow(secrets[0]), twin.follow(friend, secrets[1], me), member.follow(secrets[2])
    app.group("club", private=True, members=[me, member])
    app.group("other", private=True, members=[friend])

    assert suggested(me) == dict.fromkeys(["s1", "s2", "s3"], "popular")


@pytest.mark.usefixtures("always_cached")
@pytest.mark.parametrize("change", ["private", "erased", "unfollow"])
def test_a_cached_reason_ends_with_the_follow_behind_it(app, change):
    me, friend, twin, star, a, b = app.accounts("me friend twin star a b")
    me.follow(friend), friend.follow(a, b), twin.follow(friend, star)
    assert me.get(PATH, limit=1)["items"][0]["id"] == "star"

    {
        "private": lambda: app.account("twin", private=True),
        "erased": lambda: app.server.delete("/v1/accounts/twin"),
        "unfollow": lambda: twin.unfollow(star),
    }[change]()

    assert me.get(PATH, limit=1)["items"][0]["id"] == "a"


def test_a_pass_that_is_not_full_finds_who_has_risen_or_has_become_open(
    app, next_pass, monkeypatch
):
    monkeypatch.setattr(popular, "MAX_KEPT", 1)
    first, riser, shy, *fans = app.accounts("first riser shy f1 f2 f3")
    app.server.put("/v1/accounts/shy", {"discoverable": False})
    for followee, count in ((first, 1), (shy, 3)):
        for fan in fans[:count]:
            fan.follow(followee)
    next_pass()
    for fan in fans[:2]:
        fan.follow(riser)
    next_pass()

    assert not Pass.objects.get(name=popular.PASSES.kind).is_full
    assert set(PopularAccount.objects.values_list("account__handle", flat=True)) == {"riser", "shy"}


def test_a_dismissal_can_be_repeated_is_exported_and_goes_with_an_erasure(app, next_pass):
    me, a, b = app.accounts("me a b")
    a.follow(me), b.follow(a)
    for handle in ("a", "a", "nobody"):
        me.remove("suggestions", handle)
    a.remove("suggestions", b)
    next_pass()

    assert suggested(me) == {}
    data = json.loads(b"".join(me.call("GET", "/v1/me/export").streaming_content))
    assert [row["id"] for row in data["dismissed_suggestions"]] == ["a"]
    app.server.delete("/v1/accounts/a")
    app.catch_up()
    assert not Dismissal.objects.exists()
    assert not PopularAccount.objects.filter(account__erased_at__isnull=False).exists()


def test_a_full_list_is_cached_and_all_pages_give_a_hundred(app):
    me = app.account("me")
    stars = AccountFactory.build_batch(candidates.MAX_CANDIDATES, follower_count=1)
    Account.objects.bulk_create(stars)
    spent = []

    for _ in range(2):
        with costs() as cost:
            me.get(PATH)
        spent.append(cost()[0])

    assert spent == [5, 3]
    assert len(suggested(me, limit=30)) == 100
