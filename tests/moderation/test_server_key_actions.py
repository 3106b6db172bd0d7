"""What the server key can do, and the audit log."""

import re
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from accounts.models import Account
from tests.app import Caller
from tests.moderation.staff import log, queue, report


def test_a_takedown_applies_on_the_next_read_and_closes_the_case(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    report(reader, post)
    assert reader.feed() == [post]

    for _ in range(2):
        app.server.put(f"/v1/posts/{post}/takedown", {"reason": "Spam"})
    assert reader.feed() == reader.feed(order="ranked") == author.feed() == queue(app) == []

    for _ in range(2):
        app.server.ok("DELETE", f"/v1/posts/{post}/takedown", reason="Appeal")
    assert reader.feed() == [post]
    assert log(app, "moderator", "action", "account_id", "post_id", "reason") == [
        (None, "take_down", "author", post, "Spam"),
        (None, "restore_post", "author", post, "Appeal"),
    ]


def test_closing_the_case_of_a_post_that_is_gone_is_logged(app, pair):
    reader, author = pair
    post = author.publish()
    report(reader, post)
    author.delete(f"/v1/posts/{post}")

    app.take_down(post)

    assert (queue(app), log(app, "action")) == ([], [("close_case",)])


def test_a_suspension_ends_by_itself(app, pair):
    reader, author = pair
    post = author.publish()
    app.catch_up()
    until = timezone.now() + timedelta(days=1)

    app.server.put("/v1/accounts/author/suspension", {"until": until.isoformat()})
    assert reader.feed() == []
    assert Account.objects.filter(suspended_until=until).update(suspended_until=timezone.now())

    assert reader.feed() == [post]
    assert author.publish()
    past = {"until": "2020-01-01T00:00:00Z"}
    assert app.server.refusal("PUT", "/v1/accounts/author/suspension", past)[0] == 422


def test_a_suspended_account_can_make_no_write(app, pair):
    reader, author = pair
    own = reader.publish()
    author.publish()
    callers = [reader, Caller(app.token("reader"))]
    app.suspend("reader")
    # Only the server key makes these calls, and the account that it acts as does not matter.
    server_only = re.compile(r"/v1/(accounts/|reports/|struck-tags/|webhooks/|posts/.*/takedown)")
    writes = [
        (method.upper(), path.format(id=own if "/posts/" in path else "author", post=own))
        for path, methods in Caller().get("/openapi.json")["paths"].items()
        for method in methods
        if method != "get" and path.startswith("/v1/") and not server_only.match(path)
    ]

    assert len(writes) >= 21
    for caller in callers:
        for method, path in writes:
            assert caller.refusal(method, path, {}) == (403, "suspended"), (method, path)
    app.suspend("reader", False)
    assert reader.publish()


def test_a_moderators_block_ends_follows_until_it_is_removed(app, pair):
    reader, author = pair
    post = author.publish()
    path = "/v1/accounts/author/blocks/reader"

    app.server.put(path, {"reason": "Harassment"})
    assert not reader.sees(post)
    app.server.delete(path)

    assert reader.sees(post)
    assert reader.feed() == []
    assert log(app, "action", "target_id") == [("block", "reader"), ("unblock", "reader")]


def test_a_delete_by_the_server_key_is_logged(app, pair):
    _, author = pair
    theirs, ours = author.publish(), author.publish()

    author.delete(f"/v1/posts/{theirs}")
    app.server.ok("DELETE", f"/v1/posts/{ours}", reason="Illegal")

    assert not author.sees(ours)
    assert log(app, "action", "post_id", "reason") == [("delete_post", ours, "Illegal")]


def test_a_user_token_can_make_none_of_these_calls(app, pair):
    user, post = Caller(app.token("reader")), pair[1].publish()
    paths = [f"posts/{post}/takedown", "accounts/author/suspension", "accounts/author/blocks/a"]
    calls = [(method, path) for method in ("PUT", "DELETE") for path in paths]

    for method, path in [*calls, ("GET", "reports"), ("DELETE", "reports/1"), ("GET", "audit-log")]:
        assert user.refusal(method, f"/v1/{path}") == (403, "server_key_required")


@pytest.mark.parametrize("change", ["UPDATE {} SET reason = ''", "DELETE FROM {}", "TRUNCATE {}"])
def test_the_audit_log_cannot_be_changed(app, pair, change):
    app.server.put("/v1/accounts/author/suspension", {"reason": "Spam"})

    with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
        cursor.execute(change.format("moderation_auditentry"))

    assert log(app, "reason") == [("Spam",)]


def test_the_audit_log_outlives_an_erased_account_without_naming_it(app, pair, moderator):
    reader, author = pair
    post = author.publish("Secret words")
    report(reader, post)
    app.take_down(post)

    app.server.delete("/v1/accounts/author")

    assert log(app, "account_id", "post_id") == [(None, post)]
    for path in ("auditentry", "moderatedpost", f"moderatedpost/{post}"):
        assert not re.search("Secret|@author</|=@?author", moderator.screen(path).text)
