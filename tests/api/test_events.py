from datetime import timedelta
from threading import Event, Thread
from unittest import mock

import pytest
from django.db import connections, transaction

from accounts.models import Account
from core import events, models
from posts.engagement import LIKES
from tests.app import Caller, at_once
from tests.ranking.histories import import_rows

EVENTS = "/v1/events"


class Reader:
    def __init__(self, app):
        self.server, self.cursor = app.server, None

    def read(self, limit=3):
        found = []
        while True:
            page = self.server.get(EVENTS, cursor=self.cursor, limit=limit)
            found, self.cursor = found + page["items"], page["next"]
            if not page["items"]:
                return found

    def summaries(self):
        return [(e["type"], e["actor_id"], e["account_id"], *e["recipients"]) for e in self.read()]


@pytest.fixture
def log(app):
    return Reader(app)


def prune_after(days):
    with mock.patch.object(events, "LIFETIME", events.LIFETIME - timedelta(days=days, seconds=1)):
        events.prune()


def test_posts_and_engagement_are_logged_once_with_no_content(app, log):
    a, b, c = app.accounts("a b c")
    post = a.publish("A secret")
    reply = b.publish(reply_to=post)
    answer = c.publish(reply_to=reply)
    for _ in range(2):
        repost = b.repost(post)
        c.add("likes", repost)
        c.add("saves", post)

    found = log.read()
    assert [(e["type"], e["post_id"], e["parent_id"], e["recipients"]) for e in found] == [
        ("post.created", post, None, []),
        ("reply.created", reply, post, ["a"]),
        ("reply.created", answer, post, ["a", "b"]),
        ("repost.created", repost, post, ["a"]),
        ("like.created", post, None, ["a"]),
    ]
    assert [e["time"] for e in found] == sorted(e["time"] for e in found)
    assert "secret" not in str(found)

    for _ in range(2):
        c.remove("likes", post)
        b.remove("reposts", post)
        a.delete(f"/v1/posts/{reply}")
        a.delete(f"/v1/posts/{post}")
    assert log.summaries() == [
        ("like.deleted", "c", "a"),
        ("repost.deleted", "b", "b"),
        ("reply.deleted", "a", "b"),
        ("post.deleted", "a", "a"),
    ]


def test_every_change_to_the_graph_is_logged(app, log):
    a, b, c = app.accounts("a b c")
    app.account("a", private=True)
    for _ in range(2):
        b.follow(a)
    b.unfollow(a)
    b.follow(a)
    a.remove("follow-requests", b)
    b.follow(a)
    a.add("follow-requests", b)
    a.remove("follow-requests", b)
    c.follow(a)
    app.account("a", private=False)
    a.follow(b)
    assert log.summaries() == [
        ("request.created", "b", "a"),
        ("request.deleted", "b", "a"),
        ("request.created", "b", "a"),
        ("request.rejected", "a", "b"),
        ("request.created", "b", "a"),
        ("request.accepted", "a", "b", "b"),
        ("request.created", "c", "a"),
        ("request.accepted", "a", "c", "c"),
        ("follow.created", "a", "b", "b"),
    ]

    for change in (a.add, a.add, a.remove, a.remove):
        change("blocks", b)
    assert log.summaries() == [
        ("follow.deleted", "a", "b"),
        ("follower.removed", "a", "b"),
        ("block.created", "a", "b"),
        ("block.deleted", "a", "b"),
    ]


def test_reports_moderation_and_finished_erasures_are_logged(app, log):
    a, b = app.accounts("a b")
    post = a.publish()
    b.ok("POST", "/v1/reports", {"post_id": post, "reason": "Spam"})
    app.take_down(post)
    app.suspend("a")
    app.server.delete("/v1/accounts/a")
    assert log.summaries()[1:] == [
        ("report.created", "b", "a"),
        ("moderation.take_down", None, "a"),
        ("moderation.suspend", None, "a"),
    ]
    app.account("a")
    app.catch_up()
    assert log.summaries() == [("account.erased", None, "a")]


@pytest.mark.parametrize(
    "separate",
    [
        lambda app, a, b: a.add("mutes", b),
        lambda app, a, b: a.add("blocks", b),
        lambda app, a, b: b.add("blocks", a),
        lambda app, a, b: app.suspend("b"),
        lambda app, a, b: app.server.delete("/v1/accounts/a"),
    ],
)
def test_no_recipient_is_named_who_would_not_see_the_actor(app, log, separate):
    a, b = app.accounts("a b")
    post = a.publish()
    b.follow(a)
    b.add("likes", post)
    b.publish(reply_to=post)
    assert [e["recipients"] for e in Reader(app).read()] == [[], ["a"], ["a"], ["a"]]
    separate(app, a, b)
    assert not any(e["recipients"] for e in log.read())


