"""A graph with no header: two ids on each line."""

import re
from collections.abc import Iterator

from feedsite.transfer.cells import PLACEHOLDERS
from feedsite.transfer.columns import Columns, column_name
from feedsite.transfer.formats import dumps
from feedsite.transfer.formats.base import Record, malformed
from feedsite.transfer.formats.stray_lines import DECORATION, not_a_row, refuse_closing_total
from feedsite.transfer.source import Source, UnreadableFile
from feedsite.transfer.unknown_columns import UnknownColumn

SEPARATORS = (",", ";", None)

# A blank line, a spreadsheet's empty row, a comment, or Excel's note of the separator.
_NO_CELLS = re.compile(r"[,;]*|#.*|sep=.?")
# One such name makes a line a header. Words that people also use as ids need a second one.
_COLUMN_NAME = re.compile(
    r"\ufeff?((follow(er|ee|ed|ing)|source|target|src|dst|from|to|user|account|friend)"
    r"(_?(user|account|node))?(_?id)?|\w+_(u?id|uuid|username|handle))",
    re.IGNORECASE,
)
_PLAIN_ID = re.compile(rf"(?!(?:{_COLUMN_NAME.pattern})$)\w[\w.@-]*", re.IGNORECASE)
_COLUMN_WORD = re.compile(
    r"((follow|subscri|publish|lead|watch|friend|request|receiv|recipient|sender|creator)\w*"
    r"|fan|idol|actor|author|owner|member|reader|viewer|channel|profile|person|subject|object"
    r"|parent|child|who|whom|head|tail|left|right|start|end|origin|dest|destination|ego|alter"
    r"|name|username|handle|login|email|acct|node|vertex|u?id)s?"
    r"|(node|vertex|col|column|field|u?id)_?[012ab]|(user|account|person)_?[ab]",
    re.IGNORECASE,
)
_SHAPES_OF_IDS = [
    re.compile(shape) for shape in (r"-?[0-9]+", r"[0-9a-fA-F-]{16,}", r".*[0-9].*", r".*@.*")
]


def is_edge_list(content: list[str], separator: str | None) -> bool:
    """Another system's header would become two accounts, and its edges may point the other way."""
    content = [line for line in content if not _NO_CELLS.fullmatch(line.strip())]
    rows = ([cell.strip() for cell in _split(line, separator)] for line in content)
    pairs = [cells for cells in rows if len(cells) == 2]
    if not pairs or len(pairs) * 2 < len(content):
        return False
    first, *rest = pairs
    # psql writes a column of booleans as `t` and `f`.
    has_flags = any({pair[end] for pair in pairs} == {"t", "f"} for end in (0, 1))
    return not has_flags and not _is_header(first, rest)


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    names = [column_name(cell) for cell in first]
    if any(map(_COLUMN_NAME.fullmatch, names)) or any(" " in cell for cell in first):
        return True
    others = {cell for pair in rest if pair != first for cell in pair} - PLACEHOLDERS - {""}
    if not others or others.intersection(first):
        return False
    return all(map(_COLUMN_WORD.fullmatch, names)) or any(
        all(map(shape.fullmatch, others)) and not any(map(shape.fullmatch, first))
        for shape in _SHAPES_OF_IDS
    )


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

    def survey(self) -> list[UnknownColumn]:
        if dumps.could_start_text_format(self._first_row):
            dumps.check_tabs(self._source, first_line=1, width=2, used=(0, 1), texts=())
        return []

    def records(self) -> Iterator[Record]:
        return refuse_closing_total(self._records())

    def _records(self) -> Iterator[Record]:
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
            f"Line {number} reads like a header. Import that part by itself, or, if these are "
            f"ids, start the file with the header {','.join(self._columns.required)}."
        )
