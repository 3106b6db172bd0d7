"""How long notifications are stored, and their erasure, export and import."""

import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from notifications.inbox import rules, storing
from notifications.models import Cause, Inbox, Notification
from tests.clock import next_millisecond
from tests.notifications.inbox import items, mark_all, send, summary


def stored():
    return Notification.objects.count(), Cause.objects.count()


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(storing, "REMOVED_AT_ONCE", 2)


@pytest.mark.parametrize(("days", "kept"), [(89, 3), (91, 0)])
def test_items_are_shown_and_stored_for_90_days(app, monkeypatch, days, kept):
    a = app.account("a")
    for _ in range(3):
        send(app, a)
    later = timezone.now() + timedelta(days=days)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert len(items(a)) == kept

    storing.schedule_pruning()
    app.catch_up()
    assert stored() == (kept, kept)


def test_an_item_is_kept_whole_from_its_latest_cause(app, monkeypatch):
    a = app.account("a")
    for key in "122223":
        send(app, a, aggregate_key=key)
    app.catch_up()
    between = timezone.now()
    next_millisecond()
    send(app, a, aggregate_key="2")
    monkeypatch.setattr(timezone, "now", lambda: between + rules.LIFETIME)

    storing.schedule_pruning()
    app.catch_up()
    assert summary(a) == [("badge", 5, "")]
    assert stored() == (1, 5)


@pytest.mark.parametrize("erased", ["a", "b"], ids=["recipient", "actor"])
@pytest.mark.parametrize("worker_keeps_up", [True, False])
def test_erasure_leaves_nothing_of_a_recipient_or_an_actor(app, erased, worker_keeps_up):
    a, b = app.accounts("a b")
    post = a.publish()
    b.follow(a)
    b.add("likes", post)
    b.publish(reply_to=post, mentions=["a"])
    send(app, a, actor="b", data={"name": "Ben"})
    if worker_keeps_up:
        app.catch_up()
    mark_all(a)

    app.server.delete(f"/v1/accounts/{erased}")
    app.catch_up()
    assert stored() == (0, 0)
    assert not Inbox.objects.exclude(account__erased_at=None).exists()
    assert items(app.account(erased)) == []


@pytest.mark.parametrize("path", ["/v1/posts/ext:p", "/v1/accounts/b"])
def test_the_apps_data_goes_with_its_post(app, path):
    a, b = app.accounts("a b")
    post = b.publish("Private words", external_id="p")
    for _ in range(3):
        send(app, a, post_id=post, data={"text": "Private words"})
    other = send(app, a, post_id=a.publish())

    app.server.delete(path)
    app.catch_up()
    assert stored() == (1, 1)
    assert [item["id"] for item in items(a)] == [other]


def test_an_accounts_export_has_what_its_inbox_shows(app):
    a, b, c = app.accounts("a b c")
    post = a.publish()
    for fan in (b, c):
        fan.add("likes", post)
    send(app, a, data={"km": 1})
    app.catch_up()
    a.add("mutes", c)

    export = json.loads(a.call("GET", "/v1/me/export").getvalue())
    assert export["notifications"] == items(a)
    assert summary(a) == [("like", 1, "b"), ("badge", 1, "")]


def test_imports_make_no_items(app, tmp_path):
    a, b = app.accounts("a b")
    now = timezone.now().isoformat()
    posts = [
        {"id": "p", "author": "a"},
        {"id": "q", "author": "b", "reply_to": "p", "mentions": ["a"]},
    ]
    for kind, rows in {
        "follows": [{"follower": "b", "followee": "a"}],
        "posts": [post | {"content": "Hi", "created_at": now} for post in posts],
        "likes": [{"account": "b", "post": "p"}],
    }.items():
        file = tmp_path / f"{kind}.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)))
        call_command("import", kind, str(file), stdout=io.StringIO())
    app.catch_up()

    assert b.item("ext:p")["counts"] == {"likes": 1, "replies": 1, "reposts": 0, "quotes": 0}
    assert items(a) == []
