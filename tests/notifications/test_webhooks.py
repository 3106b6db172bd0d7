"""The calls for webhooks, and what the sender does, with a real receiver."""

import asyncio
import threading
import time
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models.functions import Now
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from accounts.models import Account
from core import events
from core.models import Job
from feedsite.server.ports import free_port
from notifications.models import Webhook
from notifications.webhooks import actions, batches, signing
from notifications.webhooks.sender import Sender
from posts.models import PostEvent
from tests.app import at_once
from tests.moderation.staff import Staff, queue, report
from tests.notifications.receiver import receiving

HOOK = "/v1/webhooks/backend"


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def asha(app):
    return app.account("asha")


@pytest.fixture
def secret(app, receiver):
    return app.server.put(HOOK, {"url": f"{receiver.url}/in?key=hush"})["secret"]


def send():
    asyncio.run(Sender().run_once())


def retry(app):
    app.server.ok("POST", f"{HOOK}/retry")
    send()


def record(count, type_=PostEvent.POST_CREATED):
    with transaction.atomic():
        for number in range(count):
            events.record(type_, post=number + 1)


def posts_in(receiver):
    return [event["post_id"] for event in receiver.events]


def test_later_events_arrive_signed_and_as_the_log_has_them(app, asha, receiver):
    post = asha.publish()
    secret = app.server.put(HOOK, {"url": receiver.url})["secret"]
    app.account("ben").add("likes", post)
    asha.publish()

    send()
    send()

    [request] = receiver.requests
    later = app.server.get("/v1/events")["items"][1:]
    assert Verifier(secret).verify(request.body, request.headers) == {"items": later}
    assert [event["recipients"] for event in later] == [["asha"], []]
    assert request.headers["Content-Type"] == "application/json"
    status = app.server.get(HOOK)
    assert (status["state"], status["lag_seconds"], status["failures"]) == ("active", 0, 0)
    assert status["last_success_at"]


def do_everything(app):
    asha, ben = app.accounts("asha ben")
    shy, moderator = app.account("shy", private=True), Staff("mo", is_superuser=True)
    post = asha.publish(mentions=["ben"])
    asha.edit(post, content="Edited")
    ben.delete(f"/v1/posts/{ben.publish(reply_to=post)}")
    ben.delete(f"/v1/posts/{ben.publish(quote_of=post)}")
    for kind, target in {"likes": post, "reposts": post, "following": asha, "blocks": asha}.items():
        ben.add(kind, target)
        ben.remove(kind, target)
    for answer in (lambda: ben.unfollow(shy), lambda: shy.remove("follow-requests", ben)):
        ben.follow(shy)
        answer()
    ben.follow(shy)
    shy.add("follow-requests", ben)
    shy.remove("followers", ben)
    app.group("club", posting="anyone", admins=[asha])
    club = Account.objects.get(handle="club").id
    moderator.act(f"remove_from_group:{club}", post=ben.publish(to=["club"]), reason="Spam")
    app.server.delete("/v1/accounts/club/admins/asha")
    report(ben, post)
    moderator.act("dismiss", case=queue(app)[0]["id"], reason="Fine")
    report(asha, gone := ben.publish())
    ben.delete(f"/v1/posts/{gone}")
    app.take_down(gone)
    for verb in ("take_down", "restore_post", "delete_post"):
        moderator.act(verb, post=post, reason="Spam")
    for method in ("PUT", "DELETE"):
        app.server.ok(method, "/v1/accounts/ben/suspension")
        app.server.ok(method, "/v1/accounts/ben/blocks/asha")
    app.server.delete("/v1/accounts/shy")
    Job.objects.update(not_before=Now())
    app.catch_up()


def test_every_type_that_a_hook_can_choose_is_sent(app, receiver):
    for type_ in events.all_types():
        hook = {"url": f"{receiver.url}/{type_}", "types": [type_]}
        app.server.put(f"/v1/webhooks/{type_}", hook)
    do_everything(app)
    send()
    sent = {(one.path, event["type"]) for one in receiver.requests for event in one.items}
    assert sent == {(f"/{type_}", type_) for type_ in events.all_types()}


def test_a_new_hook_skips_a_long_log_that_nobody_has_read(app, asha, receiver):
    record(1_100)
    app.server.put(HOOK, {"url": receiver.url})
    post = asha.publish()
    send()
    assert posts_in(receiver) == [post]


@pytest.mark.parametrize("types", [None, ["post.created"]])
def test_batches_are_in_order_and_of_at_most_100(app, receiver, types):
    app.server.put(HOOK, {"url": receiver.url, "types": types})
    record(600 if types else 0, PostEvent.POST_DELETED)
    record(250)
    send()
    assert [len(request.items) for request in receiver.requests] == [100, 100, 50]
    assert posts_in(receiver) == [str(number + 1) for number in range(250)]


