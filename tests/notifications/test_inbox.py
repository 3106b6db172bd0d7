"""What arrives in an inbox, in which order, and what is read."""

from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.utils import timezone

from core import ids
from core.jobs.outbox import run_next_slice
from core.models import Event, Job
from notifications.inbox import filling, queries
from tests.app import costs, ids_of
from tests.notifications.inbox import PATH, items, mark_all, read_states, send, summary, unread


def like(app, post, *fans):
    for fan in fans:
        fan.add("likes", post)
    app.catch_up()


def test_an_empty_inbox_can_be_read_and_marked(app):
    a = app.account("a")
    mark_all(a)
    assert items(a) == []


def test_likes_of_a_post_and_of_a_reply_to_it_are_two_items(app):
    a, *fans = app.accounts("a b c d e")
    post = a.publish()
    reply = a.publish(reply_to=post)
    like(app, post, *fans)
    like(app, reply, fans[0])

    assert summary(a) == [("like", 1, "b"), ("like", 4, "e d c")]
    assert [item["post"] for item in items(a)] == [a.item(reply), a.item(post)]


def test_an_item_has_the_time_of_the_act_not_of_its_arrival(app):
    a, b = app.accounts("a b")
    b.follow(a)
    before_the_worker = ids.time_of(ids.generate())
    app.catch_up()

    [item] = items(a)
    assert timedelta(0) <= before_the_worker - datetime.fromisoformat(item["time"]) < timedelta(1)
    assert (item["post"], item["group"], item["data"], item["read"]) == (None, None, {}, False)


def test_reposts_are_one_item_with_the_original(app):
    a, b, c = app.accounts("a b c")
    post = a.publish()
    c.repost(b.repost(post))
    app.catch_up()

    assert summary(a) == [("repost", 2, "c b")]
    assert items(a)[0]["post"]["id"] == post
    assert items(b) == []


@pytest.mark.parametrize("type_", ["quote", "reply", "mention"])
def test_each_new_post_is_an_item_with_that_post(app, type_):
    a, b = app.accounts("a b")
    post = a.publish()
    fields = {"quote": {"quote_of": post}, "reply": {"reply_to": post}}.get(type_)
    made = [b.publish(**fields or {"mentions": ["a"]}) for _ in range(2)]
    app.catch_up()

    assert summary(a) == [(type_, 1, "b")] * 2
    assert [item["post"]["id"] for item in items(a)] == made[::-1]


def test_a_reply_notifies_whom_it_answers_and_the_threads_author(app):
    a, b, c = app.accounts("a b c")
    c.publish(reply_to=b.publish(reply_to=a.publish()))
    app.catch_up()

    assert summary(a) == [("reply", 1, "c"), ("reply", 1, "b")]
    assert summary(b) == [("reply", 1, "c")]


def test_the_follows_of_one_day_are_one_item(app):
    a, b, c, d = app.accounts("a b c d")
    b.follow(a)
    event = Event.objects.filter(type="follow.created")
    event.update(id=event.get().id - ids.span(timedelta(days=1)))
    c.follow(a)
    d.follow(a)
    app.catch_up()

    assert summary(a) == [("follow", 2, "d c"), ("follow", 1, "b")]


def test_a_request_goes_when_it_is_accepted_and_the_asker_is_told(app):
    a, b = app.account("a", private=True), app.account("b")
    b.follow(a)
    app.catch_up()
    assert summary(a) == [("request", 1, "b")]

    a.add("follow-requests", b)
    assert items(a) == []
    app.catch_up()
    assert summary(b) == [("request_accepted", 1, "a")]

    b.unfollow(a)
    assert items(b) == []


def test_a_request_that_is_withdrawn_and_made_again_is_one_item(app):
    a, b = app.account("a", private=True), app.account("b")
    for _ in range(2):
        b.unfollow(a)
        assert items(a) == []
        b.follow(a)
        app.catch_up()
        assert summary(a) == [("request", 1, "b")]


def test_ones_own_acts_make_no_item(app):
    a = app.account("a")
    post = a.publish(mentions=["a"])
    a.publish(reply_to=post)
    a.publish(quote_of=post)
    a.repost(post)
    like(app, post, a)

    assert items(a) == []


