"""The middleware that every request passes. The API passes no other."""

import logging
import re
import time
from collections.abc import Callable
from functools import lru_cache, partial
from random import getrandbits

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.encoding import escape_uri_path
from psycopg.errors import LockNotAvailable
from rest_framework.response import Response

from core.db import pool, routing
from core.errors import Problem, Unavailable
from core.http import clients
from core.http.responses import database_problem, refuse_request
from core.http.views import OpenView
from core.logs import request_id

Handler = Callable[[HttpRequest], HttpResponseBase]

_VALID_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,128}")
_access_log = logging.getLogger("feedsite.access")


def identify(get_response: Handler) -> Handler:
    """Name each request in its answer and in the logs, and write the access log."""
    logs_access = settings.FEEDSITE_ACCESS_LOG

    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, name = time.perf_counter(), request.META.get("HTTP_X_REQUEST_ID")
        if not (name and _VALID_ID.fullmatch(name)):
            name = f"{getrandbits(96):024x}"
        request_id.set(name)  # It is never reset, because a streamed body is made after this.
        response = get_response(request)
        response.headers["X-Request-Id"] = name
        if logs_access:
            milliseconds = round((time.perf_counter() - began) * 1000, 1)
            fields = {"status": response.status_code, "ms": milliseconds}
            path = escape_uri_path(request.path_info[:200])
            _access_log.info("%s %s", request.method, path, extra={"fields": fields})
        return response

    return middleware


def admit(get_response: Handler) -> Handler:
    """Wait for the client without a database connection, and lend one only to the view.

    A view of the API is called from here, so it skips the middleware that the admin needs.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        match = _api_view_at(request.path_info)
        try:
            if clients.has_body(request) and not (match and match.func.cls.streams_body):  # type: ignore[attr-defined]
                request = clients.with_whole_body(request)
            if match:
                response = _call_api(request, match)
            else:
                with pool.Lease(pool.ADMIN_AND_EXPORTS):
                    response = get_response(request)
            if isinstance(response, StreamingHttpResponse):
                _limit_streaming(response)
        except Problem as problem:
            return refuse_request(request, problem)
        except (OperationalError, InterfaceError) as error:
            return refuse_request(request, database_problem(error))
        return response

    return middleware


@lru_cache(maxsize=256)
def _api_view_at(path: str) -> ResolverMatch | None:
    try:
        match = resolve(path)
    except Resolver404:
        return None
    return match if issubclass(getattr(match.func, "cls", object), OpenView) else None


def _call_api(request: HttpRequest, match: ResolverMatch) -> HttpResponseBase:
    view: type[OpenView] = match.func.cls  # type: ignore[attr-defined]
    call = partial(match.func, request, **match.kwargs)
    if not view.needs_lease:
        response: HttpResponseBase = call()
    elif request.method in ("GET", "HEAD") and not view.writes_on_get:
        with pool.Lease(pool.READS):
            response = routing.read(call)
    elif request.method == "DELETE":
        response = _write(partial(_delete, call), can_repeat=True)
    else:
        response = _write(call, can_repeat=not view.streams_body)
    return response.render() if isinstance(response, Response) else response


def _delete(call: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """A repeat may find no row to lock or change, so its commit does not wait for the standbys."""
    response = call()
    if response.status_code < 300:
        routing.wait_for_standbys()
    return response


def _write(call: Callable[[], HttpResponseBase], *, can_repeat: bool) -> HttpResponseBase:
    try:
        with pool.Lease(pool.WRITES):
            return routing.write(call)
    except OperationalError as error:
        if not (can_repeat and isinstance(error.__cause__, LockNotAvailable)):
            raise
    # Its transaction was rolled back, so it is safe to begin again.
    with pool.Lease(pool.BLOCKED_WRITES):
        return routing.write(call)


def _limit_streaming(response: StreamingHttpResponse) -> None:
    if isinstance(response, clients.EventStream):
        return
    try:
        clients.check_room_for_transfer()
    except Unavailable:
        response.close()
        raise
    response.streaming_content = clients.as_transfer(response.streaming_content)  # type: ignore[arg-type]
