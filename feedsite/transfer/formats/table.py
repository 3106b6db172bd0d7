"""CSV and TSV with a header."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from core.errors import Problem
from feedsite.transfer.cells import NULLS
from feedsite.transfer.columns import Columns, column_name
from feedsite.transfer.formats import dumps
from feedsite.transfer.formats.records import DECORATION, Record, malformed, not_a_row
from feedsite.transfer.options import ReadOptions
from feedsite.transfer.source import MAX_LINE_LENGTH, Source, UnreadableFile
from feedsite.transfer.unknown_columns import UnknownColumn

_ROWS_BETWEEN_DECISIONS = 1_000

csv.field_size_limit(MAX_LINE_LENGTH)


def split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter), [])


class Table:
    """Reads the file with the given line as its header."""

    def __init__(
        self,
        source: Source,
        columns: Columns,
        options: ReadOptions,
        *,
        number: int,
        line: str,
        delimiter: str,
    ) -> None:
        self._source, self._columns, self._ignored = source, columns, options.ignored
        self._header_number, self._header_line, self._delimiter = number, line, delimiter
        self._unconfirmed = columns.unconfirmed(options.mapped)
        self.header = [column_name(cell) for cell in split(line, delimiter)]
        found = columns.match(self.header, mapped=options.mapped, ignored=options.ignored)
        self._indexes = {ours: self.header.index(theirs) for ours, theirs in found.items()}
        needed = dict.fromkeys([*columns.required, *options.mapped])
        self.missing = [options.mapped.get(name, name) for name in needed if name not in found]

    def first_pass(self) -> list[UnknownColumn]:
        used = set(self._indexes.values())
        for index in used:
            if self.header.count(self.header[index]) > 1:
                raise UnreadableFile(f"The header has the column `{self.header[index]}` twice.")
        dumps.check_footer(self._source)
        if dumps.could_start_text_format(self._header_line) and self._delimiter == "\t":
            texts = {self._indexes[name] for name in self._columns.texts if name in self._indexes}
            start, width = self._header_number + 1, len(self.header)
            dumps.check_tabs(self._source, first_line=start, width=width, used=used, texts=texts)
        # No dump quotes its header.
        if self._columns.texts and '"' not in self._header_line:
            self._check_line_breaks()
        unknown = {
            index: UnknownColumn(name)
            for index, name in enumerate(self.header)
            if (index not in used or name in self._unconfirmed) and name not in self._ignored
        }
        # The second pass stops at the same error, and reports it.
        with suppress(UnreadableFile):
            self._note_values(unknown)
        return list(unknown.values())

    def _check_line_breaks(self) -> None:
        lines = islice(self._source.readable_lines(), self._header_number, None)
        reader = csv.reader(lines, delimiter=self._delimiter)
        with suppress(csv.Error):
            if dumps.SplitRows(self._columns, self._indexes, len(self.header)).occur_in(reader):
                raise dumps.refusal(
                    f"Line {self._header_number + reader.line_num} looks like the rest of a row "
                    "that an unquoted line break has split, as in psql's unaligned output. "
                    "If no row is split, put the names in the header in double quotes."
                )

    def _note_values(self, unknown: dict[int, UnknownColumn]) -> None:
        """Read the values of unknown columns, until more values would change no decision."""
        undecided = list(unknown.items())
        for count, (_, cells) in enumerate(self._rows()):
            if count % _ROWS_BETWEEN_DECISIONS == 0:
                undecided = [(index, column) for index, column in undecided if column.needs_values]
                if not undecided:
                    return
            if not isinstance(cells, Problem):
                for index, column in undecided:
                    column.note(cells[index])

    def records(self) -> Iterator[Record]:
        names, texts = self._columns.names, self._columns.texts
        indexes = [self._indexes.get(name, len(self.header)) for name in names]
        nulls = [("\\N",) if name in texts else NULLS for name in names]
        pick = itemgetter(*indexes)
        for number, cells in self._rows():
            if isinstance(cells, Problem):
                yield number, cells
            elif NULLS.isdisjoint(cells):
                yield number, pick(cells)
            else:
                pairs = zip(pick(cells), nulls, strict=True)
                yield number, ["" if cell in null else cell for cell, null in pairs]

    def _rows(self) -> Iterator[Record]:
        """Yield the file's own cells, followed by at least one empty cell."""
        width, offset = len(self.header), self._header_number
        padding = [""] * (width + 1)
        names = set(self.header).union(*map(self._columns.spellings, self._columns.names))
        first_cells = self._spellings(names)
        # A post may begin with a space, so spaces are skipped only if the header has them too.
        spaced = f"{self._delimiter} " in self._header_line
        lines = islice(self._source.lines(), offset, None)
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=spaced, strict=True)
        while True:
            number = offset + reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                # The rest of such a cell would be read as rows.
                if "field limit" in str(error):
                    raise UnreadableFile(
                        f"A cell on line {number} has over {MAX_LINE_LENGTH:,} characters. "
                        "Is a closing quote missing?"
                    ) from None
                last = offset + reader.line_num
                yield malformed(number, f"The quotes from here to line {last} do not pair up.")
                continue
            text = "".join(cells).strip()
            if not text:
                continue
            if cells[0] in first_cells and self._repeats_header(number, cells, names):
                continue
            if DECORATION.fullmatch(text):
                yield not_a_row(number, text)
            elif any(cells[width:]):
                detail = f"There are {len(cells)} cells for {width} columns. Is a value unquoted?"
                yield malformed(number, detail)
            else:
                # Excel and people both omit a row's last cells when they are empty.
                yield number, cells + padding

    def _spellings(self, names: set[str]) -> set[str]:
        """Return the first cells that a header further down the file could have."""
        written = {*split(self._header_line, self._delimiter), *names}
        cased = {spell(name) for name in written for spell in (str, str.upper, str.title)}
        return cased | {form.format(name) for name in cased for form in ("\ufeff{}", '\ufeff"{}"')}

    def _repeats_header(self, number: int, cells: list[str], names: set[str]) -> bool:
        """Files that were concatenated have more than one header."""
        row = [column_name(cell) for cell in cells]
        if row == self.header:
            return True
        filled = set(row) - {""}
        if len(filled) > 1 and filled <= names:
            raise UnreadableFile(
                f"Line {number} is a header with other columns. Import that part by itself."
            )
        return False
