"""What the client sends, and how it treats answers that a healthy site does not give."""

import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count, islice

import httpx
import pytest
from standardwebhooks import Webhook

import feedsite_client as fc
from feedsite_client import transport
from posts.items import EXAMPLE

PUBLISHED = {"post_id": "1"}
SECRET = "whsec_" + "a" * 32


def ok(body):
    return httpx.Response(200, json=body)


def problem(status, code, **headers):
    return httpx.Response(status, json={"code": code, "detail": "The cause."}, headers=headers)


def events(*messages):
    text = "".join(f"event: {e}\nid: {id}\ndata: {json.dumps(d)}\n\n" for e, id, d in messages)
    return httpx.Response(200, text=text, headers={"Content-Type": "text/event-stream"})


def posts(*ids):
    return {"items": [EXAMPLE | {"id": id} for id in ids]}


def client_of(handler, token="key", **options):
    http = httpx.Client(transport=httpx.MockTransport(handler), **options)
    return fc.Feedsite("http://site.test/feeds/", token, http=http)


def scripted(*answers, **options):
    """A client that gets these answers in turn, and the requests that it has sent."""
    sent, answers = [], iter(answers)

    def handler(request):
        sent.append(
            httpx.Request(
                request.method, request.url, headers=request.headers, content=request.content
            )
        )
        answer = next(answers)
        if isinstance(answer, Exception):
            raise answer
        return answer

    return client_of(handler, **options), sent


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(transport.time, "sleep", waits.append)
    return waits


def test_only_given_fields_are_sent_and_none_is_null():
    client, sent = scripted(ok(PUBLISHED))

    client.publish(content="Hi", except_=["dev"], tags=None)

    assert sent[0].url == "http://site.test/feeds/v1/me/feed"
    assert json.loads(sent[0].content) == {"content": "Hi", "except": ["dev"], "tags": None}


@pytest.mark.parametrize(
    "id", ["a/tokens", "ext:a/tokens", "..", ".", "", "a\n", "\ud83d", None, 7]
)
def test_an_id_that_could_name_another_path_is_not_sent(id):
    client, sent = scripted()

    for call in (client.erase_account, client.as_account):
        with pytest.raises(fc.InvalidError, match="invalid_id"):
            call(id)
    assert not sent


@pytest.mark.parametrize("id", ["1/takedown", "ext:a/takedown", "ext:a/likes", "ext:a/../b"])
def test_a_post_id_that_could_name_another_call_is_not_sent(id):
    with pytest.raises(fc.InvalidError, match="invalid_id"):
        scripted()[0].delete_post(id)


def test_a_comma_does_not_make_two_ids():
    with pytest.raises(fc.InvalidError, match="comma"):
        scripted()[0].get_posts(ids=["ext:a,1"])


@pytest.mark.parametrize("field", ["content", "idempotency_key"])
def test_half_of_an_emoji_is_invalid_text(field):
    with pytest.raises(fc.InvalidError, match="invalid_text"):
        scripted()[0].publish(**{field: "\ud83d"})


def test_no_token_is_signed_for_a_numeric_id():
    with pytest.raises(fc.InvalidError, match="7 is not a string"):
        fc.sign_token(SECRET, 7)


def test_a_loop_goes_on_through_empty_pages_and_fetches_no_more_than_it_needs():
    pages = [posts("1") | {"next": "a"}, posts() | {"next": "b"}, posts("2") | {"next": "c"}]
    client, sent = scripted(*map(ok, pages))

    page = client.list_liked(limit=1, include="author_data")

    assert [item.id for item in islice(page, 2)] == ["1", "2"]
    assert dict(sent[2].url.params) == {"limit": "1", "cursor": "b", "include": "author_data"}
    assert pickle.loads(pickle.dumps(page)) == page


def test_a_later_server_may_add_fields_and_values():
    client, _ = scripted(ok(EXAMPLE | {"audience": "circle", "mood": "good"}))

    assert client.get_post("1").audience == "circle"


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (400, fc.InvalidError),
        (401, fc.UnauthorizedError),
        (403, fc.ForbiddenError),
        (404, fc.NotFoundError),
        (409, fc.ConflictError),
        (422, fc.InvalidError),
        (500, fc.FeedsiteError),
    ],
)
def test_a_refusal_raises_its_own_class_at_once(status, kind):
    client, sent = scripted(problem(status, "refused", **{"X-Request-Id": "r"}))

    with pytest.raises(fc.FeedsiteError, match="refused: The cause") as caught:
        client.get_feed()

    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.status, error.request_id, len(sent)) == (kind, status, "r", 1)


@pytest.mark.parametrize("status", [200, 302, 404])
def test_a_page_of_html_raises(status):
    client, _ = scripted(httpx.Response(status, html="<p>Log in</p>"))

    with pytest.raises(fc.FeedsiteError, match="unexpected_response"):
        client.get_feed()


def test_retries_honour_retry_after_and_keep_the_key(waits):
    limited = problem(429, "rate_limited", **{"Retry-After": "2"})
    client, sent = scripted(limited, httpx.Response(502), ok(PUBLISHED), ok(PUBLISHED))

    client.publish(content="Hi")
    client.publish(content="Hi")

    first, second, third, other = (request.headers["Idempotency-Key"] for request in sent)
    assert first == second == third != other
    assert 2 < waits[0] < 3
    assert 0 < waits[1] < 1


