"""Exports the site from one consistent snapshot of the database."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from django.db import transaction

from accounts.site_export import TABLES, Table
from feedsite.transfer.batch import copying, execute
from feedsite.transfer.snapshot import manifest
from feedsite.transfer.snapshot.manifest import Entry, Manifest, Refused

ONE_OBJECT_A_LINE = r"(FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02')"
"""JSON holds no raw control character, so COPY with these options leaves every line as it is."""

# The nth erased account whose id `asha` was used again is named `n/asha`, whatever its number.
_NAMES = """
    SELECT id, handle FROM accounts_account WHERE handle NOT LIKE '%/%'
    UNION ALL
    SELECT id, row_number() OVER (PARTITION BY former ORDER BY id) || '/' || former
    FROM accounts_account, split_part(handle, '/', 2) former WHERE handle LIKE '%/%'
"""


def export(folder: Path, *, on_file: Callable[[Table, Entry], None]) -> None:
    _prepare_folder(folder)
    entries: Manifest = {}
    with _snapshot():
        for table in TABLES:
            with open(folder / table.file, "wb", opener=partial(os.open, mode=0o600)) as file:
                entries[table.file] = _write(table, file)
                file.flush()
                os.fsync(file.fileno())
            on_file(table, entries[table.file])
    manifest.write(folder, entries)


def site_matches(entries: Manifest) -> bool:
    """Return whether exporting now would give exactly those files."""
    tables = manifest.tables_of(entries)
    with _snapshot(), Path(os.devnull).open("wb") as nowhere:
        return all(_write(table, nowhere) == entries[table.file] for table in tables)


def create_names(query: str) -> None:
    """Store a query's account numbers and names in the table `names`, for this transaction."""
    execute(
        f"""
        CREATE TEMPORARY TABLE names (id, name) ON COMMIT DROP AS {query};
        CREATE UNIQUE INDEX ON names (id); CREATE UNIQUE INDEX ON names (name); ANALYZE names
        """
    )


def _prepare_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / manifest.UNFINISHED).exists():
        raise Refused(f"{folder} is not empty. Export into a new folder.")
    (folder / manifest.UNFINISHED).touch()


@contextmanager
def _snapshot() -> Iterator[None]:
    with transaction.atomic():
        execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        # Flushing a big file can take longer than the usual timeout for an idle transaction.
        execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        create_names(_NAMES)
        yield


def _write(table: Table, file: IO[bytes]) -> Entry:
    values = ", ".join(f'{column.written} AS "{column.key}"' for column in table.columns)
    # An import numbers accounts in the order of their file, so a second export has this order too.
    order = ", ".join(f't."{field.column}"' for field in table.model._meta.pk_fields)
    query = (
        f"SELECT to_json(r) FROM {table.sql_name} t, LATERAL (SELECT {values}) r ORDER BY {order}"
    )
    digest, rows = hashlib.sha256(), 0
    with copying(f"COPY ({query}) TO STDOUT {ONE_OBJECT_A_LINE}") as lines:
        for line in lines:
            file.write(line)
            digest.update(line)
            rows += 1
    return Entry(table.keys, rows, digest.hexdigest())
