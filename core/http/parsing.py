"""Reading headers and query strings."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from rest_framework.request import Request

from core.errors import Malformed
from core.validation import check_count

MAX_QUERY_BYTES = 32 * 1024
DEFAULT_LIMIT = 20
MAX_LIMIT = 100

_SMALL_NUMBER = re.compile("[0-9]{1,9}")


def read_header(request: Request, name: str) -> str | None:
    """Return an optional header that, if it is present, must not be empty."""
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
        self.require("ids")
        return self.listed("ids", limit=MAX_LIMIT)

    def listed(self, name: str, *, limit: int) -> list[str]:
        """Some generated clients repeat the parameter instead of writing commas."""
        if name not in self._values:
            return []
        values = ",".join(value for key, value in self._pairs if key == name).split(",")
        check_count(values, field=name, limit=limit)
        return list(dict.fromkeys(filter(None, values)))


read_query = lru_cache(maxsize=64)(Query)
"""Cached, because most requests for a first page have the same few query strings."""
