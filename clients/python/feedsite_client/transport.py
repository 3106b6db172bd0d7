"""Sending one request: its credential, its retries and its errors."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from feedsite_client.errors import (
    FeedsiteError,
    NetworkError,
    RateLimitedError,
    UnavailableError,
    error_from,
)

TEMPORARY = (NetworkError, RateLimitedError, UnavailableError)
FIRST_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 30.0
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Credential:
    """A fixed token, or a function's latest one. Threads share one refresh."""

    def __init__(self, token: str | Callable[[], str]) -> None:
        self._get_token = token if callable(token) else None
        self._token = None if callable(token) else token
        self._lock = threading.Lock()

    def token(self) -> str | None:
        with self._lock:
            if self._token is None and self._get_token:
                self._token = self._get_token()
            return self._token

    def discard(self, token: str | None) -> bool:
        """Forget a token that the server refused. Return whether there can be another."""
        if self._get_token is None:
            return False
        with self._lock:
            if self._token == token:
                self._token = None
        return True


@dataclass(frozen=True)
class Transport:
    http: httpx.Client
    retries: int
    max_wait: float

    def send(
        self, request: httpx.Request, credential: Credential | None, *, stream: bool = False
    ) -> httpx.Response:
        """Return a successful response, or raise."""
        failures, has_refreshed = 0, False
        while True:
            token = credential.token() if credential else None
            if token is not None:
                request.headers["Authorization"] = f"Bearer {token}"
            try:
                return self._send_once(request, stream=stream)
            except FeedsiteError as error:
                is_stale = error.code in ("token_expired", "token_revoked")
                if is_stale and not has_refreshed and credential and credential.discard(token):
                    has_refreshed = True
                    continue
                is_too_long = (error.retry_after or 0) > self.max_wait
                if failures >= self.retries or is_too_long or not _may_repeat(request, error):
                    raise
                time.sleep(min(backoff(failures, error.retry_after), self.max_wait))
                failures += 1

    def _send_once(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        try:
            response = self.http.send(request, stream=stream, auth=None, follow_redirects=False)
            if not response.is_success:
                raise error_from(response)
        except httpx.LocalProtocolError:
            # Its message would show the header, and so the credential.
            detail = "A header is not valid. Check the token for spaces and line breaks."
            raise FeedsiteError(detail, code="invalid_header") from None
        except httpx.RequestError as error:
            detail = f"The request to {request.url.netloc.decode()} failed: {error!r}"
            code = "timeout" if isinstance(error, httpx.TimeoutException) else "connection_failed"
            raise NetworkError(detail, code=code) from error
        return response


def backoff(failures: int, retry_after: float | None) -> float:
    """Seconds to wait. The random part keeps many clients from returning at once."""
    ceiling = min(FIRST_BACKOFF_SECONDS * 2.0 ** min(failures, 16), MAX_BACKOFF_SECONDS)
    return (retry_after or 0) + random.uniform(ceiling / 2, ceiling)


def _may_repeat(request: httpx.Request, error: FeedsiteError) -> bool:
    if not isinstance(error, TEMPORARY):
        return False
    if request.method != "POST" or "Idempotency-Key" in request.headers:
        return True
    changed_nothing = error.status in (408, 429) or error.code == "overloaded"
    return changed_nothing or isinstance(error.__cause__, _NOT_SENT)
