import pytest

from feedsite import cors, environment

APP = "https://app.example"


def allowed_origin(path, origin):
    headers, _ = cors.headers_for(
        {"PATH_INFO": path, "REQUEST_METHOD": "GET", "HTTP_ORIGIN": origin}
    )
    return dict(headers).get("Access-Control-Allow-Origin")


def test_it_is_off_by_default():
    assert allowed_origin("/v1/me/feed", APP) is None


@pytest.mark.parametrize(
    ("listed", "path", "origin", "allowed"),
    [
        (f"http://localhost:3000, {APP}", "/v1/me/feed", APP, APP),
        ("https://App.Example:443/", "/uploads/token", APP, APP),
        ("capacitor://localhost", "/media/a", "capacitor://localhost", "capacitor://localhost"),
        ("*", "/v1/me/feed", APP, "*"),
        (APP, "/v1/me/feed", f"{APP}.other.example", None),
        (APP, "/v1/me/feed", "http://app.example", None),
        (APP, "/v1/me/feed", "null", None),
        ("*", "/admin/", APP, None),
        ("*", "/demo/members", APP, None),
    ],
)
def test_listed_origins_reach_the_api_and_nothing_else(
    settings, monkeypatch, listed, path, origin, allowed
):
    monkeypatch.setenv("ORIGINS", listed)
    settings.FEEDSITE_CORS_ORIGINS = environment.origins("ORIGINS")

    assert allowed_origin(path, origin) == allowed
