"""What the generated methods are built on: from arguments to a request, and back to a model."""

import copy
import uuid
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from feedsite_client.errors import FeedsiteError, InvalidError
from feedsite_client.pages import Page
from feedsite_client.transport import Credential, Transport
from feedsite_client.urls import query_string, segment

Model = TypeVar("Model")
AnyPage = TypeVar("AnyPage", bound=Page[Any])


class Caller:
    def __init__(
        self,
        url: str,
        token: str | Callable[[], str],
        *,
        retries: int = 3,
        max_wait: float = 10,
        http: httpx.Client | None = None,
    ) -> None:
        """A client of the site at `url`. Threads can share it.

        - token: A user token, the server key, or a function that returns a fresh token.
        - retries: How often a call is sent again after a temporary failure.
        - max_wait: The longest wait before a retry, in seconds. A longer `Retry-After` raises.
        - http: Your own httpx client, to set timeouts, proxies or certificates.
        """
        if not url.startswith(("http://", "https://")):
            raise InvalidError(f"{url!r} must start with http:// or https://.", code="invalid_url")
        self._url = url.rstrip("/")
        self._credential = Credential(token)
        self._account: str | None = None
        self._owns_http = http is None
        # Each open stream holds a connection, so a limit could make other calls wait forever.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        self._transport = Transport(
            http or httpx.Client(timeout=30, limits=limits), retries=retries, max_wait=max_wait
        )

    def as_account(self, id: str) -> Self:
        """A client that acts as this account, or as a group, and shares these connections."""
        other = self._copy()
        other._account = segment(id)
        return other

    def with_token(self, token: str | Callable[[], str]) -> Self:
        """A client that has only this credential, and shares these connections."""
        other = self._copy()
        other._credential, other._account = Credential(token), None
        return other

    def close(self) -> None:
        """Close the connections, if this client opened them."""
        if self._owns_http:
            self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _copy(self) -> Self:
        other = copy.copy(self)
        other._owns_http = False
        return other

    @staticmethod
    def _key_or_new(idempotency_key: str | None) -> str:
        return uuid.uuid4().hex if idempotency_key is None else idempotency_key

    def _request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: Mapping[str, object] | bytes | None = None,
        idempotency_key: str | None = None,
    ) -> httpx.Request:
        headers = {} if self._account is None else {"Feedsite-Account": self._account}
        try:
            if idempotency_key is not None:
                headers["Idempotency-Key"] = quote(idempotency_key)
            if isinstance(body, Mapping):
                headers["Content-Type"] = "application/json"
                given = {name: value for name, value in body.items() if value is not msgspec.UNSET}
                body = msgspec.json.encode(given)
            url = self._url + path + query_string(query or {})
        except UnicodeEncodeError as error:
            raise InvalidError("A string has a lone surrogate.", code="invalid_text") from error
        return self._transport.http.build_request(method, url, headers=headers, content=body)

    def _call(
        self, method: str, path: str, *, is_public: bool = False, **parts: Any
    ) -> httpx.Response:
        request = self._request(method, path, **parts)
        try:
            return self._transport.send(request, None if is_public else self._credential)
        except FeedsiteError as error:
            error.idempotency_key = parts.get("idempotency_key")
            raise

    def _fetch(self, model: type[Model], method: str, path: str, **parts: Any) -> Model:
        return decode(self._call(method, path, **parts).content, model)

    def _list(
        self, model: type[AnyPage], method: str, path: str, *, query: Mapping[str, object]
    ) -> AnyPage:
        def fetch(cursor: str) -> AnyPage:
            return self._fetch(model, method, path, query={**query, "cursor": cursor})

        return self._fetch(model, method, path, query=query)._continued_by(fetch)


def decode(text: bytes | str, model: type[Model]) -> Model:
    try:
        return msgspec.json.decode(text, type=model)
    except msgspec.DecodeError as error:
        raise FeedsiteError(f"The answer is not a {model.__name__}: {error}.") from error