@pytest.mark.parametrize("kind", ["likes", "reposts", "following"])
@pytest.mark.parametrize("worker_keeps_up", [True, False])
def test_undoing_and_doing_again_notifies_once(app, kind, worker_keeps_up):
    a, b = app.accounts("a b")
    target = a if kind == "following" else a.publish()
    for act in (b.add, b.remove, b.add):
        act(kind, target)
        if worker_keeps_up:
            app.catch_up()
    app.catch_up()
    assert [item["count"] for item in items(a)] == [1]
    mark_all(a)

    b.remove(kind, target)
    b.add(kind, target)
    app.catch_up()
    assert read_states(a) == [True]


def test_edits_add_a_mention_once_and_take_it_away(app):
    a, b = app.accounts("a b")
    post = b.publish()
    b.edit(post, mentions=["a"])
    b.edit(post, content="Changed")
    app.catch_up()
    assert summary(a) == [("mention", 1, "b")]
    mark_all(a)

    b.edit(post, mentions=[])
    assert items(a) == []
    b.edit(post, mentions=["a"])
    app.catch_up()
    assert read_states(a) == [True]


def test_a_backdated_post_makes_no_item(app):
    a, b = app.accounts("a b")
    post, then = a.publish(), (timezone.now() - timedelta(hours=1)).isoformat()
    b.publish(created_at=then, mentions=["a"], quote_of=post)
    app.catch_up()

    assert items(a) == []


def test_a_groups_requests_go_to_its_admins_while_they_are_admins(app):
    a, b, member, asker = app.accounts("a b member asker")
    group = app.group("g", private=True, members=[member], admins=[a, b])
    asker.follow(group)
    app.catch_up()
    assert summary(a) == summary(b) == [("request", 1, "asker")]
    assert items(a)[0]["group"]["id"] == "g"
    assert items(member, types="request") == items(group) == []

    app.server.delete("/v1/accounts/g/admins/a")
    assert items(a) == []
    app.user(b, acting_as=group).add("follow-requests", asker)
    assert items(b) == []


@pytest.mark.parametrize("call", ["PUT /v1/accounts/g/suspension", "DELETE /v1/accounts/g"])
def test_admins_lose_the_requests_of_a_suspended_or_erased_group(app, call):
    admin, asker = app.accounts("admin asker")
    asker.follow(app.group("g", private=True, admins=[admin]))
    app.catch_up()

    app.server.ok(*call.split())
    assert items(admin) == []


def test_a_group_with_no_admin_gets_its_own_requests(app):
    group = app.group("g", private=True)
    app.account("asker").follow(group)
    app.catch_up()

    assert summary(group) == [("request", 1, "asker")]


def test_events_are_handled_in_batches(app, monkeypatch):
    monkeypatch.setattr(filling, "BATCH_SIZE", 2)
    a, *fans = app.accounts("a b c d e f")
    like(app, a.publish(), *fans)

    assert summary(a) == [("like", 5, "f e d")]


def test_an_item_moves_to_the_top_unread_when_somebody_joins_and_back_when_they_leave(app):
    a, b, c = app.accounts("a b c")
    post = a.publish()
    like(app, post, b)
    send(app, a)
    mark_all(a)
    before = items(a)

    like(app, post, c)
    assert [(one["id"], one["read"]) for one in items(a)] == [
        (before[1]["id"], False),
        (before[0]["id"], True),
    ]
    c.remove("likes", post)
    assert items(a) == before


@pytest.mark.parametrize("limit", [1, 2, 5])
def test_pages_keep_their_order_when_many_items_move_down(app, limit):
    a, _, c = app.accounts("a b c")
    for key in "123456":
        send(app, a, actor="b", aggregate_key=key)
        send(app, a)
    before = items(a)
    for key in "425136":
        send(app, a, actor="c", aggregate_key=key)
    a.add("mutes", c)

    assert items(a, limit=limit) == before


