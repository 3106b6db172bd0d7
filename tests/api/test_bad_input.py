"""Bad input gets a 4xx that names the cause."""

import pytest
from django.test import Client

from core.http.clients import MAX_BODY_BYTES


@pytest.fixture
def asha(app):
    return app.account("asha")


@pytest.mark.parametrize(
    ("body", "status", "code", "field"),
    [
        (b'{"content": ', 400, "json_malformed", None),
        (b'{"content": "\xff"}', 400, "json_malformed", None),
        (b'{"content": "\\ud800"}', 422, "invalid_text", None),
        (b'{"content": "x", "data": {"a": "\\udc00 y"}}', 422, "invalid_text", None),
        (b'{"content": "x", "data": {"a": NaN}}', 400, "json_malformed", None),
        (b'{"content": "x", "data": {"a": 1e999}}', 422, "invalid_field", None),
        (b"[" * 100_000, 400, "json_too_deep", None),
        (b'{"data": ' + b"[" * 40 + b"]" * 40 + b"}", 400, "json_too_deep", None),
        (b'{"data": {"a": %s, "a": 1}}' % (b"[" * 40 + b"]" * 40), 400, "json_too_deep", None),
        (b" " * (MAX_BODY_BYTES + 1), 413, "body_too_large", None),
        (b"[]", 422, "invalid_field", None),
        ({}, 422, "empty_post", "content"),
        ({"content": " \n"}, 422, "empty_post", "content"),
        (
            {"content": "\u200b\u200d \ufeff\u2060\u3164\u2800\U000e0020"},
            422,
            "empty_post",
            "content",
        ),
        ({"content": 5}, 422, "invalid_field", "content"),
        ({"content": "a\0b"}, 422, "invalid_text", "content"),
        ({"content": "x" * 10_001}, 422, "too_long", "content"),
        ({"content": "x", "data": {"\0": 1}}, 422, "invalid_text", "data"),
        ({"content": "x", "data": {"a": "x" * 20_000}}, 422, "too_long", "data"),
        ({"content": "x", "data": [1]}, 422, "invalid_field", "data"),
        ({"content": "x", "audience": "friends"}, 422, "invalid_field", "audience"),
        ({"content": "x", "audiance": "followers"}, 422, "invalid_field", "audiance"),
        ({"content": "x", "except": ["nobody"]}, 422, "account_unknown", "except"),
        ({"content": "x", "except": ["a"] * 1_001}, 422, "too_many", "except"),
        ({"content": "x", "reply_to": str(2**63)}, 400, "invalid_post_id", "reply_to"),
        ({"content": "x", "reply_to": ""}, 400, "invalid_post_id", "reply_to"),
        ({"content": "x", "reply_to": "5"}, 404, "post_not_found", None),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_posts(asha, body, status, code, field):
    problem = asha.call("POST", "/v1/me/feed", body).json()

    assert (problem["status"], problem["code"], problem.get("field")) == (status, code, field)
    assert asha.feed() == []


@pytest.mark.parametrize(
    ("method", "path", "query", "expected"),
    [
        ("GET", "/v1/me/feed", {"limit": "0"}, (400, "invalid_parameter")),
        ("GET", "/v1/me/feed", {"limit": "101"}, (400, "invalid_parameter")),
        ("GET", "/v1/me/feed", {"limit": "²"}, (400, "invalid_parameter")),
        ("GET", "/v1/me/feed", {"limit": "9" * 5_000}, (400, "invalid_parameter")),
        ("GET", "/v1/me/feed", {"order": "best"}, (400, "invalid_parameter")),
        ("GET", "/v1/me/feed", {"cursor": "forgé\0"}, (400, "cursor_invalid")),
        ("GET", "/v1/me/feed", {"cursor": "AAAA"}, (400, "cursor_invalid")),
        ("GET", "/v1/me/feed", {"since": "A" * 64}, (400, "since_invalid")),
        ("GET", "/v1/me/feed", {"since": "A" * 40_000}, (400, "query_too_long")),
        ("GET", "/v1/me/feed/new", {}, (400, "missing_parameter")),
        ("GET", f"/v1/posts/{2**63}", {}, (400, "invalid_post_id")),
        ("GET", "/v1/posts/-1", {}, (400, "invalid_post_id")),
        ("GET", "/v1/posts/ext:%00", {}, (422, "invalid_text")),
        ("GET", f"/v1/posts/{2**63 - 1}", {}, (404, "post_not_found")),
        ("GET", "/v1/posts", {"ids": ",".join(map(str, range(101)))}, (422, "too_many")),
        ("GET", "/v1/accounts/a%00", {}, (404, "account_not_found")),
        ("PUT", "/v1/accounts/a%00", {}, (422, "invalid_account_id")),
        ("PUT", "/v1/accounts/" + "a" * 129, {}, (422, "invalid_account_id")),
        ("PUT", "/v1/accounts/a%2Fb", {}, (422, "invalid_account_id")),
        ("GET", "/v1/accounts/a%2Fb", {}, (404, "account_not_found")),
        ("GET", "/v1/accounts/a%2Fb/posts", {}, (404, "account_not_found")),
        ("PUT", "/v1/me/following/a%2Fb", {}, (404, "account_not_found")),
        ("DELETE", "/v1/me/blocks/a%2F", {}, (404, "account_not_found")),
        ("PATCH", "/v1/me/feed", {}, (405, "method_not_allowed")),
        ("DISPATCH", "/v1/me/feed", {}, (405, "method_not_allowed")),
        ("GET", "/v2", {}, (404, "no_such_call")),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_paths_and_queries(asha, method, path, query, expected):
    assert asha.refusal(method, path, **query) == expected


def test_cursors_work_only_for_the_caller_and_the_list_that_got_them(app, asha):
    ben = app.account("ben")
    asha.publish_many(2)
    page = asha.page(limit=1)
    timeline = asha.get("/v1/accounts/asha/posts", limit=1)["next"]
    refused = (400, "cursor_invalid")

    assert ben.refusal("GET", "/v1/me/feed", cursor=page["next"]) == refused
    assert ben.refusal("GET", "/v1/me/feed", since=page["since"]) == (400, "since_invalid")
    assert asha.refusal("GET", "/v1/me/feed", cursor=page["since"]) == refused
    assert asha.refusal("GET", "/v1/me/feed", cursor=timeline) == refused
    assert asha.refusal("GET", "/v1/accounts/ben/posts", cursor=timeline) == refused


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "//example.com/a", "http://[", "http://a\n"]
)
def test_an_avatar_must_be_a_web_address(app, url):
    assert app.server.refusal("PUT", "/v1/accounts/a", {"avatar_url": url}) == (422, "invalid_url")
    assert app.server.refusal("GET", "/v1/accounts/a") == (404, "account_not_found")


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("PUT", "/v1/me/reposts/{}"),
        ("PUT", "/v1/me/likes/{}"),
        ("DELETE", "/v1/posts/{}"),
        ("DELETE", "/v1/accounts/asha"),
        ("GET", "/v1/posts/{}"),
    ],
)
def test_a_body_that_a_call_would_ignore_is_refused(asha, method, path):
    post = asha.publish()
    before = asha.page()["items"]

    assert asha.refusal(method, path.format(post), {"content": "x"}) == (422, "invalid_field")
    assert asha.page()["items"] == before
    asha.ok(method, path.format(post), {})


def test_a_form_body_is_refused_as_not_json(asha):
    response = Client().post("/v1/me/feed", {"content": "x"}, headers=asha.headers)

    assert response.status_code == 415


@pytest.mark.parametrize("name", ["Feedsite-Account", "Idempotency-Key"])
@pytest.mark.parametrize("value", ["", "é", "caf%E9"])
def test_a_header_that_cannot_be_read_is_not_ignored(asha, name, value):
    refusal = asha.refusal("POST", "/v1/me/feed", {"content": "x"}, headers={name: value})

    assert refusal == (400, "invalid_header")


def test_brackets_in_text_are_not_nesting(asha):
    content = '\\"' + "[{" * 100

    assert asha.get(f"/v1/posts/{asha.publish(content)}")["content"] == content
