"""Checks on outside input that the API and the importers share."""

import re
from collections.abc import Sized
from datetime import MAXYEAR, UTC, datetime
from itertools import accumulate
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from core.errors import Invalid, Malformed

MAX_DEPTH = 32
MAX_DATA_BYTES = 16_384
MAX_URL_LENGTH = 2_048

# What Python counts as a space, listed because `\s` means something else in JSON Schema.
SPACES = r"\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
# Control characters, the blank Braille pattern, and Unicode's default ignorable code points.
_INVISIBLE = (
    r"\x01-\x1f\x7f-\x9f\u2800\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
NOT_BLANK = f"[^{SPACES}{_INVISIBLE}]"

T = TypeVar("T")

_TOO_DEEP = f"JSON may be nested at most {MAX_DEPTH} levels deep."
_NOT_BLANK = re.compile(NOT_BLANK)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SURROGATE_PAIR = re.compile(rb"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..")
_LONE_SURROGATE = re.compile(rb"(?i)\\ud[89a-f]")
_NOT_BRACKETS = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"|[^"\[\]{}]++)++')
_FIELD_IN_ERROR = re.compile(r"at `\$\.([^`]+)`$|field `([^`]+)`")


def described(description: str, **keywords: Any) -> msgspec.Meta:
    """Describe a field in JSON Schema. The checks below enforce its limits, with better errors."""
    return msgspec.Meta(description=description, extra_json_schema=keywords)


# Without `tz`, JSON Schema calls a datetime a plain string.
Time = Annotated[datetime, msgspec.Meta(tz=True)]
Data = Annotated[
    msgspec.Raw,
    described(
        f"The app's own JSON, of at most {MAX_DATA_BYTES:,} bytes. It comes back byte for byte.",
        type="object",
        additionalProperties=True,
    ),
]
Until = Annotated[
    Time | None,
    described("When it ends: a time in the future. If it is left out, it never ends."),
]


def decode_json(raw: bytes, shape: type[T]) -> T:
    """Parse JSON into `shape`, refusing whatever PostgreSQL or a later reader could not handle."""
    try:
        tree = msgspec.json.decode(raw)
        _check_depth(raw)
        _check_strings(tree, field=None)
        return _decode_as(raw, shape)
    except RecursionError:
        raise Malformed("json_too_deep", _TOO_DEEP) from None
    except msgspec.ValidationError as error:
        named = _FIELD_IN_ERROR.search(str(error))
        field = named and (named[1] or named[2])
        raise Invalid("invalid_field", f"{error}.", field=field) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        # The parser reports half a surrogate pair as JSON that ends too soon.
        if _LONE_SURROGATE.search(_SURROGATE_PAIR.sub(b"", raw)):
            detail = "A string holds a lone surrogate, which text cannot."
            raise Invalid("invalid_text", detail) from None
        raise Malformed("json_malformed", f"This is not valid JSON: {error}.") from None


def _decode_as(raw: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(raw, type=shape)
    except msgspec.ValidationError as error:
        if not str(error).startswith("Expected `int`, got `float`"):
            raise
    # JSON has one kind of number, so 3600.0 is a whole one.
    return msgspec.json.decode(raw, type=shape, strict=False)


def _check_depth(raw: bytes) -> None:
    # Check the bytes, because a repeated key hides its first value from the parsed tree.
    brackets = _NOT_BRACKETS.sub(b"", raw)
    if max(accumulate(1 if byte in b"[{" else -1 for byte in brackets), default=0) > MAX_DEPTH:
        raise Malformed("json_too_deep", _TOO_DEEP)


def _check_strings(value: Any, *, field: str | None) -> None:
    if isinstance(value, str):
        check_text(value, field=field or "body")
    elif isinstance(value, list):
        for item in value:
            _check_strings(item, field=field)
    elif isinstance(value, dict):
        for key, item in value.items():
            check_text(key, field=field or "body")
            _check_strings(item, field=field or key)


def check_text(text: str, *, field: str, max_length: int | None = None) -> str:
    if max_length is not None and len(text) > max_length:
        detail = f"`{field}` has {len(text):,} characters; the limit is {max_length:,}."
        raise Invalid("too_long", detail, field=field)
    if _UNSTORABLE.search(text):
        detail = f"`{field}` holds a NUL or a lone surrogate, which text cannot."
        raise Invalid("invalid_text", detail, field=field)
    return text


def is_blank(text: str) -> bool:
    """Return whether a reader would see nothing of the text."""
    return _NOT_BLANK.search(text) is None


def check_count(items: Sized, *, field: str, limit: int) -> None:
    if len(items) > limit:
        detail = f"`{field}` has {len(items):,} entries; the limit is {limit:,}."
        raise Invalid("too_many", detail, field=field)


def check_until(until: datetime | None) -> datetime | None:
    """Return the end of a mute or a suspension, if it has one."""
    if until is not None and not (until > datetime.now(UTC) and until.year < MAXYEAR):
        detail = f"`until` must be in the future, and before the year {MAXYEAR}."
        raise Invalid("invalid_field", detail, field="until")
    return until and until.astimezone(UTC)  # PostgreSQL takes fewer offsets than RFC 3339.


def check_data(raw: bytes) -> str:
    """Return an app's own JSON object as the text to store, byte for byte."""
    if len(raw) > MAX_DATA_BYTES:
        detail = f"`data` has {len(raw):,} bytes; the limit is {MAX_DATA_BYTES:,}."
        raise Invalid("too_long", detail, field="data")
    if not isinstance(decode_json(raw, object), dict):
        raise Invalid("invalid_field", "`data` must be a JSON object.", field="data")
    return raw.decode()


def check_url(url: str, *, field: str) -> str:
    """Accept only web addresses: clients put these in pages, where `javascript:` would run."""
    check_text(url, field=field, max_length=MAX_URL_LENGTH)
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return url
    except ValueError:
        pass
    raise Invalid("invalid_url", f"`{field}` must be an http or https URL.", field=field)