def test_an_item_that_moves_up_during_paging_is_not_repeated(app):
    a = app.account("a")
    sent = [send(app, a, aggregate_key=key) for key in "1234"]
    first = a.get(PATH, limit=2)
    send(app, a, aggregate_key="3")
    second = a.get(PATH, cursor=first["next"])

    assert ids_of(first) + ids_of(second) == sent[::-1]
    mark_all(a, second["through"])
    assert read_states(a) == [False, True, True, True]


def test_types_filters_every_page(app):
    a = app.account("a")
    for type_ in ("x", "y", "z") * 2:
        send(app, a, type=type_)

    assert [item["type"] for item in items(a, types="x,z", limit=1)] == ["z", "x", "z", "x"]


def test_through_marks_nothing_that_arrived_later(app):
    a, b, c = app.accounts("a b c")
    post = a.publish()
    send(app, a)
    like(app, post, b)
    c.add("likes", post)
    through = a.get(PATH)["through"]
    app.catch_up()

    mark_all(a, through)
    assert read_states(a) == [False, True]


def test_an_old_through_or_item_turns_nothing_unread(app):
    a = app.account("a")
    oldest, through = send(app, a), a.get(PATH)["through"]
    send(app, a)
    mark_all(a)
    send(app, a)

    mark_all(a, through)
    a.put(f"{PATH}/{oldest}/read")
    assert read_states(a) == [False, True, True]


def test_one_item_is_read_on_every_device_until_it_grows(app):
    a = app.account("a")
    phone, laptop = app.user(a), app.user(a)
    sent = [send(app, a, aggregate_key=key) for key in "123"]

    phone.put(f"{PATH}/{sent[1]}/read")
    assert read_states(laptop) == [False, True, False]
    send(app, a, aggregate_key="2")
    assert read_states(laptop) == [False] * 3


def test_ids_and_tokens_that_the_inbox_never_gave_are_refused(app):
    a, b = app.accounts("a b")
    others = [send(app, b), send(app, b)]
    page = b.get(PATH, limit=1)

    for id_ in (others[0], "1", "x", "9" * 19, "9" * 40):
        assert a.refusal("PUT", f"{PATH}/{id_}/read") == (404, "notification_not_found")
    for through in (page["through"], page["next"], "x"):
        assert a.refusal("PUT", f"{PATH}/read", {"through": through}) == (400, "through_invalid")
    assert a.refusal("GET", PATH, cursor=page["next"]) == (400, "cursor_invalid")
    assert unread(b) == 2


def test_a_revoked_token_reads_nothing(app):
    user = app.user(app.account("a"))
    assert items(user) == []
    app.server.delete("/v1/accounts/a/tokens")

    for path in (PATH, f"{PATH}/unread"):
        assert user.refusal("GET", path) == (401, "token_revoked")


def test_the_unread_count_stops_at_its_limit(app):
    a = app.account("a")
    for _ in range(queries.MAX_UNREAD + 1):
        send(app, a)

    assert (unread(a), len(items(a, limit=100))) == (100, 101)


@pytest.mark.parametrize("size", [1, 6])
@pytest.mark.parametrize("path", [PATH, f"{PATH}/unread"])
def test_a_warm_read_is_one_statement(app, size, path):
    a, *fans = app.accounts(" ".join(f"a{number}" for number in range(size + 1)))
    for fan in fans:
        post = a.publish()
        fan.follow(a)
        fan.publish(quote_of=post)
        like(app, post, *fans)
    user = app.user(a)
    assert len(items(user)) == 2 * size + 1

    with costs() as spent:
        user.get(path)
    assert spent()[0] == 1


def test_a_like_leaves_the_inbox_to_the_worker(app):
    a, b = app.accounts("a b")
    first, second = a.publish_many(2)
    b.add("likes", first)

    with costs() as spent, mock.patch("core.redis.news.send_on_commit") as wake:
        b.add("likes", second)
    assert spent() == (2, 0)
    wake.assert_not_called()


def test_a_small_authors_post_is_delivered_before_an_earlier_backlog_of_events(app):
    a, b = app.accounts("a b")
    b.add("likes", a.publish())
    app.catch_up()
    b.follow(a)
    filling.schedule()
    a.publish()

    run_next_slice()

    assert [job.kind for job in Job.objects.all()] == [filling.FILL_INBOXES]
