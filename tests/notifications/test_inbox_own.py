"""The app's own notifications."""

from functools import partial

import pytest

from notifications.inbox.queries import MAX_COUNTED_SINGLY
from tests.app import at_once
from tests.notifications.inbox import PATH, items, send, summary

SEND = "/v1/accounts/a/notifications"


def test_it_is_shown_at_once_with_its_fields(app):
    a, b = app.accounts("a b")
    post = b.publish(external_id="p")
    sent = send(app, a, actor="b", post_id="ext:p", data={"km": 100})

    [item] = items(a)
    assert summary(a) == [("badge", 1, "b")]
    assert (item["id"], item["post"], item["data"]) == (sent, a.item(post), {"km": 100})


def test_data_comes_back_as_it_was_sent(app):
    a, data = app.account("a"), b'{"b":1.0, "a": 12345678901234567890123}'
    app.server.ok("POST", SEND, b'{"type": "badge", "data": %s}' % data)

    assert data in a.call("GET", PATH).content


def test_only_those_with_one_type_key_and_post_are_joined(app):
    a = app.account("a")
    fields = {"type": "x", "aggregate_key": "k", "post_id": a.publish()}
    first = send(app, a, **fields)
    changes = [{"type": "y"}, {"aggregate_key": "l"}, {"post_id": None}]
    for change in (*changes, *[{"aggregate_key": None}] * 2):
        send(app, a, **fields | change)

    assert send(app, a, **fields) == first
    assert [item["count"] for item in items(a)] == [2, 1, 1, 1, 1, 1]


@pytest.mark.parametrize("size", [2, MAX_COUNTED_SINGLY + 2])
def test_a_muted_actors_calls_and_data_are_left_out(app, size):
    a, _, c = app.accounts("a b c")
    for actor in "b" * size + "cc":
        send(app, a, actor=actor, aggregate_key="k", data={"by": actor})
    assert summary(a) == [("badge", size + 2, "c b")]
    assert items(a)[0]["data"] == {"by": "c"}

    a.add("mutes", c)
    assert summary(a) == [("badge", size, "b")]
    assert items(a)[0]["data"] == {"by": "b"}


def test_it_is_hidden_from_who_cannot_see_its_post(app):
    a, b = app.accounts("a b")
    send(app, a, post_id=b.publish(audience="followers"))
    assert items(a) == []
    a.follow(b)
    assert summary(a) == [("badge", 1, "")]


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"type": "like"}, (422, "invalid_field")),
        ({"type": "a b"}, (422, "invalid_field")),
        ({"colour": "red"}, (422, "invalid_field")),
        ({"actor": "nobody"}, (422, "account_unknown")),
        ({"post_id": "1"}, (404, "post_not_found")),
        ({"data": {"text": "x" * 17_000}}, (422, "too_long")),
        ({"data": []}, (422, "invalid_field")),
        ({"aggregate_key": "\0"}, (422, "invalid_text")),
    ],
)
def test_bad_input_is_refused_and_adds_nothing(app, fields, refusal):
    a = app.account("a")
    assert app.server.refusal("POST", SEND, {"type": "badge"} | fields) == refusal
    assert items(a) == []


def test_an_unknown_recipient_is_refused(app):
    assert app.server.refusal("POST", SEND, {"type": "badge"}) == (404, "account_not_found")


def test_an_idempotency_key_is_for_one_body_and_one_recipient(app):
    a, b = app.accounts("a b")
    first = send(app, a, key="k", data={"x": 1, "y": 2})

    assert send(app, a, key="k", data={"y": 2, "x": 1}) == first
    assert send(app, b, key="k") != first
    reused = app.server.refusal("POST", SEND, {"type": "x"}, headers={"Idempotency-Key": "k"})
    assert reused == (422, "idempotency_key_reused")
    assert summary(a) == [("badge", 1, "")]


@pytest.mark.parametrize(("key", "count"), [("k", 1), (None, 6)])
def test_calls_at_the_same_moment_make_one_item(app, key, count):
    a = app.account("a")
    sent = at_once([partial(send, app, a, key=key, aggregate_key="same")] * 6)

    assert len(set(sent)) == 1
    assert summary(a) == [("badge", count, "")]
