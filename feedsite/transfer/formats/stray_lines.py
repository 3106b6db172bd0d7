"""Lines in a table that are not rows."""

import re
import reprlib
from collections.abc import Iterator

from core.errors import Problem
from feedsite.transfer.formats.base import Record, malformed

# A Markdown fence, the rule under a heading, psql's footer, or the end of a dump's COPY.
DECORATION = re.compile(r"(```|~~~)[\w ]*|[+:| ]*[-=]{3}[-=+:| ]*|\([0-9]+ rows?\)|\\\.")
CLOSING_WORDS = frozenset(
    spell(word) + colon
    for word in ("total", "totals", "subtotal", "sum", "count", "end", "eof")
    for spell in (str.lower, str.title, str.upper)
    for colon in ("", ":")
)
_FIGURES = re.compile(r"[0-9.,\s]*")


def not_a_row(number: int, text: str) -> Record:
    return malformed(number, f"{reprlib.repr(text)} is a fence, a rule or a footer, not a row.")


def refuse_closing_total(records: Iterator[Record]) -> Iterator[Record]:
    """Hold back a row that reads like a total, until another row shows that it is an id."""
    held: list[Record] = []
    for record in records:
        _, cells = record
        if isinstance(cells, Problem):
            yield record
            continue
        while held:
            yield held.pop()
        if cells[0] in CLOSING_WORDS and _FIGURES.fullmatch("".join(cells[1:])):
            held.append(record)
        else:
            yield record
    for number, _ in held:
        advice = "If it is not one, move it up, or import it as JSON Lines."
        yield malformed(number, f"This last row reads like a total. {advice}")
