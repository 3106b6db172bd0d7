"""Reading bodies and query strings."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import IO, TypeVar, cast
from urllib.parse import parse_qsl, unquote

from django.http import HttpRequest

from core.errors import Invalid, Malformed, TooLarge, UnsupportedType
from core.validation import check_count, decode_json

MAX_BODY_BYTES = 256 * 1024
MAX_QUERY_BYTES = 32 * 1024
DEFAULT_LIMIT = 20
MAX_LIMIT = 100

T = TypeVar("T")

_SMALL_NUMBER = re.compile("[0-9]{1,9}")


def body_stream(request: HttpRequest) -> IO[bytes]:
    # Django reads nothing of a body that is sent in chunks, with no length.
    chunked = "HTTP_TRANSFER_ENCODING" in request.META
    return cast(IO[bytes], request.META["wsgi.input"] if chunked else request)


def discard(body: IO[bytes], *, most: int) -> None:
    """A client that is cut off while sending sees a broken pipe instead of the reason."""
    while most > 0 and (block := body.read(MAX_BODY_BYTES)):
        most -= len(block)


def read_body(request: HttpRequest, shape: type[T]) -> T:
    """Parse the JSON body. No body at all counts as an empty object."""
    stream = body_stream(request)
    raw = stream.read(MAX_BODY_BYTES + 1)
    if len(raw) > MAX_BODY_BYTES:
        discard(stream, most=64 * MAX_BODY_BYTES)
        raise TooLarge("body_too_large", f"A body may have at most {MAX_BODY_BYTES:,} bytes.")
    if raw and request.content_type != "application/json":
        detail = "Send the body as `Content-Type: application/json`."
        raise UnsupportedType("unsupported_media_type", detail)
    return decode_json(raw or b"{}", shape)


def refuse_body(request: HttpRequest) -> None:
    """Refuse what a call would drop. Some clients send an empty JSON value for no body."""
    if not (request.META.get("CONTENT_LENGTH") or "HTTP_TRANSFER_ENCODING" in request.META):
        return
    stream = body_stream(request)
    if b"".join(stream.read(MAX_BODY_BYTES).split()) not in (b"", b"{}", b"null"):
        discard(stream, most=64 * MAX_BODY_BYTES)
        raise Invalid("invalid_field", "This call takes no body.")


def read_header(request: HttpRequest, name: str) -> str | None:
    """Return an optional header that must mean something if it is there."""
    value: str | None = request.META.get(f"HTTP_{name.upper().replace('-', '_')}")
    if value is None:
        return None
    # The server hands over a header that is not ASCII as an empty one.
    if value and value.isascii():
        with suppress(UnicodeDecodeError):
            return unquote(value, errors="strict")
    detail = f"`{name}` must be ASCII and not empty. Percent-encode other characters, as UTF-8."
    raise Malformed("invalid_header", detail, field=name)


class Query:
    """A query string. An empty parameter counts as an absent one."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_QUERY_BYTES:
            detail = f"A query string may have at most {MAX_QUERY_BYTES:,} bytes."
            raise Malformed("query_too_long", detail)
        self._pairs = parse_qsl(text)
        self._values = dict(self._pairs)

    def get(self, name: str) -> str | None:
        return self._values.get(name)

    def require(self, name: str) -> str:
        if value := self.get(name):
            return value
        raise Malformed("missing_parameter", f"`{name}` is required.", field=name)

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        """Return one of the choices, by default the first."""
        value = self.get(name) or choices[0]
        if value not in choices:
            detail = f"`{name}` must be one of: {', '.join(choices)}."
            raise Malformed("invalid_parameter", detail, field=name)
        return value

    def limit(self) -> int:
        text = self.get("limit")
        if text is None:
            return DEFAULT_LIMIT
        if _SMALL_NUMBER.fullmatch(text) and 1 <= int(text) <= MAX_LIMIT:
            return int(text)
        detail = f"`limit` must be a whole number from 1 to {MAX_LIMIT}."
        raise Malformed("invalid_parameter", detail, field="limit")

    def ids(self) -> list[str]:
        """Some generated clients repeat the parameter instead of writing commas."""
        self.require("ids")
        ids = ",".join(value for name, value in self._pairs if name == "ids").split(",")
        check_count(ids, field="ids", limit=MAX_LIMIT)
        return list(dict.fromkeys(filter(None, ids)))


read_query = lru_cache(maxsize=64)(Query)
"""First pages all send one of a few."""