def test_no_recipient_is_named_who_may_not_see_the_reply_or_made_it(app, log):
    a, b = app.accounts("a b")
    post = a.publish()
    a.publish(reply_to=post)
    b.publish(reply_to=post, **{"except": ["a"]})
    of_b = b.publish(reply_to=post, audience="followers")
    app.account("c").follow(b)
    app.account("c").publish(reply_to=of_b, audience="followers")
    assert [e["recipients"] for e in log.read()] == [[], [], [], ["a"], ["b"], ["b"]]


@pytest.mark.parametrize("kind", ["like", "follow", "request", "acceptance"])
def test_what_was_undone_has_no_recipients_even_if_it_is_done_again(app, kind):
    a, b = app.account("a", private=kind in ("request", "acceptance")), app.account("b")
    path = f"/v1/me/likes/{a.publish()}" if kind == "like" else "/v1/me/following/a"

    def do():
        b.put(path)
        if kind == "acceptance":
            a.add("follow-requests", b)

    def notified():
        return [event["id"] for event in Reader(app).read() if event["recipients"]]

    do()
    [first] = notified()
    b.delete(path)
    assert notified() == []
    do()
    [second] = notified()
    assert second != first


@pytest.mark.parametrize("polls_at_once", [False, True])
def test_a_cursor_from_before_a_restore_gets_every_later_event(app, log, polls_at_once):
    a = app.account("a")
    a.publish()
    log.read()
    backup = list(models.Event.objects.all()), list(models.EventLog.objects.all())
    a.publish_many(3)
    log.read()
    for model, rows in zip((models.Event, models.EventLog), backup, strict=True):
        model.objects.all().delete()
        model.objects.bulk_create(rows)

    if polls_at_once:
        assert log.read() == []
    later = a.publish_many(5)
    Reader(app).read()
    assert [event["post_id"] for event in log.read()] == later[::-1]


def test_an_erased_account_is_named_until_its_events_are_pruned(app, log):
    a, b = app.accounts("a b")
    post = a.publish()
    b.add("likes", post)
    app.server.delete("/v1/accounts/a")
    app.catch_up()
    assert log.summaries() == [
        ("post.created", "a", "a"),
        ("like.created", "b", "a"),
        ("account.erased", None, "a"),
    ]

    prune_after(days=7)
    b.remove("likes", post)
    assert log.summaries() == [("like.deleted", "b", None)]


def test_a_reader_misses_nothing_that_commits_late(app, log):
    a, b = app.accounts("a b")
    post = a.publish()
    recorded, may_commit = Event(), Event()

    def like_slowly():
        with transaction.atomic():
            LIKES.add(Account.objects.get(handle="b"), int(post))
            recorded.set()
            may_commit.wait(10)
        connections.close_all()

    slow = Thread(target=like_slowly)
    slow.start()
    assert recorded.wait(10)
    a.follow(b)
    assert [event[0] for event in log.summaries()] == ["post.created", "follow.created"]
    may_commit.set()
    slow.join()
    assert log.summaries() == [("like.created", "b", "a", "a")]


def test_readers_during_writes_all_get_the_same_whole_log(app):
    authors, readers = app.accounts("a b c"), [Reader(app), Reader(app)]
    polls = [lambda r=r: [e for _ in range(10) for e in r.read()] for r in readers]
    *posts, first, second = at_once([lambda a=a: a.publish_many(15) for a in authors] + polls)

    assert first + readers[0].read() == second + readers[1].read() == (whole := Reader(app).read())
    assert sorted(e["post_id"] for e in whole) == sorted(p for some in posts for p in some)


@pytest.mark.parametrize("read_by_another", [False, True])
def test_a_cursor_is_refused_once_events_after_it_are_gone(app, log, read_by_another):
    a = app.account("a")
    a.publish()
    log.read()
    a.publish()
    if read_by_another:
        Reader(app).read()
    prune_after(days=7)
    kept = a.publish()

    assert app.server.refusal("GET", EVENTS, cursor=log.cursor) == (410, "cursor_expired")
    assert [e["post_id"] for e in Reader(app).read()] == [kept]


