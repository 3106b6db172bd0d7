import io
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import call_command
from django.db.models import F

from core.models import RateWindow
from posts import idempotency, queries
from posts.models import IdempotencyKey
from tests.app import Caller, at_once, costs, ids_of, redis_down


@pytest.fixture
def asha(app):
    app.account("asha")
    return Caller(app.token("asha"))


@pytest.fixture
def three_a_minute(app, settings):
    settings.FEEDSITE_RATE_LIMITS = True
    settings.FEEDSITE_POSTS_PER_MINUTE = 3


def send(caller, key=None, body=None):
    headers = {"Idempotency-Key": key} if key else {}
    return caller.call("POST", "/v1/me/feed", body or {"content": "Hello"}, headers=headers)


def test_concurrent_retries_make_one_post_with_one_id(asha):
    answers = at_once([partial(send, asha, "key")] * 8)

    assert {answer.status_code for answer in answers} == {202}
    assert list({answer.json()["post_id"] for answer in answers}) == asha.feed()


def test_a_key_is_tied_to_its_body_and_its_account(app, asha):
    first = send(asha, "key", b'{"content": "x", "data": {"a": 1, "b": 2}}').json()

    assert send(asha, "key", b'{"data":{"b":2,"a":1},"content":"x"}').json() == first
    assert send(asha, "key", {"content": "y"}).json()["code"] == "idempotency_key_reused"
    assert send(app.account("ben"), "key", {"content": "y"}).status_code == 202


def test_a_key_expires_after_a_day_and_is_pruned(asha):
    first = send(asha, "key").json()
    send(asha, "other")
    IdempotencyKey.objects.update(created_at=F("created_at") - timedelta(hours=25))

    assert send(asha, "key").json() != first
    idempotency.prune()
    assert list(IdempotencyKey.objects.values_list("key", flat=True)) == ["key"]


def test_the_rate_limit_is_atomic_and_needs_no_redis(app, asha, three_a_minute):
    with redis_down():
        answers = at_once([partial(send, asha)] * 8)

    assert sorted(answer.status_code for answer in answers) == [202] * 3 + [429] * 5
    assert all(0 < int(a["Retry-After"]) <= 60 for a in answers if a.status_code == 429)
    app.account("ben")
    assert send(Caller(app.token("ben"))).status_code == 202


def test_the_server_key_has_a_higher_limit_of_its_own(app, asha, three_a_minute, settings):
    settings.FEEDSITE_SERVER_WRITES_PER_MINUTE = 5
    backend = app.account("asha")

    assert [send(backend).status_code for _ in range(6)] == [202] * 5 + [429]
    assert [send(asha).status_code for _ in range(4)] == [202] * 3 + [429]
    assert send(app.account("ben")).status_code == 202


@pytest.mark.parametrize("of_an_account", [0, 3])
def test_the_server_keys_limit_is_never_the_lower(app, three_a_minute, settings, of_an_account):
    settings.FEEDSITE_POSTS_PER_MINUTE = of_an_account
    settings.FEEDSITE_SERVER_WRITES_PER_MINUTE = 1

    assert len(app.account("asha").publish_many(3)) == 3


def test_a_retry_is_not_limited_and_a_refusal_does_not_use_up_its_key(asha, three_a_minute):
    first, *_ = [send(asha, f"key{n}").json() for n in range(3)]

    assert send(asha, "key0").json() == first
    assert send(asha, "refused").status_code == 429
    RateWindow.objects.update(ends_at=F("ends_at") - timedelta(minutes=1))
    assert send(asha, "refused", {"content": "Another body"}).status_code == 202


def test_only_the_author_or_the_server_key_deletes_and_may_do_so_again(app, asha):
    second, first = asha.publish_many(2)

    assert app.account("ben").refusal("DELETE", f"/v1/posts/{first}") == (403, "not_author")
    for _ in range(2):
        asha.delete(f"/v1/posts/{first}")
        app.server.delete(f"/v1/posts/{second}")

    assert asha.refusal("GET", f"/v1/posts/{first}") == (404, "post_not_found")
    assert asha.get("/v1/accounts/asha")["counts"]["posts"] == 0


def test_a_repost_of_a_deleted_post_is_hidden_and_counts_until_it_is_undone(app, asha):
    ben, post = app.account("ben"), asha.publish()
    ben.repost(post)

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()

    assert ben.all_ids("/v1/accounts/ben/posts") == []
    assert ben.get("/v1/accounts/ben")["counts"]["posts"] == 1
    call_command("audit", stdout=io.StringIO())
    ben.remove("reposts", post)
    assert ben.get("/v1/accounts/ben")["counts"]["posts"] == 0


def test_deleting_a_reply_costs_no_more_statements_than_deleting_a_post(asha):
    post = asha.publish()

    for target in (asha.publish(reply_to=post), post):
        with costs() as spent:
            asha.delete(f"/v1/posts/{target}")
        assert spent()[0] == 7


def test_an_external_id_works_wherever_an_id_does_and_is_unique(app):
    asha = app.account("asha")
    other, post = asha.publish(), asha.publish(external_id="mine/1")

    assert asha.get("/v1/posts/ext:mine%2F1")["id"] == post
    assert ids_of(asha.get("/v1/posts", ids=f"ext:mine/1,ext:none,{other}")) == [post, other]
    again = {"content": "x", "external_id": "mine/1"}
    assert asha.refusal("POST", "/v1/me/feed", again) == (409, "external_id_taken")


def test_data_comes_back_byte_for_byte(asha):
    data = b'{"b": 1.10, "a": 12345678901234567890123, "a\\u00e9": null}'
    post = send(asha, body=b'{"content": "x", "data": %s}' % data).json()["post_id"]

    assert data in asha.call("GET", f"/v1/posts/{post}").content


def test_a_timeline_goes_on_past_a_very_long_run_of_hidden_posts(app, asha, monkeypatch):
    monkeypatch.setattr(queries, "MAX_SCANNED", 3)
    visible = asha.publish()
    for _ in range(7):
        asha.publish(audience="followers")
    ben = app.account("ben")

    assert ben.get("/v1/accounts/asha/posts")["items"] == []
    assert ben.all_ids("/v1/accounts/asha/posts") == [visible]