def test_repeating_a_put_keeps_the_secret_and_the_cursor(app, asha, receiver):
    first = app.server.call("PUT", HOOK, {"url": f"{receiver.url}/old"})
    post = asha.publish()
    second = app.server.call("PUT", HOOK, {"url": f"{receiver.url}/new"})
    send()
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json()["secret"] == second.json()["secret"]
    assert (receiver.requests[0].path, posts_in(receiver)) == ("/new", [post])


def test_hooks_are_listed_without_secrets_and_can_be_removed(app, asha, receiver, secret):
    app.server.put("/v1/webhooks/other", {"url": receiver.url, "types": ["like.created"]})
    listed = [page["items"] for page in app.server.pages("/v1/webhooks", limit=1)]
    assert listed == [[app.server.get(HOOK)], [app.server.get("/v1/webhooks/other")]]
    assert secret not in str(listed)

    asha.publish()
    app.server.delete(HOOK)
    app.server.delete(HOOK)
    send()
    assert receiver.requests == []
    assert app.server.refusal("GET", HOOK) == (404, "webhook_not_found")
    assert app.server.refusal("POST", f"{HOOK}/retry") == (404, "webhook_not_found")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"url": "ftp://127.0.0.1/hush"}, "invalid_url"),
        ({"url": "http://127.0.0.1:99999/hush"}, "invalid_url"),
        ({"url": " http://127.0.0.1/hush"}, "invalid_url"),
        ({"types": ["like"]}, "invalid_field"),
        ({"types": []}, "invalid_field"),
        ({"secret": "whsec_hush"}, "invalid_field"),
    ],
)
def test_bad_settings_are_refused_without_quoting_them(app, receiver, change, code):
    problem = app.server.call("PUT", HOOK, {"url": receiver.url, **change}).json()
    assert (problem["status"], problem["code"], [problem["field"]]) == (422, code, [*change])
    assert "hush" not in problem["detail"]
    assert not Webhook.objects.exists()


def test_the_number_of_hooks_is_limited(app, receiver, monkeypatch):
    monkeypatch.setattr(actions, "MAX_WEBHOOKS", 2)
    body = {"url": receiver.url}
    calls = [lambda n=n: app.server.call("PUT", f"/v1/webhooks/{n}", body) for n in range(4)]
    assert sorted(answer.status_code for answer in at_once(calls)) == [201, 201, 422, 422]
    app.server.put(f"/v1/webhooks/{Webhook.objects.first().name}", body)


def test_the_old_secret_also_signs_for_a_day_after_a_rotation(app, asha, receiver, secret):
    new = signing.new_secret()
    for _ in range(2):
        assert app.server.put(HOOK, {"url": receiver.url, "secret": new})["secret"] == new
    asha.publish()
    send()
    Webhook.objects.update(old_secret_until=Now() - timedelta(seconds=1))
    asha.publish()
    send()

    during, after = receiver.requests
    for key, request in [(secret, during), (new, during), (new, after)]:
        Verifier(key).verify(request.body, request.headers)
    with pytest.raises(WebhookVerificationError):
        Verifier(secret).verify(after.body, after.headers)


def test_a_retry_has_the_same_id_and_events_but_current_recipients(app, asha, receiver, secret):
    ben = app.account("ben")
    ben.follow(asha)
    receiver.answer_with(500)
    send()
    asha.add("mutes", ben)
    post = asha.publish()
    receiver.answer_with(200)
    retry(app)

    failed, repeated, following = receiver.requests
    assert failed.items[0]["recipients"] == ["asha"]
    assert repeated.items == [{**failed.items[0], "recipients": []}]
    assert [event["post_id"] for event in following.items] == [post]
    assert failed.headers["webhook-id"] == repeated.headers["webhook-id"]
    assert failed.headers["webhook-id"] != following.headers["webhook-id"]
    assert app.server.get(HOOK)["state"] == "active"


def test_a_failed_batch_stays_within_100_when_the_hook_takes_more_types(app, receiver):
    app.server.put(HOOK, {"url": receiver.url, "types": ["post.deleted"]})
    record(150)
    record(1, PostEvent.POST_DELETED)
    receiver.answer_with(500)
    send()
    receiver.answer_with(200)
    app.server.put(HOOK, {"url": receiver.url})
    retry(app)
    send()
    assert [len(request.items) for request in receiver.requests] == [1, 100, 51]


def test_pauses_grow_up_to_five_minutes(app, asha, receiver, secret):
    receiver.answer_with(503)
    asha.publish()
    pauses = []
    for _ in range(11):
        retry(app)
        hook = Webhook.objects.get()
        pauses.append((hook.not_before - hook.last_error_at).total_seconds())
    send()

    assert pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    assert len(receiver.requests) == 11
    status = app.server.get(HOOK)
    assert (status["state"], status["failures"]) == ("failing", 11)
    assert status["last_error"] == "The receiver answered 503."
    assert status["lag_seconds"] > 0
    assert status["next_attempt_at"]


