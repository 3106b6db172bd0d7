"""What is undone or hidden leaves the inbox at the next read, with no worker."""

from datetime import timedelta

import pytest
from django.utils import timezone

from notifications.inbox import filling
from notifications.inbox.queries import MAX_COUNTED_SINGLY
from notifications.models import InboxProgress
from social.models import Mute
from tests.notifications.inbox import items, send, summary

KINDS = {"like": "likes", "repost": "reposts", "follow": "following"}
SIZES = [4, MAX_COUNTED_SINGLY + 4]

# Each way to hide the account `b` from `a`, and to show it again.
HIDING = {
    "mute": (lambda app, a, b: a.add("mutes", b), lambda app, a, b: a.remove("mutes", b)),
    "suspension": (lambda app, a, b: app.suspend(b.id), lambda app, a, b: app.suspend(b.id, False)),
    "block": (lambda app, a, b: a.add("blocks", b), None),
    "being blocked": (lambda app, a, b: b.add("blocks", a), None),
    "erasure": (lambda app, a, b: app.server.delete(f"/v1/accounts/{b.id}"), None),
}


def crowd(app, type_, size):
    """Return an account with one item, the target of its acts, and its actors, latest first."""
    a, fans = app.account("a"), [app.account(f"fan{number}") for number in range(size)]
    target = a if type_ == "follow" else a.publish()
    for fan in reversed(fans):
        fan.add(KINDS[type_], target)
    app.catch_up()
    return a, target, fans


def check_before_and_after_the_worker(app, viewer, type_, fans):
    expected = [(type_, len(fans), " ".join(fan.id for fan in fans[:3]))]
    assert summary(viewer) == expected
    app.server.get("/v1/events")  # This gives the new events their places.
    assert summary(viewer) == expected
    app.catch_up()
    assert summary(viewer) == expected


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("type_", KINDS)
def test_an_undone_act_is_left_out_until_it_is_done_again(app, type_, size):
    a, target, fans = crowd(app, type_, size)
    for gone in (fans[0], fans[-1]):
        gone.remove(KINDS[type_], target)
        check_before_and_after_the_worker(app, a, type_, [fan for fan in fans if fan is not gone])
        gone.add(KINDS[type_], target)
        check_before_and_after_the_worker(app, a, type_, fans)


@pytest.mark.parametrize("size", [8, MAX_COUNTED_SINGLY + 8])
@pytest.mark.parametrize("type_", KINDS)
def test_hidden_accounts_are_left_out_of_counts_and_accounts(app, type_, size):
    a, _, fans = crowd(app, type_, size)
    for hide, show in HIDING.values():
        hide(app, a, fans[0])
        check_before_and_after_the_worker(app, a, type_, fans[1:])
        if show:
            show(app, a, fans[0])
            check_before_and_after_the_worker(app, a, type_, fans)
        else:
            fans.pop(0)


@pytest.mark.parametrize("size", SIZES)
def test_a_removed_follower_is_left_out(app, size):
    a, _, fans = crowd(app, "follow", size)
    a.remove("followers", fans[1])
    check_before_and_after_the_worker(app, a, "follow", [fans[0], *fans[2:]])


@pytest.mark.parametrize("size", SIZES)
def test_a_repost_is_left_out_while_it_cannot_be_seen(app, size):
    a, post, fans = crowd(app, "repost", size)
    repost = fans[0].repost(post)
    app.take_down(repost)
    check_before_and_after_the_worker(app, a, "repost", fans[1:])
    app.take_down(repost, False)
    check_before_and_after_the_worker(app, a, "repost", fans)
    app.account(fans[0].id, private=True)
    check_before_and_after_the_worker(app, a, "repost", fans[1:])


def test_a_large_item_is_right_before_an_imported_sites_first_job(app):
    a, post, fans = crowd(app, "like", SIZES[1])
    InboxProgress.objects.all().delete()
    filling.recount_all()
    fans[0].remove("likes", post)
    app.server.get("/v1/events")

    assert items(a)[0]["count"] == len(fans) - 1


def one_of_each(app):
    """Return `a`, which has an item of each type from `b`, and their posts."""
    a, b = app.account("a"), app.account("b", private=True)
    a.follow(b)
    b.add("follow-requests", a)
    post = a.publish()
    for kind, target in (("following", a), ("likes", post), ("reposts", post)):
        b.add(kind, target)
    made = [b.publish(reply_to=post), b.publish(quote_of=post), b.publish(mentions=["a"])]
    b.follow(app.group("g", private=True, admins=[a]))
    send(app, a, actor="b")
    app.catch_up()
    assert len({item["type"] for item in items(a)}) == 9
    return a, b, [post, *made]


@pytest.mark.parametrize("way", HIDING)
def test_a_hidden_account_takes_its_items_of_every_type_away(app, way):
    a, b, _ = one_of_each(app)
    before, (hide, show) = items(a), HIDING[way]

    hide(app, a, b)
    assert items(a) == []
    if show:
        show(app, a, b)
        assert items(a) == before


@pytest.mark.parametrize("call", ["DELETE /v1/posts/{}", "PUT /v1/posts/{}/takedown"])
def test_a_removed_post_takes_its_items_away(app, call):
    a, _, posts = one_of_each(app)
    for post in reversed(posts):
        kept = [item["id"] for item in items(a) if (item["post"] or {}).get("id") != post]
        app.server.ok(*call.format(post).split())
        assert [item["id"] for item in items(a)] == kept
    assert len(kept) == 4


def test_a_mention_is_shown_only_while_its_post_can_be_seen(app):
    a, b = app.accounts("a b")
    b.publish(mentions=["a"], **{"except": ["a"]})
    b.publish(mentions=["a"], audience="followers")
    app.catch_up()
    assert items(a) == []

    a.follow(b)
    assert summary(a) == [("mention", 1, "b")]
    a.unfollow(b)
    assert items(a) == []


def test_an_item_returns_when_a_mute_runs_out(app):
    a, _, fans = crowd(app, "like", 1)
    a.add("mutes", fans[0], {"until": (timezone.now() + timedelta(days=1)).isoformat()})
    assert items(a) == []

    Mute.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert summary(a) == [("like", 1, "fan0")]
