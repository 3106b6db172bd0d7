"""Refusals that a caller can act on. The API renders them as problem details."""

from typing import ClassVar


class Problem(Exception):
    """`code` is stable, for programs; `detail` names the cause, for people."""

    status: ClassVar[int]

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        retry_after: int | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field
        self.headers = {"Retry-After": str(retry_after)} if retry_after else headers or {}
        if self.status == Unauthorized.status:
            self.headers["WWW-Authenticate"] = "Bearer"


class Malformed(Problem):
    status = 400


class Unauthorized(Problem):
    status = 401


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class NotAllowed(Problem):
    status = 405


class RequestTimeout(Problem):
    status = 408


class Conflict(Problem):
    status = 409


class Gone(Problem):
    status = 410


class TooLarge(Problem):
    status = 413


class UnsupportedType(Problem):
    status = 415


class Invalid(Problem):
    status = 422


class RateLimited(Problem):
    status = 429


class InternalError(Problem):
    status = 500


class Unavailable(Problem):
    status = 503
