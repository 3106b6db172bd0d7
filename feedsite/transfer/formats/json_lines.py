"""JSON Lines: one object on each line."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from core.errors import Malformed
from feedsite.transfer.columns import Columns, column_name
from feedsite.transfer.formats import dumps
from feedsite.transfer.formats.records import Record, is_blank_or_comment, malformed
from feedsite.transfer.options import ReadOptions
from feedsite.transfer.source import Source, UnreadableFile
from feedsite.transfer.unknown_columns import UnknownColumn

MAX_KEYS = 1_000

_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_NOT_JSON = (msgspec.DecodeError, RecursionError)


class JsonLines:
    def __init__(self, source: Source, columns: Columns, options: ReadOptions) -> None:
        self._source, self._columns, self._options = source, columns, options
        self._theirs: dict[str, str] = {}

    def first_pass(self) -> list[UnknownColumn]:
        """Any line can have a new key, so this reads every line."""
        dumps.check_json(self._source)
        found = self._collect_keys()
        mapped, ignored = self._options.mapped, self._options.ignored
        self._theirs = self._columns.match(found, mapped=mapped, ignored=ignored)
        if missing := [name for ours, name in mapped.items() if ours not in self._theirs]:
            raise UnreadableFile(f"No line has the key `{missing[0]}`, which --column names.")
        known = (set(self._theirs.values()) - self._columns.unconfirmed(mapped)) | ignored
        return [column for name, column in found.items() if name not in known]

    def records(self) -> Iterator[Record]:
        # Most lines have the same keys as the line before.
        find_keys = lru_cache(maxsize=64)(self._find_keys)
        for number, line in enumerate(self._source.lines(), 1):
            if is_blank_or_comment(line):
                continue
            try:
                row = _OBJECT.decode(line)
                keys = find_keys(tuple(row))
                yield number, [self._cell(row[key], name) if key else "" for name, key in keys]
            except _NOT_JSON as error:
                yield malformed(number, f"Each line must be one JSON object: {error}.")
            except Malformed as problem:
                yield number, problem

    def _collect_keys(self) -> dict[str, UnknownColumn]:
        options = self._options
        read = {options.mapped.get(name, name) for name in self._columns.names}
        known = (read - self._columns.unconfirmed(options.mapped)) | options.ignored
        by_name: dict[str, UnknownColumn] = {}
        by_key: dict[str, UnknownColumn] = {}
        decided: set[str] = set()
        for line in self._source.readable_lines():
            try:
                row = _OBJECT.decode(line)
            except _NOT_JSON:
                continue
            if decided.issuperset(row):
                continue
            for key in (key for key in row if key not in decided):
                if key not in by_key:
                    if len(by_key) == MAX_KEYS:
                        raise UnreadableFile(f"The lines have over {MAX_KEYS:,} different keys.")
                    name = column_name(key)
                    by_key[key] = by_name.setdefault(name, UnknownColumn(name))
                column = by_key[key]
                column.note(str(row[key], "utf-8").strip('"'))
                if column.name in known or not column.needs_values:
                    decided.add(key)
        return by_name

    def _find_keys(self, keys: tuple[str, ...]) -> list[tuple[str, str | None]]:
        """Return each of our columns with the key that holds it, if the line has one."""
        names = [column_name(key) for key in keys]
        for name in self._theirs.values():
            if names.count(name) > 1:
                raise Malformed("row_malformed", f"This line has the key `{name}` twice.")
        by_name = dict(zip(names, keys, strict=True))
        present = {ours: by_name.get(theirs) for ours, theirs in self._theirs.items()}
        return [(ours, present.get(ours)) for ours in self._columns.names]

    def _cell(self, raw: msgspec.Raw, name: str) -> str:
        """Decode only strings. Other values stay as written, so a long number loses no digits."""
        text = str(raw, "utf-8")
        if text[0] == '"':
            return msgspec.json.decode(text, type=str)
        if text[0] in "[{" and name not in self._columns.structured:
            raise Malformed("invalid_field", f"`{name}` cannot be an object or an array.")
        if text[0] in "tf" and name in self._columns.ids:
            raise Malformed("invalid_field", f"`{name}` is {text}, which is not an id.")
        return "" if text == "null" else text
