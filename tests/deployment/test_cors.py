import runpy

import pytest
from django.core.handlers.wsgi import WSGIHandler

import feedsite.settings
from tests.app import serve

APP = "https://app.example"


def allowed_origin(path, origin):
    response = serve("GET", path, headers={"Origin": origin})
    return response.headers.get("Access-Control-Allow-Origin")


def test_it_is_off_by_default(app):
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
    app, settings, monkeypatch, listed, path, origin, allowed
):
    monkeypatch.setenv("FEEDSITE_CORS_ORIGINS", listed)
    for name, value in runpy.run_path(feedsite.settings.__file__).items():
        if name.startswith(("CORS_", "MIDDLEWARE")):
            setattr(settings, name, value)
    monkeypatch.setattr("tests.app.django_application", WSGIHandler())

    assert allowed_origin(path, origin) == allowed
