"""Detects a file's format from its first lines, and reads the file in two passes."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice, takewhile
from typing import IO

from core.errors import Problem
from feedsite.transfer import times
from feedsite.transfer.columns import Columns
from feedsite.transfer.formats import dumps
from feedsite.transfer.formats.edge_list import SEPARATORS, EdgeList, is_edge_list
from feedsite.transfer.formats.json_lines import JsonLines
from feedsite.transfer.formats.records import Record, is_blank_or_comment, refuse_final_total
from feedsite.transfer.formats.table import Table, split
from feedsite.transfer.options import ReadOptions
from feedsite.transfer.source import Source, UnreadableFile

_OPENING_LINES = 100
_DELIMITERS = ",;\t|"
_JSON_ARRAY = re.compile(r"\s*\[\s*(\{|$)")
_ONE_WORD = re.compile(r"\s*\S+\s*")


class Reader:
    """The constructor makes the first pass. It refuses a file that would be misread, and finds
    the unknown columns. `records` makes the second pass.
    """

    def __init__(self, source: Source, columns: Columns, options: ReadOptions) -> None:
        self._columns, self._time_format = columns, options.time_format
        self._format = _detect(source, columns, options)
        self.unknown = self._format.first_pass()
        read = columns.unconfirmed(options.mapped)
        self.unknown_names = [c.name or "(no name)" for c in self.unknown if c.name not in read]

    def records(self) -> Iterator[Record]:
        records = self._format.records()
        if not isinstance(self._format, JsonLines):
            records = refuse_final_total(records)
        if not self._time_format:
            return records
        return (self._with_iso_times(record, self._time_format) for record in records)

    def _with_iso_times(self, record: Record, time_format: str) -> Record:
        number, cells = record
        if isinstance(cells, Problem):
            return record
        try:
            return number, [
                times.reformat(cell, name, time_format)
                if name in self._columns.times and cell.strip()
                else cell
                for name, cell in zip(self._columns.names, cells, strict=True)
            ]
        except Problem as problem:
            return number, problem


@contextmanager
def open_reader(file: IO[bytes], columns: Columns, options: ReadOptions) -> Iterator[Reader]:
    """A pipe can be read only once, so it is copied to a temporary file."""
    with nullcontext(file) if file.seekable() else tempfile.TemporaryFile() as seekable:
        if seekable is not file:
            shutil.copyfileobj(file, seekable)
        yield Reader(Source(seekable, options.encoding), columns, options)


def _detect(source: Source, columns: Columns, options: ReadOptions) -> Table | EdgeList | JsonLines:
    opening = list(islice(source.lines(), _OPENING_LINES))
    content = [line for line in opening if not is_blank_or_comment(line)]
    if not content:
        raise UnreadableFile("The file is empty, or starts with nothing but comments.")
    if content[0].lstrip().startswith("{"):
        return JsonLines(source, columns, options)
    if _JSON_ARRAY.match(content[0]):
        raise UnreadableFile("This is a JSON array. Write one object on each line: jq -c '.[]'")

    closest: Table | None = None
    for number, line in enumerate(opening, 1):
        if is_blank_or_comment(line):
            continue
        dumps.check_preamble(line)
        for delimiter in _DELIMITERS + (" " if columns.edge_list else ""):
            table = Table(source, columns, options, number=number, line=line, delimiter=delimiter)
            if table.missing:
                closest = min(closest or table, table, key=lambda table: len(table.missing))
            elif not _continues_rows(opening[:number], delimiter):
                dumps.check_under_header("".join(opening[number : number + 1]))
                return table

    if sum(line.startswith('{"') for line in content) * 2 >= len(content):
        return JsonLines(source, columns, options)
    if columns.edge_list and not options.mapped:
        for separator in SEPARATORS:
            if is_edge_list(content, separator):
                return EdgeList(source, columns, first_row=content[0], separator=separator)
    raise UnreadableFile(
        f"The file needs a header with the columns {', '.join(columns.required)}. "
        f"Not found: {', '.join(closest.missing if closest else columns.required)}. "
        f"If its header has other names for them, add --column OURS=THEIRS.\n{dumps.COMMANDS}"
    )


def _continues_rows(lines: list[str], delimiter: str) -> bool:
    """Return whether the last line belongs to a table that began above it, so is not its header.

    Otherwise the rows above would be dropped as a title.
    """
    block = takewhile(lambda line: not is_blank_or_comment(line), reversed(lines))
    last, *above = (split(line, delimiter) for line in block)
    if len(last) < 2 or not above or any(len(cells) != len(last) for cells in above):
        return False
    return all(map(_ONE_WORD.fullmatch, above[-1]))
