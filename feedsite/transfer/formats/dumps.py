"""Recognizes the output of psql, pg_dump, mysql and mysqldump that is not CSV, and refuses it."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

import msgspec

from feedsite.transfer.formats.base import is_blank_or_comment
from feedsite.transfer.formats.stray_lines import DECORATION
from feedsite.transfer.source import MAX_LINE_LENGTH, Source, UnreadableFile

COMMANDS = """To export a table that can be imported:
  psql -c "\\copy (SELECT ...) TO 'FILE' WITH (FORMAT csv, HEADER)"
  mysql --batch --raw --skip-column-names --default-character-set=utf8mb4 \\
    -e "SET time_zone = '+00:00'; SELECT JSON_OBJECT('id', id, ...) FROM ..." > FILE"""

_SQL = re.compile(
    r"-- (PostgreSQL database|MySQL|MariaDB) dump|/\*M?![0-9]|COPY .* FROM stdin;"
    r"|(INSERT INTO|CREATE TABLE) \S+ (\(|VALUES)"
)
_DRAWN = re.compile(r"(\+-+)+\+\s*$|-\[ RECORD 1 \]|\*+ 1\. row \*")
_PSQL_RULE = re.compile(r"-{3,}(\+-+)*\s*")
_PSQL_FOOTER = re.compile(r"\([0-9]+ rows?\)\s*\Z")

_BACKSLASH = re.compile(r"\\")
_SPECIAL = [_BACKSLASH, *map(re.compile, ('"', "NULL", r"\r(?!\n)"))]
_ESCAPED = re.compile(r"(?:[^\\]++|\\[\\0bfnrtv])*+")
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_UNCLOSED = re.compile(r'"(?:[^"]++|"")*+')
_NULL = "\\N"


def check_preamble(line: str) -> None:
    """Check a line that is not below a header."""
    if _SQL.match(line):
        raise refusal("This is an SQL dump, not a table.")
    if _DRAWN.match(line):
        raise _drawn_table()


def check_under_header(line: str) -> None:
    if _PSQL_RULE.fullmatch(line):
        raise _drawn_table()


def check_footer(source: Source) -> None:
    if source.may_hold(_PSQL_FOOTER):
        [last] = deque(filter(str.strip, source.readable_lines()), maxlen=1)
        if _PSQL_FOOTER.match(last):
            raise refusal("This is psql's unaligned output, which quotes no cell.")


def check_json(source: Source) -> None:
    """Refuse JSON Lines in which every backslash could have been doubled by a dump."""
    if not source.may_hold(_BACKSLASH):
        return
    first_sign = 0
    for number, line in enumerate(source.readable_lines(), 1):
        if line.startswith("#"):
            return
        if "\\" not in line:
            continue
        if "\\" not in line.replace("\\\\", "") and _is_json(line.replace("\\\\", "\\")):
            first_sign = first_sign or number
        elif _is_json(line):
            return
    if first_sign:
        raise refusal(
            f"Every backslash is doubled, as on line {first_sign}, so this looks like JSON in the "
            'text format of psql or mysql. psql -At -c "SELECT ..." > FILE writes it unchanged. '
            "If the backslashes are meant, start the file with the line `#`."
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
    """Refuse tab-separated rows that could be a dump, if that reading would give other values.

    A dump escapes with backslashes and takes quotes as text. TSV does the opposite.
    """
    if not source.may_hold(*_SPECIAL):
        return
    first_sign = signs = quoted_rows = unclosed_on = 0
    could_be_dump = True
    for number, line in _rows(source, first_line):
        cells = line.rstrip("\r\n").split("\t")
        if len(cells) != width:
            is_stray = is_blank_or_comment(line) or DECORATION.fullmatch(line.strip())
            could_be_dump, unclosed_on = could_be_dump and bool(is_stray), 0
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
        if could_be_dump and _reads_two_ways(cells, used=used, texts=texts):
            first_sign, signs = first_sign or number, signs + 1
    if could_be_dump and signs > quoted_rows:
        raise _text_format(
            f"Line {first_sign} has a backslash, a quote or a NULL that TSV reads differently."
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


def _reads_two_ways(cells: list[str], *, used: Collection[int], texts: Collection[int]) -> bool:
    return any(
        "\r" in cell
        or (cell.startswith('"') and (place in used or not _QUOTED.fullmatch(cell)))
        or ("\\" in cell and cell != _NULL and place in used)
        or (cell == "NULL" and place in texts)
        for place, cell in enumerate(cells)
    )


def _drawn_table() -> UnreadableFile:
    return refusal("This table was drawn for a terminal, so its values are padded and wrapped.")


def _text_format(evidence: str) -> UnreadableFile:
    return refusal(
        f"This looks like the text format of psql or mysql. {evidence} "
        "If the file is TSV with CSV's quoting, put the names in its header in double quotes."
    )


def refusal(cause: str) -> UnreadableFile:
    return UnreadableFile(f"{cause} None of it was read.\n{COMMANDS}")
