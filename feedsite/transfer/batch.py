"""One transaction's share of a file, sifted in temporary tables."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection
from psycopg import Copy

from core.db.sql import Row
from feedsite.transfer.tally import Refusal, Tally


def execute(sql: str, **values: int) -> int:
    """Run SQL with a plan made for this batch, and return how many rows it touched."""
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
    """A staged kind joins what it must know of the rows in the table `staged` into the table
    `batch`, takes out those that break each rule in turn, and stores what is left.
    """

    def __init__(self) -> None:
        self.tally = Tally()
        self.refusals: list[Refusal] = []
        self.written: Counter[str] = Counter()
        self._tables: list[str] = []

    def stage(self, table: str, columns: str, rows: str) -> None:
        """Keep rows of CSV in a table until the batch ends."""
        self._create(table, f"({columns})")
        with copying(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
            copy.write(rows)

    def select(self, table: str, query: str) -> int:
        """Keep a query's rows in a table until the batch ends."""
        return self._create(table, f"AS {query}")

    def take_staged(self) -> None:
        """Make the staged rows the batch, as they are."""
        execute("ALTER TABLE staged RENAME TO batch")
        self._tables[self._tables.index("staged")] = "batch"

    def lock_accounts(self, handles: str) -> None:
        """Lock the accounts that a query names, and copy them to the table `locked`.

        The API takes the same locks in the same order, so nothing that the rules check can change
        before the batch commits.
        """
        self.select(
            "locked",
            f"""
            SELECT id, handle, private, following_count, follower_count,
                erased_at IS NOT NULL AS erased
            FROM accounts_account WHERE handle = ANY(ARRAY({handles}))
            ORDER BY id FOR NO KEY UPDATE
            """,
        )

    def refuse(self, condition: str, reason: str, *columns: str) -> None:
        """Take rows out and report them. The columns fill the reason's `{}`."""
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

    def size(self) -> int:
        return int(fetch("SELECT count(*) FROM batch")[0][0])

    def add_the_rest(self, added: int) -> None:
        """Count the rows that are left: so many were added, and the others were there already."""
        self.tally.added += added
        self.tally.present += self.size() - added

    def write(self, table: str, sql: str, **values: int) -> int:
        """Change one of the site's tables, noting how much for the upkeep of its statistics."""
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
