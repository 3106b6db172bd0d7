from datetime import UTC, datetime

import pytest

from core.errors import Invalid
from feedsite.transfer.times import parse_time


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
        "1706788800250000",
        "1706788800250000000",
        "2024-02-01 13:00:00.25 +0100",
        "2024-02-01 13:00:00.25 +0100 CET",
        "2024-2-1 12:00:00.25",
        "2024.02.01 12:00:00.25",
        "1 February 2024 12:00:00.25 PM",
    ],
)
def test_every_spelling_gives_the_same_time(text):
    assert parse_time(text, "at") == datetime(2024, 2, 1, 12, 0, 0, 250_000, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-13 9:05:00",
        "2024/2/13 9:05",
        "2024-02-13 10:05:00 +0100",
        "2024-02-13 10:05:00 UTC +01:00",
        "Tue, 13 Feb 2024 10:05:00 +0100",
        "Tue, 13 Feb 2024 09:05:00 GMT",
        "Tue, 13 Feb 2024 04:05:00 EST",
        "Tue, 13 Feb 2024 01:05:00 -0800 (PST)",
        "Tue Feb 13 09:05:00 +0000 2024",
        "Tue Feb 13 2024 10:05:00 GMT+0100 (Central European Standard Time)",
        "Feb 13, 2024 9:05 AM",
        "13-Feb-2024 09:05",
        "2024-02-13T10:05:00+01:00[Europe/Paris]",
        "2024-02-13T10:05+01:00[GMT+01:00]",
        "2024-02-13T09:05Z[UTC]",
    ],
)
def test_the_times_of_other_programs_are_read(text):
    assert parse_time(text, "at") == datetime(2024, 2, 13, 9, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("202402130905", "a date or a Unix time"),
        ("20240213090500", "a date or a Unix time"),
        ("13/02/2024", "day and month is never guessed"),
        ("Tue 01/02/2024", "day and month is never guessed"),
        ("13.02.2024 09:05", "never guessed.*--time-format"),
        ("2/13/2024 9:05 PM", "never guessed.*--time-format"),
        ("2024-02-13T09:05:00[Europe/Paris]", "not a time"),
        ("01 02 2024", "not a time"),
        ("2024-13-02 9:05", "not a time"),
        ("Feb 13 09:05", "no year"),
        ("13-Feb-12", "no year"),
        ("February 2024", "no day"),
        ("Tue Feb 2024", "no day"),
        ("09:05", "not a time"),
        ("Feb 13 2024 -0500", "not a time"),
        ("2024-02-13 09:05 IST", "zone IST"),
        ("2024-02-13 09:05 CST", "zone CST"),
        ("2024-02-13 09:05 CET+1", "zone CET"),
        ("2024-02-13 9:05 +9900", "not a time"),
        ("01/02/2024", "day and month is never guessed"),
        ("1.2.24 12:00", "day and month is never guessed"),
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
        parse_time(text, "at")
