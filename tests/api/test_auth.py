import time

import jwt
import pytest
from django.conf import settings

from tests.app import Caller


def signed(secret=None, algorithm="HS256", **changes):
    now = int(time.time())
    claims = {"sub": "asha", "iat": now - 5, "exp": now + 60, **changes}
    claims = {name: value for name, value in claims.items() if value is not None}
    key = None if algorithm == "none" else secret or settings.FEEDSITE_TOKEN_SECRET
    return Caller(jwt.encode(claims, key, algorithm))


@pytest.fixture
def asha(app):
    return app.account("asha")


def test_a_token_signed_by_the_apps_backend_acts_as_its_account(asha):
    post = signed().publish()

    assert asha.get(f"/v1/posts/{post}")["author"]["id"] == "asha"


@pytest.mark.parametrize("path", ["/v1/me/feed", "/v1/accounts/asha"])
@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"exp": 1}, "token_expired"),
        ({"exp": None}, "token_invalid"),
        ({"exp": "soon"}, "token_invalid"),
        ({"exp": float("nan")}, "token_invalid"),
        ({"exp": 10**400}, "token_invalid"),
        ({"iat": None}, "token_invalid"),
        ({"iat": 2**40}, "token_invalid"),
        ({"iat": [1]}, "token_invalid"),
        ({"sub": 7}, "token_invalid"),
        ({"sub": "a\0"}, "token_invalid"),
        ({"sub": "nobody"}, "account_unknown"),
        ({"scope": 3}, "token_invalid"),
        ({"algorithm": "none"}, "token_invalid"),
        ({"secret": "another secret of thirty-two bytes"}, "token_invalid"),
    ],
)
def test_bad_tokens_are_refused_with_the_cause(asha, path, changes, code):
    assert signed(**changes).refusal("GET", path) == (401, code)


def test_calls_need_a_credential(app):
    assert Caller().refusal("GET", "/v1/me/feed") == (401, "credential_missing")
    assert Caller("é.é.é").refusal("GET", "/v1/me/feed") == (401, "token_invalid")


def test_a_token_already_in_memory_still_expires(asha, monkeypatch):
    caller, later = signed(), time.time() + 61
    caller.page()
    monkeypatch.setattr(time, "time", lambda: later)

    assert caller.refusal("GET", "/v1/me/feed") == (401, "token_expired")


def test_revoking_ends_earlier_tokens_at_once_but_not_later_ones(app, asha):
    earlier = [signed(), Caller(app.token("asha"))]
    for caller in earlier:
        caller.page()

    app.server.delete("/v1/accounts/asha/tokens")

    for caller in earlier:
        assert caller.refusal("GET", "/v1/me/feed") == (401, "token_revoked")
        assert caller.refusal("POST", "/v1/me/feed", {"content": "x"}) == (401, "token_revoked")
    assert Caller(app.token("asha")).feed() == []


@pytest.mark.parametrize("scope", ["read", "engage", "publish"])
def test_a_scope_allows_its_own_calls_and_no_others(app, asha, scope):
    app.account("ben")
    caller = Caller(app.token("asha", scope=scope))
    statuses = {
        "read": caller.call("GET", "/v1/me/feed").status_code,
        "engage": caller.call("PUT", "/v1/me/following/ben").status_code,
        "publish": caller.call("POST", "/v1/me/feed", {"content": "x"}).status_code,
    }

    assert statuses.pop(scope) < 300
    assert set(statuses.values()) == {403}


def test_a_user_token_cannot_make_the_server_keys_calls(app, asha):
    user, refused = signed(), (403, "server_key_required")
    app.account("ben")

    assert user.refusal("PUT", "/v1/accounts/asha", {"name": "x"}) == refused
    assert user.refusal("POST", "/v1/accounts/ben/tokens") == refused
    assert user.refusal("DELETE", "/v1/accounts/ben/tokens") == refused
    assert user.refusal("GET", "/v1/me/feed", headers={"Feedsite-Account": "ben"}) == refused
    assert user.refusal("POST", "/v1/me/feed", {"content": "x", "external_id": "1"}) == refused


def test_the_server_key_alone_has_no_feed(app):
    assert app.server.refusal("GET", "/v1/me/feed") == (400, "account_required")
