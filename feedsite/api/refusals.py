"""Which refusals each call of the OpenAPI document can answer with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from accounts.tokens import Scope

Json = dict[str, Any]

_OF_A_BODY = {
    400: "json_malformed json_too_deep",
    413: "body_too_large",
    415: "unsupported_media_type",
    422: "invalid_field invalid_text",
}
_OF_A_CREDENTIAL = {
    400: "invalid_header",
    401: "credential_missing token_invalid token_expired",
    403: "server_key_required",
    422: "invalid_account_id invalid_field",
}
_OF_A_PARAMETER = {
    "limit": {400: "invalid_parameter"},
    "cursor": {400: "cursor_invalid"},
    "handle": {404: "account_not_found"},
    "post": {400: "invalid_post_id", 422: "invalid_text"},
    # It may come in a body, even with a DELETE.
    "reason": {**_OF_A_BODY, 422: f"{_OF_A_BODY[422]} too_long"},
}
_WAIT = {"description": "Seconds to wait.", "schema": {"type": "integer", "minimum": 1}}
_CHALLENGE = {"description": "Always `Bearer`.", "schema": {"type": "string"}}
_HEADERS: dict[int, Json] = {
    401: {"WWW-Authenticate": _CHALLENGE},
    429: {"Retry-After": _WAIT},
    503: {"Retry-After": _WAIT},
}


def add_refusals(
    operation: Json, *, scope: Scope | None, or_server: bool, own: Mapping[int, str]
) -> None:
    """Give the operation a response for each status, which lists its codes."""
    codes: dict[int, list[str]] = defaultdict(list)
    for group in (own, *_shared(operation, scope, or_server)):
        for status, names in group.items():
            codes[status] += [name for name in names.split() if name not in codes[status]]
    [(media_type, content)] = operation["responses"].pop("500")["content"].items()
    for status, listed in sorted(codes.items()):
        headers = _HEADERS.get(status, {})
        operation["responses"][str(status)] = {
            "description": f"{HTTPStatus(status).phrase}: {', '.join(f'`{c}`' for c in listed)}.",
            "x-codes": listed,
            "headers": {name: {**header, "required": True} for name, header in headers.items()},
            "content": {media_type: {**content, "example": _example(status, listed[0])}},
        }


def _shared(operation: Json, scope: Scope | None, or_server: bool) -> Iterator[Mapping[int, str]]:
    yield {500: "internal_error", 503: "database_unavailable overloaded"}
    if "application/json" in operation.get("requestBody", {}).get("content", ()):
        yield _OF_A_BODY
    for parameter in operation.get("parameters", ()):
        yield _OF_A_PARAMETER.get(parameter["name"], {})
        if parameter["in"] == "path":
            yield {404: "no_such_call"}
        elif parameter["in"] == "query":
            yield {400: "query_too_long" + " missing_parameter" * parameter.get("required", False)}
    if operation.get("security"):
        yield _OF_A_CREDENTIAL
    if scope:
        yield {401: "token_revoked account_unknown", 403: "scope_missing"}
        if not or_server:
            yield {400: "account_required"}
        if scope is not Scope.READ:
            yield {403: "suspended", 429: "rate_limited"}


def _example(status: int, code: str) -> Json:
    title, detail = HTTPStatus(status).phrase, "The cause, in a sentence."
    return {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
