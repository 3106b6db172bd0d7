"""What every format gives."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from core.errors import Malformed, Problem
from feedsite.transfer.unknown_columns import UnknownColumn

# A line number, with a cell for each column ("" if it has no value) or with why there are none.
Record = tuple[int, Sequence[str] | Problem]


class Format(Protocol):
    def survey(self) -> list[UnknownColumn]:
        """Make the first pass: refuse a file that would be misread, and find unknown columns."""

    def records(self) -> Iterator[Record]:
        """Make the second pass."""


def is_blank_or_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def malformed(number: int, detail: str) -> Record:
    return number, Malformed("row_malformed", detail)
