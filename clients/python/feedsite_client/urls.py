"""Putting ids and other values into URLs, so that each stays one value."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from feedsite_client.errors import InvalidError

_CALLS_UNDER_A_POST = ("/replies", "/likes", "/takedown")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def segment(value: str) -> str:
    """The server reads `%2F` as `/`, so a value with a slash would name another call."""
    if "/" in _checked(value):
        raise _refusal(value, "has a slash")
    return quote(value, safe="")


def post_segment(value: str) -> str:
    """An external id may have slashes, unless it then ends as another call's path does."""
    if not _checked(value).startswith("ext:"):
        return segment(value)
    if value.endswith(_CALLS_UNDER_A_POST):
        raise _refusal(value, "ends as another call's path does. Use the post's own id")
    return quote(value, safe=":")


def tag_segment(value: str) -> str:
    """A tag may have slashes, since no other call is under a tag's path."""
    return quote(_checked(value), safe="")


def query_string(values: Mapping[str, object]) -> str:
    given = {name: _parameter(value) for name, value in values.items() if value is not None}
    return f"?{urlencode(given)}" if given else ""


def _parameter(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple | set):
        for entry in value:
            if "," in entry:
                raise _refusal(entry, "has a comma, so it would be read as two entries")
        return ",".join(value)
    return str(value)


def _checked(value: str) -> str:
    if not isinstance(value, str):
        raise _refusal(value, "is not a string")
    if not value or "\n" in value:
        raise _refusal(value, "is empty or has a line break")
    if _SURROGATE.search(value):
        raise _refusal(value, "has a lone surrogate")
    # httpx and proxies resolve these parts, some proxies also after they decode `%2F`.
    if not {".", ".."}.isdisjoint(value.split("/")):
        raise _refusal(value, "would be read as a relative path")
    return value


def _refusal(value: object, cause: str) -> InvalidError:
    return InvalidError(f"{value!r} {cause}.", code="invalid_id")
