"""Recognizes the output of psql, pg_dump, mysql and mysqldump that is not CSV, and refuses it."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

import msgspec

from feedsite.transfer.cells import FLAGS
from feedsite.transfer.columns import Columns
from feedsite.transfer.formats.records import DECORATION, TOTAL_WORDS, is_blank_or_comment
from feedsite.transfer.source import MAX_LINE_LENGTH, Source, UnreadableFile

COMMANDS = """To export a table that can be imported:
  psql -c "\\copy (SELECT ...) TO 'FILE' WITH (FORMAT csv, HEADER)"
  mysql --batch --raw --skip-column-names --default-character-set=utf8mb4 \\
    -e "SET time_zone = '+00:00'; SELECT JSON_OBJECT('id', id, ...) FROM ..." > FILE"""

_FOR_TERMINAL = "This table was formatted for a terminal, so its values are padded and wrapped."
_SQL = re.compile(
    r"-- (PostgreSQL database|MySQL|MariaDB) dump|/\*M?![0-9]|COPY .* FROM stdin;"
    r"|(INSERT INTO|CREATE TABLE) \S+ (\(|VALUES)"
)
_BORDER = re.compile(r"(\+-+)+\+\s*$|-\[ RECORD 1 \]|\*+ 1\. row \*")
_PSQL_RULE = re.compile(r"-{3,}(\+-+)*\s*")
_PSQL_FOOTER = re.compile(r"\([0-9]+ rows?\)\s*\Z")

_BACKSLASH = re.compile(r"\\")
_SPECIAL = [_BACKSLASH, *map(re.compile, ('"', "NULL", r"\r(?!\n)"))]
_ESCAPED = re.compile(r"(?:[^\\]++|\\[\\0bfnrtv])*+")
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]++|"")*+')
_NULL = "\\N"
_ID = re.compile(r"\s*\S+\s*")
_TIME = re.compile(r".*[0-9].*")


def check_preamble(line: str) -> None:
    """Check a line that is the header or comes before it."""
    if _SQL.match(line):
        raise refusal("This is an SQL dump, not a table.")
    if _BORDER.match(line):
        raise refusal(_FOR_TERMINAL)


def check_under_header(line: str) -> None:
    if _PSQL_RULE.fullmatch(line):
        raise refusal(_FOR_TERMINAL)


def check_footer(source: Source) -> None:
    if source.may_hold(_PSQL_FOOTER):
        [last] = deque(filter(str.strip, source.readable_lines()), maxlen=1)
        if _PSQL_FOOTER.match(last):
            raise refusal("This is psql's unaligned output, which quotes no cell.")


def check_json(source: Source) -> None:
    """Refuse JSON Lines in which every backslash could have been doubled by a dump."""
    if not source.may_hold(_BACKSLASH):
        return
    first_match = 0
    for number, line in enumerate(source.readable_lines(), 1):
        if line.startswith("#"):
            return
        if "\\" not in line:
            continue
        if "\\" not in line.replace("\\\\", "") and _is_json(line.replace("\\\\", "\\")):
            first_match = first_match or number
        elif _is_json(line):
            return
    if first_match:
        raise refusal(
            f"Every backslash is doubled, as on line {first_match}, so this looks like JSON in the "
            'text format of psql or mysql. psql -At -c "SELECT ..." > FILE writes it unchanged. '
            "If the backslashes are correct, start the file with the line `#`."
        )


def _is_json(line: str) -> bool:
    try:
        msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def could_start_text_format(line: str) -> bool:
    """No dump quotes its header, or ends a line with a carriage return alone."""
    return "\t" in line and '"' not in line and not line.endswith("\r")


def check_tabs(
    source: Source, *, first_line: int, width: int, used: Collection[int], texts: Collection[int]
) -> None:
    """Refuse tab-separated rows that could be a dump, if a dump's rules would give other values.

    A dump escapes with backslashes and treats quotes as text. TSV does the opposite.
    """
    if not source.may_hold(*_SPECIAL):
        return
    first_match = matches = quoted_rows = unclosed_on = 0
    could_be_dump = True
    for number, line in _rows(source, first_line):
        cells = line.rstrip("\r\n").split("\t")
        if len(cells) != width:
            is_not_row = is_blank_or_comment(line) or DECORATION.fullmatch(line.strip())
            could_be_dump, unclosed_on = could_be_dump and bool(is_not_row), 0
            continue
        if unclosed_on:
            raise _text_format(f"A quote on line {unclosed_on} would join rows into one.")
        if "\\" in line and not all(c == _NULL or _ESCAPED.fullmatch(c) for c in cells):
            could_be_dump = False
        if '"' in line:
            unclosed_on = number if any(map(_UNCLOSED.fullmatch, cells)) else 0
            if any(_is_quoted_as_csv(cell, line) for cell in cells):
                quoted_rows += 1
                continue
        if could_be_dump and _is_ambiguous(cells, used=used, texts=texts):
            first_match, matches = first_match or number, matches + 1
    if could_be_dump and matches > quoted_rows:
        raise _text_format(
            f"Line {first_match} has a backslash, a quote or a NULL that TSV reads differently."
        )


def _rows(source: Source, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield lines that end in a line feed, because mysql does not escape a carriage return."""
    row = ""
    for number, line in islice(enumerate(source.readable_lines(), 1), first_line - 1, None):
        row += line
        if not line.endswith("\r") or len(row) > MAX_LINE_LENGTH:
            yield number, row
            row = ""
    if row:
        yield number, row


