"""Imports an export into an empty site.

It is one transaction, because a partly imported site could show posts before their blocks exist.
"""

import shutil
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from accounts.erasure import ERASE_ACCOUNT
from accounts.site_export import TABLES, Table, after_import
from accounts.user_data import ACCOUNTS
from core import ids
from core.jobs import outbox
from feedsite.transfer.batch import copying, execute, fetch
from feedsite.transfer.snapshot import manifest
from feedsite.transfer.snapshot.exporting import ONE_OBJECT_A_LINE, create_names, site_matches
from feedsite.transfer.snapshot.manifest import Manifest, Refused
from feedsite.transfer.statistics import TableStatistics

MAX_CLOCK_LAG = timedelta(minutes=10)

_NAMES = """
    SELECT nextval(pg_get_serial_sequence('accounts_account', 'id'))::int, line->>'id' COLLATE "C"
    FROM lines ORDER BY number
"""
_ERASING = "SELECT id FROM lines JOIN names ON name = line->>'id' WHERE line->>'erasing' = 'true'"
_NOT_EMPTY = (
    "This site holds other data. An export keeps its ids, so it can go only into an empty site."
)


class Restorer:
    """The constructor checks the folder and the site, and writes nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.entries: Manifest = manifest.read_checked(folder)
        self.tables = manifest.tables_of(self.entries)
        self.is_done = not _site_is_empty()
        if self.is_done and not site_matches(self.entries):
            raise Refused(_NOT_EMPTY)

    def run(self, *, on_file: Callable[[Path], object]) -> None:
        written = Counter({table.sql_name: self.entries[table.file].rows for table in self.tables})
        with transaction.atomic():
            # Reads are not blocked. Every write needs an account, so it waits for this import.
            execute("LOCK TABLE accounts_account IN EXCLUSIVE MODE")
            if not _site_is_empty():
                raise Refused(_NOT_EMPTY)
            execute("SET LOCAL work_mem = '32MB'")
            for table in self.tables:
                _load(table, self._folder / table.file, keys=self.entries[table.file].columns)
                on_file(self._folder / table.file)
            for derive in after_import:
                derive({table.name: self.entries[table.file].columns for table in self.tables})
            written["posts_counter"] = fetch("SELECT count(*) FROM posts_counter")[0][0]
            others = [table.model for table in TABLES if table is not ACCOUNTS]
            for reset in connection.ops.sequence_reset_sql(no_style(), others):
                execute(reset)
            # The statistics commit with the rows, so no query is planned as if for empty tables.
            statistics = TableStatistics()
            statistics.note(written)
            ids.skip_past(_latest_id())
        statistics.finish()


def _site_is_empty() -> bool:
    return not any(table.model._default_manager.exists() for table in TABLES)


def _load(table: Table, path: Path, *, keys: list[str]) -> None:
    columns = [column for column in table.columns if column.key in keys]
    stored = {name: sql for column in columns for name, sql in column.stored.items()}
    shape = ", ".join(f'"{column.key}" {column.json_type}' for column in columns)
    execute("CREATE TEMPORARY TABLE lines (number bigint GENERATED ALWAYS AS IDENTITY, line json)")
    try:
        with (
            path.open("rb") as file,
            copying(f"COPY lines (line) FROM STDIN {ONE_OBJECT_A_LINE}") as lines,
        ):
            shutil.copyfileobj(file, lines)
        if table is ACCOUNTS:
            create_names(_NAMES)
            for (account,) in fetch(_ERASING):
                outbox.record(ERASE_ACCOUNT, account)
        execute(
            f"""
            INSERT INTO {table.sql_name} ({", ".join(map(connection.ops.quote_name, stored))})
            SELECT {", ".join(stored.values())} FROM lines, json_to_record(line) AS r({shape})
            """
        )
    except (DataError, IntegrityError) as error:
        raise Refused(f"{path} does not have the format of an export: {error}") from None
    execute("DROP TABLE lines")


def _latest_id() -> int:
    ordered = (table.sql_name for table in TABLES if "since" in table.keys)
    maxima = ", ".join(f"(SELECT max(since) FROM {table})" for table in ordered)
    [(latest,)] = fetch(f"SELECT greatest(0, (SELECT max(id) FROM posts_post), {maxima})")
    if ids.time_of(latest) > timezone.now() + MAX_CLOCK_LAG:
        raise Refused(
            f"The export reaches {ids.time_of(latest):%Y-%m-%d %H:%M} UTC, which is in the future. "
            "Is this machine's clock right?"
        )
    return int(latest)
