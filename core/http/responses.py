"""Answers: JSON bodies, and errors as RFC 9457 problem details or as pages of the admin."""

import logging
import sys
from collections.abc import Mapping
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from django.contrib import admin
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from msgspec import Struct
from rest_framework.renderers import BaseRenderer
from rest_framework.response import Response

from core.db import pool
from core.errors import InternalError, Malformed, NotFound, Problem, Unavailable
from core.logs import request_id
from core.validation import described

PROBLEM_TYPE = "application/problem+json"
PRIVATE_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

logger = logging.getLogger(__name__)


class JsonRenderer(BaseRenderer):
    media_type, format, charset = "application/json", "json", None

    def render(
        self,
        data: object,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


def rendered(
    data: object, *, status: int = 200, headers: dict[str, str] | None = None
) -> HttpResponse:
    """JSON for a view outside DRF, or for a feed page, which DRF's `Response` would slow."""
    return HttpResponse(msgspec.json.encode(data), JsonRenderer.media_type, status, headers=headers)


def no_content() -> Response:
    return Response(status=HTTPStatus.NO_CONTENT)


class ProblemDetails(Struct, omit_defaults=True):
    """A refusal, as in RFC 9457."""

    type: str
    title: str
    status: int
    code: Annotated[str, described("Stable, for programs.")]
    detail: Annotated[str, described("The cause, for people.")]
    field: Annotated[str | None, described("The field, parameter or header at fault.")] = None


def refuse(problem: Problem) -> HttpResponse:
    # The detail may quote the input, which may be long or not even encodable.
    detail = problem.detail[:1_000].encode(errors="backslashreplace").decode()
    title = HTTPStatus(problem.status).phrase
    body = ProblemDetails("about:blank", title, problem.status, problem.code, detail, problem.field)
    headers = PRIVATE_HEADERS | problem.headers
    response = HttpResponse(msgspec.json.encode(body), PROBLEM_TYPE, body.status, headers=headers)
    if isinstance(problem, Unavailable):
        response.reason_phrase = f"{title} ({problem.code})"  # Django's log line shows this.
    return response


def refuse_request(request: HttpRequest, problem: Problem) -> HttpResponse:
    """Answer with a page in the admin, and with problem details anywhere else."""
    response = refuse(problem)
    if request.path_info.startswith("/admin/"):
        page = {
            "site_header": admin.site.site_header,
            "site_title": admin.site.site_title,
            "title": HTTPStatus(problem.status).phrase.capitalize(),
            "detail": problem.detail,
            "is_failure": problem.status >= HTTPStatus.INTERNAL_SERVER_ERROR,
            "request_id": request_id.get(),
        }
        # The template does not get the request, because its user and session need the database.
        response.content = render_to_string("admin/error.html", page)
        response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response


def handle_exception(error: Exception, context: object) -> HttpResponse | None:
    """DRF's exception handler. A database's error goes on to the middleware, which may retry."""
    return refuse(error) if isinstance(error, Problem) else None


def database_problem(error: BaseException | None) -> Unavailable:
    if pool.is_past_deadline():
        logger.warning("PostgreSQL did not answer in time.")
        detail = "The database did not answer in time. If this call writes, it may have done so."
        return Unavailable("database_timeout", detail, retry_after=1)
    logger.warning("PostgreSQL is unavailable: %s", error)
    return Unavailable("database_unavailable", "The database is unavailable.", retry_after=1)


def bad_request(request: HttpRequest, exception: Any) -> HttpResponse:
    problem = Malformed("bad_request", f"The request cannot be read: {exception}")
    return refuse_request(request, problem)


def no_such_call(request: HttpRequest, exception: Any) -> HttpResponse:
    return refuse_request(request, NotFound("no_such_call", "Nothing is served at this path."))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OperationalError | InterfaceError) or pool.is_past_deadline():
        return refuse_request(request, database_problem(error))
    problem = InternalError("internal_error", "Something went wrong, and has been logged.")
    return refuse_request(request, problem)
