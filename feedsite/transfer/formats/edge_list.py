"""A graph with no header: two ids on each line."""

import re
from collections.abc import Iterable, Iterator

from accounts.models import Account
from accounts.rules import is_handle
from feedsite.transfer.columns import Columns, column_name
from feedsite.transfer.formats import dumps
from feedsite.transfer.formats.records import DECORATION, Record, malformed, not_a_row
from feedsite.transfer.source import Source, UnreadableFile
from feedsite.transfer.unknown_columns import UnknownColumn

SEPARATORS = (",", ";", None)

# A blank line, a spreadsheet's empty row, a comment, or Excel's note of the separator.
# A spreadsheet's error, such as `#REF!`, is not a comment.
_NO_CELLS = re.compile(r"[,;]*|#(?![A-Z/0]+[!?]|N/A).*|sep=.?")
# One such name makes a line a header.
_COLUMN_NAME = re.compile(
    r"\ufeff?((follow(er|ee|ed|ing)|source|target|src|dst|from|to|user|account|friend)"
    r"(_?(user|account|node))?(_?id)?|\w+_(u?id|uuid|username|handle))",
    re.IGNORECASE,
)
_PLAIN_ID = re.compile(rf"(?!(?:{_COLUMN_NAME.pattern})$)\w[\w.@-]*", re.IGNORECASE)
# Numbers, UUIDs and e-mail addresses are not the names of columns.
_COULD_BE_NAME = re.compile(r"(?!-[0-9])[^0-9@]++[0-9]?[^0-9@]*")
_DIGITS = re.compile(r"[0-9]+")


def is_edge_list(content: list[str], separator: str | None) -> bool:
    """A header is not accepted: it would become two accounts, and its columns may be swapped."""
    content = [line for line in content if not _NO_CELLS.fullmatch(line.strip())]
    pairs = list(_pairs(content, separator))
    if not pairs or len(pairs) * 2 < len(content):
        return False
    # psql writes a column of booleans as `t` and `f`.
    has_flags = any({pair[end] for pair in pairs} == {"t", "f"} for end in (0, 1))
    is_header = any(" " in cell or _COLUMN_NAME.fullmatch(column_name(cell)) for cell in pairs[0])
    return not has_flags and not is_header


def _pairs(lines: Iterable[str], separator: str | None) -> Iterator[list[str]]:
    for line in lines:
        cells = [cell.strip() for cell in _split(line, separator)]
        if len(cells) == 2 and not _NO_CELLS.fullmatch(line.strip()):
            yield cells


def _split(line: str, separator: str | None) -> list[str]:
    """Return the cells, without the empty ones that a spreadsheet adds after the second."""
    cells = line.replace('"', "").split(separator)
    return cells if len(cells) <= 2 or "".join(cells[2:]).strip() else cells[:2]


class EdgeList:
    def __init__(
        self, source: Source, columns: Columns, *, first_row: str, separator: str | None
    ) -> None:
        self._source, self._columns = source, columns
        self._first_row, self._separator = first_row, separator

    def first_pass(self) -> list[UnknownColumn]:
        if dumps.could_start_text_format(self._first_row):
            dumps.check_tabs(self._source, first_line=1, width=2, used=(0, 1), texts=())
        self._check_first_line()
        return []

    def _check_first_line(self) -> None:
        """Refuse a first line that may be a header. A later `u7` is evidence that `u1` is an id."""
        pairs = _pairs(self._source.readable_lines(), self._separator)
        first = next(pairs)
        if not all(map(_COULD_BE_NAME.fullmatch, first)):
            return
        patterns = {_DIGITS.sub("0", cell) for cell in first}
        headers = (first, list(self._columns.required))
        others = (_DIGITS.sub("0", cell) for pair in pairs if pair not in headers for cell in pair)
        ids = list(filter(is_handle, first))
        second = next(others, None)
        if second is None or second in patterns or Account.objects.filter(handle__in=ids).exists():
            return
        if patterns.isdisjoint(others):
            spacing = "\t" if "\t" in self._first_row else " "
            header = (self._separator or spacing).join(self._columns.required)
            raise UnreadableFile(
                f"The first line may be a header: {first[0]!r} and {first[1]!r} are not accounts, "
                "and no other edge has them. If it is one, add --column OURS=THEIRS for each "
                f"column. If it is an edge, put the line `{header}` above it."
            )

    def records(self) -> Iterator[Record]:
        separator, padding = self._separator, [""] * len(self._columns.optional)
        is_plain_id = _PLAIN_ID.fullmatch
        for number, line in enumerate(self._source.lines(), 1):
            cells = line.replace('"', "").split(separator)
            # Most lines need no other test.
            if len(cells) == 2 and (cells[0].isdigit() or is_plain_id(cells[0])):
                yield number, cells + padding
            elif record := self._other_line(number, line.strip(), padding):
                yield record

    def _other_line(self, number: int, text: str, padding: list[str]) -> Record | None:
        cells = _split(text, self._separator)
        if _NO_CELLS.fullmatch(text):
            return None
        if DECORATION.fullmatch(text):
            return not_a_row(number, text)
        if len(cells) != 2:
            return malformed(number, f"An edge is two ids, and this line has {len(cells)}.")
        if not all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in cells):
            return number, cells + padding
        if tuple(map(column_name, cells)) == self._columns.required:
            return None
        raise UnreadableFile(
            f"Line {number} looks like a header. Import that part by itself, or, if these are "
            f"ids, start the file with the header {','.join(self._columns.required)}."
        )
