"""The rows of a file that one transaction stores, and the counts of what happened to them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import NamedTuple

from django.db import connection
from psycopg import Copy

from core.db.sql import Row


class Refusal(NamedTuple):
    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass
class Tally:
    added: int = 0
    present: int = 0
    skipped: int = 0
    refused: int = 0
    accounts_created: int = 0
    """Accounts that a `follows` file named, and that did not exist yet."""

    def include(self, other: "Tally") -> None:
        for name, count in asdict(other).items():
            setattr(self, name, getattr(self, name) + count)

    def __str__(self) -> str:
        return (
            f"{self.added:,} added, {self.present:,} already present, "
            f"{self.skipped:,} skipped, {self.refused:,} refused"
        )


def execute(sql: str, **values: int) -> int:
    """Run SQL with a query plan made for this batch, and return how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return int(cursor.rowcount)


def fetch(sql: str) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())


@contextmanager
def copying(sql: str) -> Iterator[Copy]:
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(sql) as copy:
        yield copy


def as_csv(rows: Iterable[Row]) -> str:
    """Return rows for COPY, where an empty value is NULL."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


class Batch:
    """The rows arrive in the temporary table `staged`. A `StagedKind` joins them with the site's
    data into the table `batch`, removes the rows that break each rule, and stores the rest.
    """

    def __init__(self) -> None:
        self.tally = Tally()
        self.refusals: list[Refusal] = []
        self.written: Counter[str] = Counter()
        self._tables: list[str] = []

    def stage(self, table: str, columns: str, rows: str) -> None:
        """Copy rows of CSV into a temporary table, which is dropped when the batch ends."""
        self._create(table, f"({columns})")
        with copying(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
            copy.write(rows)

    def select(self, table: str, query: str) -> int:
        """Store a query's rows in a temporary table, which is dropped when the batch ends."""
        return self._create(table, f"AS {query}")

    def lock_accounts(self, handles: str) -> None:
        """Lock the accounts that a query names, and copy them to the table `locked`.

        The API takes the same locks in the same order, so nothing that the rules check can change
        before the batch commits.
        """
        self.select(
            "locked",
            f"""
            SELECT id, handle, private, following_count, follower_count,
                erased_at IS NOT NULL AS erased, kind = 'group' AS is_group
            FROM accounts_account WHERE handle = ANY(ARRAY({handles}))
            ORDER BY id FOR NO KEY UPDATE
            """,
        )

    def refuse(self, condition: str, reason: str, *columns: str) -> None:
        """Remove the matching rows and report them. The columns fill the reason's `{}`."""
        returned = ", ".join(["line", *columns])
        rows = fetch(f"DELETE FROM batch WHERE {condition} RETURNING {returned}")
        self.report(Refusal(line, reason.format(*values)) for line, *values in rows)

    def report(self, refusals: Iterable[Refusal]) -> None:
        self.refusals += refusals
        self.tally.refused = len(self.refusals)

    def skip(self, condition: str) -> None:
        self.tally.skipped += execute(f"DELETE FROM batch WHERE {condition}")

    def count_as_present(self, condition: str) -> None:
        self.tally.present += execute(f"DELETE FROM batch WHERE {condition}")

    def has(self, condition: str) -> bool:
        return bool(fetch(f"SELECT FROM batch WHERE {condition} LIMIT 1"))

    def size(self) -> int:
        return int(fetch("SELECT count(*) FROM batch")[0][0])

    def write(self, table: str, sql: str, **values: int) -> int:
        """Change one of the site's tables, and count the changed rows for `TableStatistics`."""
        count = execute(sql, **values)
        self.written[table] += count
        return count

    def drop_tables(self) -> None:
        if self._tables:
            execute(f"DROP TABLE {', '.join(self._tables)}")

    def _create(self, table: str, definition: str) -> int:
        self._tables.append(table)
        return execute(f"CREATE TEMPORARY TABLE {table} {definition}")


def repeats(key: str, among: str = "true") -> str:
    """Return the condition that an earlier row of the batch has the same key."""
    return f"""
        ctid = ANY(ARRAY(
            SELECT ctid FROM (
                SELECT ctid, row_number() OVER (PARTITION BY {key} ORDER BY line) AS nth
                FROM batch WHERE {among}
            ) numbered WHERE nth > 1
        ))
    """
