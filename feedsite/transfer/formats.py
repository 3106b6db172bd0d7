"""Lines of CSV, TSV, JSON Lines or an edge list as records of one shape."""

import csv
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import msgspec

from core.errors import Malformed
from feedsite.transfer.source import MAX_LINE_LENGTH, UnreadableFile

# A line number, with a cell for each column ("" if it has no value) or with why there are none.
Record = tuple[int, Sequence[str] | Malformed]

_OPENING_LINES = 100
_DELIMITERS = ",;\t|"
_POSTGRESQL_NULL = "\\N"
_JSON_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_JSON_ARRAY = re.compile(r"\s*\[\s*(\{|$)")
_NAME_FOR_AN_EDGE_END = re.compile(
    r"(follow(er|ee|ed|ing)|source|target|src|dst|from|to|user|account|friend)"
    r"(_?(user|account|node))?(_?id)?"
)
# A Markdown fence, the rule under a heading, psql's footer, or the end of a dump's COPY.
_DECORATION = re.compile(r"(```|~~~)[\w ]*|[+:| ]*[-=]{3}[-=+:| ]*|\([0-9]+ rows?\)|\\\.")
_CLOSING_WORDS = frozenset(
    spell(word) + colon
    for word in ("total", "totals", "subtotal", "sum", "count", "end", "eof")
    for spell in (str.lower, str.title, str.upper)
    for colon in ("", ":")
)
_FIGURES = re.compile(r"[0-9.,\s]*")

csv.field_size_limit(MAX_LINE_LENGTH)


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    structured: tuple[str, ...] = ()
    """Those that JSON Lines may fill with an object or an array."""
    edge_list: bool = False
    """Whether a file with no header holds the two required columns."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional


def read_records(lines: Iterator[str], columns: Columns) -> Iterator[Record]:
    """Tell the format from the opening lines, and read the file in it."""
    opening = list(islice(lines, _OPENING_LINES))
    lines = chain(opening, lines)
    content = [line for line in opening if not _is_blank_or_comment(line)]
    if not content:
        raise UnreadableFile("The file is empty, or opens with nothing but comments.")
    if content[0].lstrip().startswith("{"):
        return _read_json_lines(lines, columns)
    if _JSON_ARRAY.match(content[0]):
        raise UnreadableFile("This is a JSON array. Write one object on each line: jq -c '.[]'")

    missing = columns.required
    for number, line in enumerate(opening, 1):
        if _is_blank_or_comment(line):
            continue
        for delimiter in _DELIMITERS + (" " if columns.edge_list else ""):
            header = _column_names(line, delimiter)
            absent = tuple(name for name in columns.required if name not in header)
            if not absent:
                table = _read_table(islice(lines, number - 1, None), columns, delimiter, number)
                return _refuse_closing_total(table)
            missing = min(missing, absent, key=len)

    if columns.edge_list:
        for separator in (",", ";", None):
            if _is_edge_list(content, separator):
                return _refuse_closing_total(_read_edge_list(lines, separator))
    raise UnreadableFile(
        f"The file needs a header with the columns {', '.join(columns.required)}. "
        f"Not found: {', '.join(missing)}."
    )


def _is_blank_or_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _column_name(spelling: str) -> str:
    return "_".join(spelling.strip('" \t\r\n').lower().replace("-", " ").split())


def _column_names(line: str, delimiter: str) -> list[str]:
    return [_column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])]


def _read_table(
    lines: Iterator[str], columns: Columns, delimiter: str, header_line: int
) -> Iterator[Record]:
    heading = next(lines)
    header = _column_names(heading, delimiter)
    for name in columns.names:
        if header.count(name) > 1:
            raise UnreadableFile(f"The header has the column `{name}` twice.")
    width = len(header)
    places = [header.index(name) if name in header else width for name in columns.names]
    padding = [""] * (width + 1)
    # A post may begin with a space, so one is padding only if the header has it too.
    spaced = f"{delimiter} " in heading
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while True:
        number = header_line + reader.line_num + 1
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
            last = header_line + reader.line_num
            yield _malformed(number, f"The quotes from here to line {last} do not pair up.")
            continue
        text = "".join(cells).strip()
        if _DECORATION.fullmatch(text):
            yield _not_a_row(number, text)
        elif any(cells[width:]):
            detail = f"There are {len(cells)} cells for {width} columns. Is a value unquoted?"
            yield _malformed(number, detail)
        elif text:
            # Excel and people both leave off a row's last cells when they are empty.
            cells += padding
            yield number, ["" if cells[n] == _POSTGRESQL_NULL else cells[n] for n in places]


def _read_json_lines(lines: Iterable[str], columns: Columns) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if _is_blank_or_comment(line):
            continue
        try:
            values = {_column_name(key): raw for key, raw in _JSON_OBJECT.decode(line).items()}
            yield number, [_json_cell(values.get(name), name, columns) for name in columns.names]
        except (msgspec.DecodeError, RecursionError) as error:
            yield _malformed(number, f"Each line must be one JSON object: {error}.")
        except Malformed as problem:
            yield number, problem


def _json_cell(raw: msgspec.Raw | None, name: str, columns: Columns) -> str:
    """Keep all but strings as they were written, so that a long number loses no digits."""
    text = "null" if raw is None else str(raw, "utf-8")
    if text[0] == '"':
        return msgspec.json.decode(text, type=str)
    if text[0] in "[{" and name not in columns.structured:
        raise Malformed("invalid_field", f"`{name}` cannot be an object or an array.")
    return "" if text == "null" else text


def _is_edge_list(content: list[str], separator: str | None) -> bool:
    pairs = [cells for line in content if len(cells := line.split(separator)) == 2]
    if len(pairs) * 2 < len(content):
        return False
    # Another system's header would become two accounts, and its edges may point the other way.
    return not any(_NAME_FOR_AN_EDGE_END.fullmatch(_column_name(cell)) for cell in pairs[0])


def _read_edge_list(lines: Iterable[str], separator: str | None) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if _is_blank_or_comment(line):
            continue
        cells = line.replace('"', "").split(separator)
        if _DECORATION.fullmatch(text := line.strip()):
            yield _not_a_row(number, text)
        elif len(cells) == 2:
            yield number, cells
        else:
            yield _malformed(number, f"An edge is two ids, and this line has {len(cells)}.")


def _refuse_closing_total(records: Iterator[Record]) -> Iterator[Record]:
    """Hold back a row that reads like a total, until another row shows that it is an id."""
    held: list[Record] = []
    for record in records:
        _, cells = record
        if isinstance(cells, Malformed):
            yield record
            continue
        while held:
            yield held.pop()
        if cells[0] in _CLOSING_WORDS and _FIGURES.fullmatch("".join(cells[1:])):
            held.append(record)
        else:
            yield record
    for number, _ in held:
        advice = "If it is not one, move it up, or import it as JSON Lines."
        yield _malformed(number, f"This last row reads like a total. {advice}")


def _not_a_row(number: int, text: str) -> Record:
    return _malformed(number, f"{reprlib.repr(text)} is a fence, a rule or a footer, not a row.")


def _malformed(number: int, detail: str) -> Record:
    return number, Malformed("row_malformed", detail)
