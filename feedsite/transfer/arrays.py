"""A batch as numpy arrays, for rows so small that filtering in SQL costs more than storing."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from core.db.sql import Row, exists, int_array
from feedsite.transfer.batch import Batch, Refusal, as_csv, copying, fetch

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


class IdColumn:
    """A column of the app's ids. Each distinct id is looked up only once."""

    def __init__(self, cells: Sequence[str]) -> None:
        indexes = dict(zip(sorted(set(cells)), count()))
        self._count = len(indexes)
        self._csv = as_csv(enumerate(indexes))
        self._indexes = np.fromiter(map(indexes.__getitem__, cells), np.int64, len(cells))

    def stage(self, batch: Batch, table: str) -> None:
        """Copy the distinct ids into the column `cell` of a temporary table, in sorted order."""
        batch.stage(table, 'index int, cell text COLLATE "C"', self._csv)

    def look_up(self, source: str, *columns: str) -> Numbers:
        """Return each cell's values from a join with that table. A cell with no match gets 0."""
        found = fetch_numbers(source, "index", *columns)
        values = np.zeros((len(columns), self._count), np.int64)
        values[:, found[0]] = found[1:]
        return values[:, self._indexes]


class RowFilter:
    """Removes the rows that break each rule. A row is its line number, followed by its cells."""

    def __init__(self, batch: Batch, rows: Sequence[Row]) -> None:
        self._batch = batch
        self._rows = rows
        self._remaining = np.ones(len(rows), np.bool_)

    def refuse(self, which: Mask, reason: str) -> None:
        """Remove the rows and report them. Their cells fill the reason's `{0}` and `{1}`."""
        rows = (self._rows[index] for index in self._remove(which))
        self._batch.report(Refusal(line, reason.format(*cells)) for line, *cells in rows)

    def skip(self, which: Mask) -> None:
        self._batch.tally.skipped += len(self._remove(which))

    def distinct(self, first: Numbers, second: Numbers) -> Numbers:
        """Return the index of the first remaining row with each key, in key order."""
        indexes = np.flatnonzero(self._remaining)
        indexes = indexes[np.lexsort((second[indexes], first[indexes]))]
        changes = np.diff(first[indexes], prepend=0) | np.diff(second[indexes], prepend=0)
        return np.compress(changes != 0, indexes)

    def count_remaining(self, added: int) -> None:
        """Count `added` of the remaining rows as added, and the others as already present."""
        self._batch.tally.added += added
        self._batch.tally.present += int(self._remaining.sum()) - added

    def _remove(self, which: Mask) -> Numbers:
        indexes = np.flatnonzero(which & self._remaining)
        self._remaining[indexes] = False
        return indexes


def fetch_numbers(source: str, *columns: str) -> Numbers:
    """Return an array for each column, without making a Python object for each value."""
    packed = " || ".join(f"int8send({column})" for column in columns)
    [(data,)] = fetch(f"SELECT coalesce(string_agg({packed}, ''), '') FROM {source}")
    return np.frombuffer(data, ">i8").astype(np.int64).reshape(-1, len(columns)).T


def as_rows(**columns: Numbers) -> str:
    """Return a subquery that has one column for each array."""
    unnested = (f"unnest('{int_array(v.tolist())}'::bigint[]) AS {k}" for k, v in columns.items())
    return f"(SELECT {', '.join(unnested)}) given"


def present(table: str, among: Numbers, **key: Numbers) -> Numbers:
    """Return the indexes in `among` whose key is already in the table."""
    given = as_rows(index=among, **{column: values[among] for column, values in key.items()})
    same = " AND ".join(f"{column} = given.{column}" for column in key)
    [indexes] = fetch_numbers(f"{given} WHERE {exists(f'{table} WHERE {same}')}", "index")
    return np.asarray(indexes)


def copy_into(batch: Batch, table: str, **columns: NDArray[np.signedinteger]) -> None:
    """COPY the arrays in binary. Each array's integer size must be that of its column."""
    fields = [("count", ">i2")]
    for name, values in columns.items():
        fields += [(f"size of {name}", ">i4"), (name, f">i{values.itemsize}")]
    rows = np.empty(max(map(len, columns.values())), fields)
    rows["count"] = len(columns)
    for name, values in columns.items():
        rows[f"size of {name}"], rows[name] = values.itemsize, values
    with copying(f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)") as copy:
        copy.write(_COPY_HEADER + rows.tobytes() + _COPY_TRAILER)
    batch.written[table] += len(rows)
