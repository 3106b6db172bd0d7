"""The records that every format yields, and the lines of a file that are not rows."""

import re
import reprlib
from collections.abc import Iterator, Sequence

from core.errors import Malformed, Problem

# A line number, and either a cell for each column ("" if it has no value) or the row's error.
Record = tuple[int, Sequence[str] | Problem]

# A Markdown fence, the rule under a heading, psql's footer, or the end of a dump's COPY.
DECORATION = re.compile(r"(```|~~~)[\w ]*|[+:| ]*[-=]{3}[-=+:| ]*|\([0-9]+ rows?\)|\\\.")
TOTAL_WORDS = frozenset(
    spell(word) + colon
    for word in ("total", "totals", "subtotal", "sum", "count", "end", "eof")
    for spell in (str.lower, str.title, str.upper)
    for colon in ("", ":")
)
_NUMBERS = re.compile(r"[0-9.,\s]*")


def is_blank_or_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def malformed(number: int, detail: str) -> Record:
    return number, Malformed("row_malformed", detail)


def not_a_row(number: int, text: str) -> Record:
    return malformed(number, f"{reprlib.repr(text)} is a fence, a rule or a footer, not a row.")


def refuse_final_total(records: Iterator[Record]) -> Iterator[Record]:
    """Refuse a last row that looks like a total. If a row follows it, its first cell is an id."""
    held: list[Record] = []
    for record in records:
        _, cells = record
        if isinstance(cells, Problem):
            yield record
            continue
        while held:
            yield held.pop()
        if cells[0] in TOTAL_WORDS and _NUMBERS.fullmatch("".join(cells[1:])):
            held.append(record)
        else:
            yield record
    for number, _ in held:
        advice = "If it is not one, move it up, or import it as JSON Lines."
        yield malformed(number, f"This last row reads like a total. {advice}")