def test_events_are_kept_for_a_week(app, log):
    app.account("a").publish()
    prune_after(days=6.99)
    assert len(log.read()) == 1


def test_a_cursor_stays_valid_after_a_week_with_no_events(app, log):
    a = app.account("a")
    a.publish()
    log.read()
    prune_after(days=7)
    a.publish()
    assert log.summaries() == [("post.created", "a", "a")]


def test_imports_and_refused_writes_make_no_events(app, log):
    a, _ = app.accounts("a b")
    import_rows("follows", {"follower": "a", "followee": "b"})
    import_rows("posts", {"id": "1", "author": "a", "content": "Hi", "created_at": 1_700_000_000})
    import_rows("likes", {"account": "b", "post": "1"})
    import_rows("blocks", {"account": "a", "target": "b"})
    assert a.refusal("PUT", "/v1/me/following/b") == (409, "blocking")
    assert log.read() == []


def test_only_the_server_key_reads_them_and_only_with_its_own_cursors(app):
    app.account("a")
    assert Caller(app.token("a")).refusal("GET", EVENTS) == (403, "server_key_required")
    for cursor in ("x", "-1", "9" * 19, "9" * 30):
        assert app.server.refusal("GET", EVENTS, cursor=cursor) == (400, "cursor_invalid")


def edit(author, post, **changes):
    author.ok("PATCH", f"/v1/posts/{post}", changes)


def notified(app, type_):
    return [event["recipients"] for event in Reader(app).read() if event["type"] == type_]


def test_mentions_quotes_and_edits_are_logged(app, log):
    a, b, _ = app.accounts("a b c")
    post = b.publish(quote_of=a.publish(), mentions=["a", "b"])
    for _ in range(2):
        edit(b, post, mentions=["a", "b", "c"])
    edit(app.server, post, content="Corrected")

    assert log.summaries()[1:] == [
        ("post.created", "b", "b"),
        ("quote.created", "b", "a", "a"),
        ("mention.created", "b", "a", "a"),
        ("mention.created", "b", "b"),
        ("post.updated", "b", "b"),
        ("mention.created", "b", "c", "c"),
        ("post.updated", None, "b"),
    ]
    assert {event["post_id"] for event in Reader(app).read()[1:]} == {post}
    b.delete(f"/v1/posts/{post}")
    assert not any(event["recipients"] for event in Reader(app).read())


def test_a_removed_mention_has_no_recipient_and_a_repeated_one_has_one(app):
    a, _, _ = app.accounts("a b c")
    post = a.publish(mentions=["b", "c"])
    a.publish(mentions=["b"])

    edit(a, post, mentions=["c"])
    assert notified(app, "mention.created") == [[], ["c"], ["b"]]
    edit(a, post, mentions=["b", "c"])
    assert notified(app, "mention.created") == [[], ["c"], ["b"], ["b"]]


@pytest.mark.parametrize("fields", [{"audience": "followers"}, {"except": ["b"]}, {"to": ["club"]}])
def test_a_mention_or_quote_notifies_only_those_who_may_see_it(app, fields):
    a, b, c = app.accounts("a b c")
    club = app.account("club", kind="group")
    a.follow(club)
    c.follow(a, club)
    app.account("club", private=True)

    for quoted in (b, c):
        a.publish(quote_of=quoted.publish(), mentions=[quoted.id], **fields)

    assert notified(app, "mention.created") == notified(app, "quote.created") == [[], ["c"]]


def test_changes_to_a_group_are_logged_with_the_group_as_actor(app, log):
    a, b = app.accounts("a b")
    club = app.account("club", kind="group", posting="anyone")
    post = b.publish(to=["club"])
    for _ in range(2):
        app.server.put("/v1/accounts/club/admins/a")
        a.put("/v1/accounts/club/admins/b")
        a.delete(f"/v1/accounts/club/posts/{post}")
    for _ in range(2):
        a.delete("/v1/accounts/club/admins/b")
    club.add("blocks", a)

    assert log.summaries()[1:] == [
        ("admin.added", "club", "a"),
        ("admin.added", "club", "b"),
        ("post.removed", "club", "b"),
        ("admin.removed", "club", "b"),
        ("admin.removed", "club", "a"),
        ("block.created", "club", "a"),
    ]


def test_a_backdated_post_makes_no_events(app, log):
    a, b = app.accounts("a b")
    quoted = a.publish()
    log.read()

    b.publish(quote_of=quoted, mentions=["a"], created_at="2020-01-01T00:00:00Z")

    assert log.read() == []