def test_retries_end_with_an_error_that_has_the_key():
    client, sent = scripted(*[problem(503, "database_timeout")] * 4)

    with pytest.raises(fc.UnavailableError) as caught:
        client.publish(content="Hi")

    assert [r.headers["Idempotency-Key"] for r in sent] == [caught.value.idempotency_key] * 4


def test_a_long_retry_after_raises_at_once(waits):
    client, _ = scripted(problem(429, "rate_limited", **{"Retry-After": "60"}))

    with pytest.raises(fc.RateLimitedError) as caught:
        client.like("1")

    assert (caught.value.retry_after, waits) == (60, [])


@pytest.mark.parametrize(
    "failure", [httpx.ReadTimeout(""), problem(503, "database_timeout"), httpx.Response(504)]
)
def test_a_post_with_no_key_is_not_repeated_if_it_may_have_been_made(failure):
    client, sent = scripted(failure)

    with pytest.raises((fc.NetworkError, fc.UnavailableError)):
        client.mark_seen(post_ids=["1"])

    assert len(sent) == 1


@pytest.mark.parametrize(
    "failure", [httpx.ConnectError(""), problem(503, "overloaded"), problem(429, "rate_limited")]
)
def test_a_post_with_no_key_is_repeated_if_it_changed_nothing(failure):
    client, sent = scripted(failure, httpx.Response(204))

    client.mark_seen(post_ids=["1"])

    assert len(sent) == 2


@pytest.mark.parametrize(
    ("failure", "code"),
    [(httpx.ReadTimeout(""), "timeout"), (httpx.ReadError(""), "connection_failed")],
)
def test_a_timeout_has_its_own_code(failure, code):
    with pytest.raises(fc.NetworkError) as caught:
        scripted(failure)[0].mark_seen(post_ids=["1"])

    assert caught.value.code == code


def test_threads_share_one_refresh():
    tokens, all_have_sent = count(), threading.Barrier(8, timeout=30)

    def handler(request):
        if request.headers["Authorization"] == "Bearer 1":
            return ok({"count": 0})
        all_have_sent.wait()
        return problem(401, "token_expired")

    client = client_of(handler, lambda: str(next(tokens)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: client.count_unread(), range(8)))

    assert next(tokens) == 2


@pytest.mark.parametrize(("token", "requests"), [("fixed", 1), (lambda: "fresh", 2)])
def test_a_token_is_refreshed_at_most_once_in_a_call(token, requests):
    client, sent = scripted(*[problem(401, "token_revoked")] * 2, token=token)

    with pytest.raises(fc.UnauthorizedError):
        client.get_feed()

    assert len(sent) == requests


def test_a_bucket_gets_no_credential():
    target = {"method": "PUT", "url": "http://bucket.test/a%2Fb?s=1%3D", "headers": {"A": "b"}}
    created = {"media_id": "m", "upload": target, "expires_at": "2030-01-01T00:00:00Z"}
    answers = ok(created), httpx.Response(503, text="<Error/>"), httpx.Response(200)
    client, sent = scripted(*answers, headers={"Gateway-Key": "secret"}, auth=("user", "secret"))

    assert client.as_account("ben").upload(b"abc", content_type="image/png") == "m"

    assert sent[0].headers["Authorization"] == "Bearer key"
    assert dict(sent[2].headers) == {"host": "bucket.test", "a": "b", "content-length": "3"}
    assert (str(sent[2].url), sent[2].content) == (target["url"], b"abc")


def test_an_upload_of_an_unknown_type_asks_for_it():
    with pytest.raises(fc.InvalidError, match="Pass `content_type`"):
        scripted()[0].upload(b"abc")


def test_a_stream_resumes_through_failures_and_drops_repeats():
    client, sent = scripted(
        events(("posts", "a", posts("2", "1", "0")), ("later_kind", "b", {})),
        *[problem(503, "too_many_streams"), httpx.ConnectError("")] * 2,
        events(("posts", "c", posts("2")), ("posts", "d", posts("3", "2"))),
        problem(401, "account_unknown"),
    )

    with client.stream(known=["0"]) as stream:
        assert [[item.id for item in e.items] for e in islice(stream, 2)] == [["2", "1"], ["3"]]
        with pytest.raises(fc.UnauthorizedError):
            next(stream)

    assert [request.headers.get("Last-Event-ID") for request in sent] == [None, *"bbbbb", "d"]


def test_a_stream_has_its_place_before_the_first_event_too():
    client, _ = scripted(events(("posts", "b", posts("1"))))

    with client.stream(since="a") as stream:
        assert stream.since == "a"
        next(stream)
        assert stream.since == "b"


def test_close_ends_a_stream_that_waits_to_reconnect():
    client, _ = scripted(events(), problem(503, "overloaded", **{"Retry-After": "3600"}))
    stream = client.stream()

    threading.Timer(0.1, stream.close).start()

    assert list(stream) == []


@pytest.mark.parametrize(
    "change",
    [{"secret": "whsec_" + "b" * 32}, {"body": '{"items": [] }'}, {"age": 600}, {"age": -600}],
)
def test_a_webhook_that_is_forged_changed_or_old_is_refused(change):
    def verify(secret=SECRET, body='{"items": []}', age=0):
        time = datetime.now(UTC) - timedelta(seconds=age)
        headers = {
            "Webhook-Id": "1",
            "Webhook-Timestamp": str(int(time.timestamp())),
            "Webhook-Signature": Webhook(secret).sign("1", time, body),
        }
        return fc.verify_webhook(SECRET, headers, b'{"items": []}')

    assert verify() == []
    with pytest.raises(fc.WebhookError):
        verify(**change)
