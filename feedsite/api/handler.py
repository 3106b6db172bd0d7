"""The WSGI handler of `/v1`: no middleware or request signals, which the API has no use for."""

from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from typing import cast
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import get_path_info
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch, resolve

from core.errors import Unavailable
from feedsite.api.lean import LeanRequest, LeanResponse
from feedsite.api.responses import refuse
from feedsite.ops import lanes

_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


def handle(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    response = cast(HttpResponse, _call_view(LeanRequest(environ)))
    if response.status_code >= 500:
        close_old_connections()
    if not response.streaming:
        return send(response, start_response)
    try:
        body = lanes.sent_aside(response)
    except Unavailable as problem:
        return send(refuse(problem), start_response)
    start_response(_STATUS_LINES[response.status_code], list(response.items()))
    return body


def send(response: HttpResponse, start_response: StartResponse) -> list[bytes]:
    if isinstance(response, LeanResponse) and not response.is_set_up:
        headers, body = response.given
    else:
        headers, body = list(response.items()), response.content
    start_response(_STATUS_LINES[response.status_code], headers)
    return [body]


@convert_exception_to_response
def _call_view(request: HttpRequest) -> HttpResponse:
    match = _resolve(request.META["PATH_INFO"])
    response: HttpResponse = match.func(request, **match.kwargs)
    return response


@lru_cache(maxsize=256)
def _resolve(raw_path: str) -> ResolverMatch:
    return resolve(get_path_info({"PATH_INFO": raw_path}))