def _is_quoted_as_csv(cell: str, line: str) -> bool:
    """A CSV writer quotes a cell that has quotes. Excel also quotes one that has commas."""
    quoted = _QUOTED.fullmatch(cell)
    return bool(quoted and ('"' in quoted[1] or ("," in cell and line.endswith("\r\n"))))


def _is_ambiguous(cells: list[str], *, used: Collection[int], texts: Collection[int]) -> bool:
    return any(
        "\r" in cell
        or (cell.startswith('"') and (index in used or not _QUOTED.fullmatch(cell)))
        or ("\\" in cell and cell != _NULL and index in used)
        or (cell == "NULL" and index in texts)
        for index, cell in enumerate(cells)
    )


def _text_format(evidence: str) -> UnreadableFile:
    return refusal(
        f"This looks like the text format of psql or mysql. {evidence} "
        "If the file is TSV with CSV's quoting, put the names in its header in double quotes."
    )


def refusal(cause: str) -> UnreadableFile:
    return UnreadableFile(f"{cause} None of it was read.\n{COMMANDS}")


class SplitRows:
    """Distinguishes a row split by an unquoted line break from one that omits its empty cells."""

    def __init__(self, columns: Columns, indexes: Mapping[str, int], width: int) -> None:
        self._width = width
        patterns = dict.fromkeys(columns.ids, _ID) | dict.fromkeys(columns.times, _TIME)
        self._patterns = {
            indexes[name]: patterns[name] for name in columns.required if name in patterns
        }
        self._flags = [indexes[name] - width for name in columns.flags if name in indexes]
        free = (*columns.texts, *columns.structured)
        self._not_text = {index for name, index in indexes.items() if name not in free}

    def occur_in(self, rows: Iterable[list[str]]) -> bool:
        """Return whether a line continues a text from the row above. Reading stops there."""
        above: list[str] = []
        for cells in rows:
            if len(cells) < self._width or len(above) < self._width:
                text = "".join(cells).strip()
                if not text or DECORATION.fullmatch(text) or cells[0] in TOTAL_WORDS:
                    continue
                if self._ends_in_text(above) and not self._is_row(cells):
                    return True
            if len(cells) > 1:
                above = cells
        return False

    def _ends_in_text(self, cells: list[str]) -> bool:
        """A text with unquoted commas continues into the cells after its own."""
        last = max((index for index, cell in enumerate(cells) if cell), default=0)
        ending = enumerate(cells[last:], last)
        return any(index not in self._not_text or cell.startswith(" ") for index, cell in ending)

    def _is_row(self, cells: list[str]) -> bool:
        """The rest of a split row lacks an id or a time, or its flags line up from the right."""
        if len(cells) < self._width and any(
            cells[index] and cells[index].lower() in FLAGS
            for index in self._flags
            if len(cells) > -index
        ):
            return False
        patterns = self._patterns.items()
        return all(
            index < len(cells) and pattern.fullmatch(cells[index]) for index, pattern in patterns
        )
