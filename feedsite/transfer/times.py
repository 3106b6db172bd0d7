"""Parses the text of a cell as a time. A text that could mean two times is refused."""

import re
from contextlib import suppress
from datetime import MAXYEAR, UTC, datetime, timedelta, timezone
from decimal import Decimal
from functools import partial

from dateutil import parser

from core import ids
from feedsite.transfer.cells import invalid

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = _EPOCH + timedelta(milliseconds=1)
_CLOCK_SKEW = timedelta(minutes=5)
# Each key is the same time in March 1973, so any later Unix time has only one possible unit.
_MILLISECONDS_PER_UNIT = {
    10**17: Decimal("0.000001"),
    10**14: Decimal("0.001"),
    10**11: Decimal(1),
    10**8: Decimal(1000),
}

_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_DATE_IN_DIGITS = re.compile(
    r"(19[7-9]|20[0-9])[0-9](0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([01][0-9]|2[0-3])"
    r"([0-5][0-9]([0-5][0-9]([0-9]{3})?)?)?(\.[0-9]+)?"
)
_YEAR_FIRST = re.compile(r"([0-9]{4})([./-])([0-9]{1,2})\2([0-9]{1,2})(?![0-9])")
_YEAR_LAST = re.compile(r"(?<![0-9:./-])[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{2}")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"[0-9](:[0-9]|\s*[ap]\.?m)", re.IGNORECASE)
# A zone's name next to an offset is removed, or dateutil would read `GMT+1` as UTC minus one hour.
_NAMED_OFFSET = re.compile(
    r"(?:GMT|UTC)\s*([+-][0-9:]+)(?: \(.*\))?"
    r"|([+-][0-9]{2}:?[0-9]{2}|Z)(?: \(.*\)| [A-Z]{3,5}$|\[.+\]$)"
)
_RFC_2822 = re.compile(r"(\w{3}, )?[0-9]{1,2} \w{3} [0-9]{4} [0-9:]{5,8} [A-Z]+")
_RFC_2822_ZONES = {"UT": 0, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6}
_RFC_2822_ZONES |= {"MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_MAX_LENGTH = 100
_ADVICE = "Write it like 2024-02-01T15:04:05Z, or give --time-format."


def parse_time(text: str, field: str) -> datetime:
    """Parse a date and time, or a Unix time, from 1970 on. A time with no zone is in UTC."""
    text = text.strip()
    try:
        time = _unix_time(text, field) if _NUMBER.fullmatch(text) else _written_time(text, field)
    except OverflowError:
        raise invalid(field, text, f"which is out of range. {_ADVICE}") from None
    if time < _EARLIEST:
        raise invalid(field, text, "which is not after the start of 1970-01-01.")
    return time


def parse_past_time(text: str, field: str) -> datetime:
    time = parse_time(text, field)
    if time > datetime.now(UTC) + _CLOCK_SKEW:
        raise invalid(field, text, "which is in the future.")
    return time


def until(text: str) -> datetime | None:
    """Return the time at which a mute ends, or None if it never ends."""
    if text.strip().lower() in ("", "infinity"):
        return None
    time = parse_time(text, "until")
    return time.astimezone(UTC) if time.year < MAXYEAR else None


def base_id(created_at: str) -> int:
    """Return the first id that an imported row of that millisecond can have."""
    return ids.first_at(parse_past_time(created_at, "created_at")) | ids.BACKDATED_BIT


def optional_base_id(created_at: str) -> int:
    """Return 0 for an empty cell."""
    return base_id(created_at) if created_at.strip() else 0


def reformat(text: str, field: str, time_format: str) -> str:
    """Return a time that is in the user's format as ISO 8601."""
    try:
        return _strptime(text.strip(), time_format).isoformat()
    except ValueError:
        raise invalid(field, text, f"which does not match --time-format {time_format!r}.") from None


def is_full_format(time_format: str) -> bool:
    """Return whether the format has a whole date, and distinguishes morning from afternoon."""
    sample = datetime(2013, 11, 22, 15, tzinfo=UTC)
    try:
        parsed = _strptime(sample.strftime(time_format), time_format)
    except (ValueError, re.error):
        return False
    return parsed in (sample, sample.replace(hour=0))


def _strptime(text: str, time_format: str) -> datetime:
    return _with_zone(datetime.strptime(text, time_format))  # noqa: DTZ007


def _with_zone(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _unix_time(text: str, field: str) -> datetime:
    if _DATE_IN_DIGITS.fullmatch(text):
        raise invalid(field, text, f"which may be a date or a Unix time. {_ADVICE}")
    number = Decimal(text)
    for minimum, milliseconds in _MILLISECONDS_PER_UNIT.items():
        if number >= minimum:
            return _EPOCH + timedelta(milliseconds=int(number * milliseconds))
    if number > 0:
        raise invalid(field, text, f"which may be a date or a count of days. {_ADVICE}")
    return _EPOCH


def _written_time(text: str, field: str) -> datetime:
    iso = text.replace("/", "-", 2).removesuffix(" UTC")
    with suppress(ValueError):
        return _with_zone(datetime.fromisoformat(iso))
    if _YEAR_LAST.search(text):
        fault = "and the order of day and month is never guessed, because some dates are ambiguous."
        raise invalid(field, text, f"{fault} {_ADVICE}")
    if len(text) <= _MAX_LENGTH and (_YEAR_FIRST.match(text) or _MONTH_NAME.search(text)):
        with suppress(ValueError, ArithmeticError):
            return _parse_with_dateutil(text, field)
    raise invalid(field, text, f"which is not a time. {_ADVICE}")


def _parse_with_dateutil(text: str, field: str) -> datetime:
    """Read the text with dateutil, and refuse the result if dateutil had to guess a part."""
    plain = _NAMED_OFFSET.sub(r"\1\2", _YEAR_FIRST.sub(r"\1-\3-\4", text, count=1))
    parse = partial(parser.parse, plain, tzinfos=partial(_zone, text, field))
    time = parse(default=datetime.min)  # noqa: DTZ901
    if not re.search(rf"(?<![0-9+]){time.year:04}(?![0-9])", text) or time.year == 1:
        raise invalid(field, text, f"which has no year of four digits. {_ADVICE}")
    if time.day <= 7 and parse(default=datetime.min.replace(day=15)) != time:  # noqa: DTZ901
        raise invalid(field, text, f"which has no day of the month. {_ADVICE}")
    if (time.hour or time.minute) and not _TIME_OF_DAY.search(text):
        raise ValueError("A number was misread as the time of day.")
    return time


def _zone(text: str, field: str, name: str | None, seconds: int | None) -> timezone:
    if name in (None, "UTC", "GMT"):
        return timezone(timedelta(seconds=seconds or 0))
    if name in _RFC_2822_ZONES and _RFC_2822.fullmatch(text):
        return timezone(timedelta(hours=_RFC_2822_ZONES[name]))
    raise invalid(field, text, f"where the zone {name} is ambiguous. Write an offset, like +01:00.")
