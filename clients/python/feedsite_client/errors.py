"""The errors that the client raises."""

import httpx
import msgspec


class FeedsiteError(Exception):
    """A call failed. `code` is stable, and `detail` names the cause in a sentence."""

    idempotency_key: str | None = None
    """The key that the call carried. The same call with this key cannot take effect twice."""

    def __init__(
        self,
        detail: str,
        *,
        code: str = "unexpected_response",
        status: int | None = None,
        field: str | None = None,
        retry_after: float | None = None,
        request_id: str | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.status = status
        """The HTTP status, or None if there was no answer."""
        self.field = field
        self.retry_after = retry_after
        """The seconds that the server asked to wait."""
        self.request_id = request_id
        """Names the request in the server's logs."""

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class InvalidError(FeedsiteError):
    """400, 413, 415 or 422, or an argument that the client refused to send."""


class UnauthorizedError(FeedsiteError):
    """401: the credential is missing, wrong, expired or revoked."""


class ForbiddenError(FeedsiteError):
    """403: the caller may not do this."""


class NotFoundError(FeedsiteError):
    """404: it does not exist, or the caller may not see it."""


class ConflictError(FeedsiteError):
    """409: the present state does not allow it."""


class RateLimitedError(FeedsiteError):
    """429: try again after `retry_after` seconds."""


class UnavailableError(FeedsiteError):
    """408, 502, 503 or 504: the site cannot answer now."""


class NetworkError(FeedsiteError):
    """The connection failed or timed out. A write may have been made."""


class WebhookError(FeedsiteError):
    """A webhook request's signature is missing, wrong or old."""


_BY_STATUS: dict[int, type[FeedsiteError]] = {
    **dict.fromkeys([400, 413, 415, 422], InvalidError),
    401: UnauthorizedError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    429: RateLimitedError,
    **dict.fromkeys([408, 502, 503, 504], UnavailableError),
}


class _Problem(msgspec.Struct):
    code: str
    detail: str
    field: str | None = None


def error_from(response: httpx.Response) -> FeedsiteError:
    try:
        problem = msgspec.json.decode(response.read(), type=_Problem)
    except msgspec.DecodeError:  # A proxy or a bucket has answered.
        detail = f"{response.url.host} answered {response.status_code} {response.reason_phrase}."
        problem = _Problem("unexpected_response", detail)
    wait = response.headers.get("Retry-After", "")
    return _BY_STATUS.get(response.status_code, FeedsiteError)(
        problem.detail,
        code=problem.code,
        status=response.status_code,
        field=problem.field,
        retry_after=float(wait) if wait.isdecimal() else None,
        request_id=response.headers.get("X-Request-Id"),
    )
