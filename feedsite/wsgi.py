"""The WSGI application."""

import os
from collections.abc import Iterable
from typing import cast
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")

_django = get_wsgi_application()
_urls = get_resolver()

from core import totals  # noqa: E402 - these need the apps loaded
from ranking import deadline  # noqa: E402

deadline.start()
totals.keep_saving()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # Django crashes on some parameters before it can answer 400, and no call here takes any.
    if "CONTENT_TYPE" in environ:
        environ["CONTENT_TYPE"] = environ["CONTENT_TYPE"].partition(";")[0]
    handler = _api if environ["PATH_INFO"].startswith("/v1/") else _django
    return handler(environ, start_response)


def _api(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Serve the API without middleware or request signals, which it has no use for."""
    response = cast(HttpResponse, _call_view(WSGIRequest(environ)))
    if response.status_code >= 500:
        close_old_connections()
    start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
    return response if response.streaming else [response.content]


@convert_exception_to_response
def _call_view(request: HttpRequest) -> HttpResponse:
    match = _urls.resolve(request.path_info)
    response: HttpResponse = match.func(request, **match.kwargs)
    return response