def test_a_redirect_is_a_failure(app, asha, receiver, secret):
    receiver.answer_with(307, Location=f"{receiver.url}/elsewhere")
    asha.publish()
    send()
    assert len(receiver.requests) == 1
    assert "Redirects are not followed" in app.server.get(HOOK)["last_error"]


def test_errors_and_logs_name_the_cause_but_not_the_url(app, asha, receiver, caplog):
    receiver.answer = lambda handler: handler.wfile.write(handler.path.encode() + b"\r\n\r\n")
    urls = {
        "refused": f"http://user:hush@127.0.0.1:{free_port()}/hush",
        "not HTTP": f"{receiver.url}/hush",
        "TLS": f"{receiver.url}/hush".replace("http", "https"),
    }
    for number, url in enumerate(urls.values()):
        app.server.put(f"/v1/webhooks/{number}", {"url": url})
    asha.publish()
    send()

    errors = [hook["last_error"] for hook in app.server.get("/v1/webhooks")["items"]]
    for cause, error in zip(urls, errors, strict=True):
        assert cause in error
        assert error in caplog.text
    assert "hush" not in caplog.text
    assert "127.0.0.1" not in caplog.text


@pytest.mark.parametrize(
    ("start", "piece", "state"),
    [
        (b"HTTP/1.1 200 OK\r\nSlow: ", b"a", "failing"),
        (b"HTTP/1.1 200 OK\r\n\r\n", b"a", "active"),
        (b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 2**20, "active"),
        (b"HTTP/1.1 200 OK\r\nLong: ", b"a" * 2**20, "failing"),
    ],
    ids=["slow headers", "slow body", "huge body", "huge headers"],
)
def test_an_endless_answer_is_cut_off(
    app, asha, receiver, secret, monkeypatch, start, piece, state
):
    monkeypatch.setattr(batches, "TIMEOUT_SECONDS", 1)
    was_cut_off = threading.Event()

    def answer(handler):
        handler.close_connection = True
        handler.wfile.write(start)
        try:
            for _ in range(200):
                handler.wfile.write(piece)
                time.sleep(0.05)
        except ConnectionError:
            was_cut_off.set()

    receiver.answer = answer
    asha.publish()
    send()
    assert was_cut_off.wait(5)
    assert app.server.get(HOOK)["state"] == state


def test_a_rolled_back_change_is_never_sent_and_a_sent_one_can_be_fetched(
    app, asha, receiver, secret
):
    with suppress(ZeroDivisionError), transaction.atomic():
        asha.publish()
        at_once([send])
        raise ZeroDivisionError
    seen = []

    def fetch(handler):
        seen.extend(asha.sees(event["post_id"]) for event in handler.received.items)
        connection.close()
        handler.reply(204)

    receiver.answer = fetch
    post = asha.publish()
    send()
    assert (posts_in(receiver), seen) == ([post], [True])


def test_an_event_that_commits_late_is_sent(app, asha, receiver):
    with transaction.atomic():
        record(1)
        at_once([lambda: app.server.put(HOOK, {"url": receiver.url})])
        [post] = at_once([asha.publish])
        at_once([send])
    send()
    assert posts_in(receiver) == [post, "1"]


def test_no_transaction_is_open_during_a_request(app, asha, receiver, secret):
    open_transactions = []

    def look(handler):
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in%'")
            open_transactions.append(cursor.fetchone()[0])
        connection.close()
        handler.reply(204)

    receiver.answer = look
    asha.publish()
    send()
    assert open_transactions == [0]


def test_several_senders_send_each_event_once_and_in_order(app, receiver, secret):
    record(450)
    at_once([send] * 3)
    send()
    assert posts_in(receiver) == [str(number + 1) for number in range(450)]


def test_a_lease_that_ran_out_is_taken_over_and_its_holder_changes_nothing(
    app, asha, receiver, secret
):
    first = asha.publish()
    stale = batches.take(Webhook.objects.get().id)
    second = asha.publish()
    send()
    assert receiver.requests == []

    Webhook.objects.update(leased_until=Now())
    send()
    batches.record_success(stale)
    batches.record_failure(stale, "Too late.")
    send()
    assert posts_in(receiver) == [first, second]
    assert app.server.get(HOOK)["last_error"] is None


def test_a_hook_that_falls_behind_the_log_stops_until_it_is_resumed(
    app, asha, receiver, secret, monkeypatch
):
    def prune_everything():
        with monkeypatch.context() as patch:
            patch.setattr(events, "LIFETIME", timedelta(seconds=-1))
            events.prune()

    asha.publish()
    send()
    prune_everything()
    assert app.server.get(HOOK)["state"] == "active"

    asha.publish()
    prune_everything()
    kept = asha.publish()
    assert app.server.put(HOOK, {"url": receiver.url})["state"] == "expired"
    send()
    assert len(receiver.requests) == 1

    retry(app)
    assert posts_in(receiver)[1:] == [kept]
    assert app.server.get(HOOK)["state"] == "active"
