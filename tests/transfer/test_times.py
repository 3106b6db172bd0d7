from datetime import UTC, datetime

import pytest

from core.errors import Invalid
from feedsite.transfer.cells import moment


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-01T12:00:00.250Z",
        "2024-02-01 12:00:00.25+00",
        "2024-02-01 17:30:00.250000000+05:30",
        "2024-02-01 12:00:00.250",
        "2024-02-01 12:00:00.250 UTC",
        "2024/02/01 12:00:00.250",
        "1706788800.25",
        " 1706788800250 ",
    ],
)
def test_every_spelling_gives_the_same_time(text):
    assert moment(text, "at") == datetime(2024, 2, 1, 12, 0, 0, 250_000, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024", "day and month is ambiguous"),
        ("1.2.24 12:00", "day and month is ambiguous"),
        ("45323.5", "a date or a count of days"),
        ("20240201", "a date or a count of days"),
        ("0", "1970"),
        ("-5", "1970"),
        ("1970-01-01T00:00:00Z", "1970"),
        ("0001-01-01T00:00:00+01:00", "1970"),
        ("9" * 25, "out of range"),
        ("2024-02-30", "not a time"),
        ("", "not a time"),
    ],
)
def test_an_unclear_time_is_refused_with_its_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        moment(text, "at")
