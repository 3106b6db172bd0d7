"""The other tests of the API go through Django's handler. These hold the lean one to the same."""

import json

import pytest
from django.test import RequestFactory

from feedsite.api import handler


def served_lean(caller, method, path, body=None):
    data = "" if body is None else json.dumps(body)
    request = RequestFactory().generic(
        method, path, data, "application/json", headers=caller.headers
    )
    # Building the request has decoded the path, which a server hands over as Latin-1.
    environ = request.environ | {"PATH_INFO": request.path_info.encode().decode("latin-1")}
    started = []
    content = b"".join(handler.handle(environ, lambda *start: started.extend(start)))
    status, headers = started
    return status, dict(headers), content


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/v1/me/feed?order=latest", None, "200 OK"),
        ("GET", "/v1/posts/ext:zoë", None, "200 OK"),
        ("GET", "/v1/me/feed?limit=0", None, "400 Bad Request"),
        ("PUT", "/v1/me/mutes/asha", {"until": "2999-01-01T00:00:00Z"}, "204 No Content"),
        ("POST", "/v1/me/feed", {"content": ""}, "422 Unprocessable"),
        ("PATCH", "/v1/me/feed", None, "405 Method Not Allowed"),
        ("GET", "/v1/nothing", None, "404 Not Found"),
    ],
)
def test_it_answers_as_djangos_handler_does(app, method, path, body, status):
    reader, _ = app.accounts("ben asha")
    reader.publish("Grüße", external_id="zoë")
    reader.call(method, path, body)  # A first read builds the feed.

    expected = reader.call(method, path, body)
    line, headers, content = served_lean(reader, method, path, body)

    assert line.startswith(status)
    assert content == expected.content
    assert headers.items() <= dict(expected.items()).items()
    assert {"Content-Type", "Cache-Control", "Allow"} & set(expected.headers) <= set(headers)
