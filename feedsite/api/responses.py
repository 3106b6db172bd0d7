"""Answers: JSON bodies, and RFC 9457 problem details."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from msgspec import Struct

from core.errors import Invalid, Malformed, NotFound, Problem
from core.validation import described
from feedsite.api.lean import LeanResponse

PROBLEM_TYPE = "application/problem+json"

_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_SLASH_IN_ID = re.compile(r"/v1/(accounts|me/(follow(ing|ers|-requests)|blocks|mutes))/.*/.*")
_encode = msgspec.json.Encoder().encode


class ProblemDetails(Struct, omit_defaults=True):
    """A refusal, as in RFC 9457."""

    type: str
    title: str
    status: int
    code: Annotated[str, described("Stable, for programs.")]
    detail: Annotated[str, described("The cause, for people.")]
    field: Annotated[str | None, described("The field, parameter or header at fault.")] = None


class InternalError(Problem):
    status = 500


def respond(body: object, *, status: int = 200, kind: str = "application/json") -> HttpResponse:
    content = _encode(body)
    headers = [("Content-Type", kind), ("Content-Length", str(len(content))), *_PRIVATE.items()]
    return LeanResponse(content, status=status, headers=headers)


def stream(json: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(json, content_type="application/json", headers=_PRIVATE)


def no_content() -> HttpResponse:
    response = HttpResponse(status=204)
    del response.headers["Content-Type"]
    return response


def refuse(problem: Problem) -> HttpResponse:
    # The detail may quote the input, which may be long or not even encodable.
    detail = problem.detail[:1_000].encode(errors="backslashreplace").decode()
    title = HTTPStatus(problem.status).phrase
    body = ProblemDetails("about:blank", title, problem.status, problem.code, detail, problem.field)
    response = respond(body, status=problem.status, kind=PROBLEM_TYPE)
    if problem.retry_after:
        response.headers["Retry-After"] = problem.retry_after
    if problem.status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def bad_request(request: HttpRequest, exception: Any) -> HttpResponse:
    return refuse(Malformed("bad_request", f"The request cannot be read: {exception}"))


def no_such_call(request: HttpRequest, exception: Any) -> HttpResponse:
    """WSGI servers decode `%2F`, so an id that holds a slash ends up here too."""
    match = _SLASH_IN_ID.fullmatch(request.path_info)
    if not match:
        return refuse(NotFound("no_such_call", "Nothing is served at this path."))
    detail = "An account's id cannot hold a slash, and no other call has this path."
    if match[1] == "accounts" and request.method == "PUT":
        return refuse(Invalid("invalid_account_id", detail, field="id"))
    return refuse(NotFound("account_not_found", detail))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(InternalError("internal_error", "Something went wrong, and has been logged."))
