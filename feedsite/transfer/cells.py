"""The text of a cell as the value to store."""

import re
import reprlib
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from accounts.rules import check_handle
from core import ids
from core.errors import Invalid, Problem
from core.validation import check_data, check_text
from posts.rules import MAX_EXTERNAL_ID_LENGTH

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = _EPOCH + timedelta(milliseconds=1)
_CLOCK_SKEW = timedelta(minutes=5)
# Both are in March 1973, so any later time can be only one of the two.
_LEAST_SECONDS = 10**8
_LEAST_MILLISECONDS = 10**11

_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_ROUNDED_NUMBER = re.compile(r"[0-9]([.,][0-9]+)?[Ee]\+[0-9]+")
_YEAR_FIRST = re.compile(r"^([0-9]{4})/([0-9]{2})/([0-9]{2})")
_YEAR_LAST = re.compile(r"[0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2}")
_TIME_FORMS = "Write it like 2024-02-01T15:04:05Z, or as Unix seconds or milliseconds."
_FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", ""], False),
}


def invalid(field: str, text: str, fault: str) -> Invalid:
    return Invalid("invalid_field", f"`{field}` is {reprlib.repr(text)}, {fault}", field=field)


def identifier(text: str, field: str) -> str:
    """Return an id as text, so that 007 is not 7."""
    text = text.strip()
    if "+" in text and _ROUNDED_NUMBER.fullmatch(text):
        raise invalid(field, text, "a number that a spreadsheet has rounded. Export it as text.")
    return text


def handle(text: str, field: str) -> str:
    return _handle(text.strip(), field)


# A graph names the same accounts over and over.
@lru_cache(maxsize=20_000)
def _handle(text: str, field: str) -> str:
    return check_handle(identifier(text, field), field=field)


def flag(text: str, field: str) -> bool:
    try:
        return _FLAGS[text.strip().lower()]
    except KeyError:
        raise invalid(field, text, "which is neither true nor false.") from None


def app_data(text: str) -> str:
    if not text.strip():
        return "{}"
    try:
        return check_data(text.encode())
    except Problem as problem:
        if "`data`" in problem.detail:
            raise
        raise Invalid(problem.code, f"`data`: {problem.detail}", field="data") from None


def moment(text: str, field: str) -> datetime:
    """Read an ISO 8601, PostgreSQL or Unix time after 1970. One with no zone is in UTC."""
    text = text.strip()
    try:
        time = _unix_time(text, field) if _NUMBER.fullmatch(text) else _written_time(text, field)
    except OverflowError:
        raise invalid(field, text, f"which is out of range. {_TIME_FORMS}") from None
    if time < _EARLIEST:
        raise invalid(field, text, "which is not after the start of 1970-01-01.")
    return time


def _unix_time(text: str, field: str) -> datetime:
    number = Decimal(text)
    if 0 < number < _LEAST_SECONDS:
        raise invalid(field, text, f"which may be a date or a count of days. {_TIME_FORMS}")
    milliseconds = number if number >= _LEAST_MILLISECONDS else number * 1000
    return _EPOCH + timedelta(milliseconds=int(milliseconds))


def _written_time(text: str, field: str) -> datetime:
    iso = _YEAR_FIRST.sub(r"\1-\2-\3", text) if "/" in text else text
    try:
        time = datetime.fromisoformat(iso.removesuffix(" UTC"))
    except ValueError:
        ambiguous = "where the order of day and month is ambiguous"
        fault = ambiguous if _YEAR_LAST.match(text) else "which is not a time"
        raise invalid(field, text, f"{fault}. {_TIME_FORMS}") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def post_id(text: str, field: str) -> str:
    return check_text(identifier(text, field), field=field, max_length=MAX_EXTERNAL_ID_LENGTH)


def past_moment(text: str, field: str) -> datetime:
    time = moment(text, field)
    if time > datetime.now(UTC) + _CLOCK_SKEW:
        raise invalid(field, text, "which is in the future.")
    return time


def slot(created_at: str) -> int:
    """Return the first id that an imported row of that millisecond can have."""
    return ids.first_at(past_moment(created_at, "created_at")) | ids.BACKDATED_BIT
