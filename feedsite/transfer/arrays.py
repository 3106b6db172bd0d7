"""A batch as numpy arrays, for rows so small that sifting them in SQL costs more than storing."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from core.db.sql import Row, exists, int_array
from feedsite.transfer.batch import Batch, as_csv, copying, fetch
from feedsite.transfer.tally import Refusal

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


class Names:
    """Cells that hold the app's ids, each of which is looked up once however often it comes."""

    def __init__(self, cells: Sequence[str]) -> None:
        places = dict(zip(sorted(set(cells)), count()))
        self._count = len(places)
        self._csv = as_csv(enumerate(places))
        self._places = np.fromiter(map(places.__getitem__, cells), np.int64, len(cells))

    def stage(self, batch: Batch, table: str) -> None:
        """Put them in the column `cell` of a table, in index order."""
        batch.stage(table, 'place int, cell text COLLATE "C"', self._csv)

    def where(self, table: str, condition: str) -> Mask:
        """Return which cells meet a condition on the column `cell` of that table."""
        [found] = self.look_up(f"{table} WHERE {condition}", "1")
        return np.asarray(found == 1)

    def look_up(self, source: str, *columns: str) -> Numbers:
        """Return each column of a join with that table, for each cell. A miss gives 0."""
        found = fetch_numbers(source, "place", *columns)
        values = np.zeros((len(columns), self._count), np.int64)
        values[:, found[0]] = found[1:]
        return values[:, self._places]


class Sieve:
    """Takes out the rows that break each rule in turn. A row is its line, then its cells."""

    def __init__(self, batch: Batch, rows: Sequence[Row]) -> None:
        self._batch = batch
        self._rows = rows
        self._left = np.ones(len(rows), np.bool_)

    def refuse(self, which: Mask, reason: str) -> None:
        """Report the rows. Their cells fill the reason's `{0}` and `{1}`."""
        rows = (self._rows[place] for place in self._take(which))
        self._batch.report(Refusal(line, reason.format(*cells)) for line, *cells in rows)

    def skip(self, which: Mask) -> None:
        self._batch.tally.skipped += len(self._take(which))

    def distinct(self, first: Numbers, second: Numbers) -> Numbers:
        """Return the place of the earliest row that is left with each key, in key order."""
        places = np.flatnonzero(self._left)
        places = places[np.lexsort((second[places], first[places]))]
        changes = np.diff(first[places], prepend=0) | np.diff(second[places], prepend=0)
        return np.compress(changes != 0, places)

    def add_the_rest(self, added: int) -> None:
        """Count the rows that are left: so many were added, and the others were there already."""
        self._batch.tally.added += added
        self._batch.tally.present += int(self._left.sum()) - added

    def _take(self, which: Mask) -> Numbers:
        places = np.flatnonzero(which & self._left)
        self._left[places] = False
        return places


def fetch_numbers(source: str, *columns: str) -> Numbers:
    """Return an array for each column, with no Python object for each value."""
    packed = " || ".join(f"int8send({column})" for column in columns)
    [(data,)] = fetch(f"SELECT coalesce(string_agg({packed}, ''), '') FROM {source}")
    return np.frombuffer(data, ">i8").astype(np.int64).reshape(-1, len(columns)).T


def as_rows(**columns: Numbers) -> str:
    """Return a subquery that holds the arrays side by side."""
    unnested = (f"unnest('{int_array(v.tolist())}'::bigint[]) AS {k}" for k, v in columns.items())
    return f"(SELECT {', '.join(unnested)}) given"


def present(table: str, among: Numbers, **key: Numbers) -> Numbers:
    """Return those of the places whose key is in the table."""
    given = as_rows(place=among, **{column: values[among] for column, values in key.items()})
    same = " AND ".join(f"{column} = given.{column}" for column in key)
    [places] = fetch_numbers(f"{given} WHERE {exists(f'{table} WHERE {same}')}", "place")
    return np.asarray(places)


def copy_into(batch: Batch, table: str, **columns: NDArray[np.signedinteger]) -> None:
    """COPY the arrays in binary, so each must be as wide as its column."""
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
