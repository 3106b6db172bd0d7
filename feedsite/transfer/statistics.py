"""Updates the statistics of PostgreSQL's query planner during an import."""

from collections import Counter

from django.db import connection

from feedsite.transfer.batch import execute, fetch

# With statistics of a nearly empty table, prepared statements would keep scanning all of it.
_ANALYZE_FROM = 1_000
_ANALYZE_AT_GROWTH = 10
_VACUUM_FROM = 10_000
# ANALYZE and VACUUM read much of a table, so a change to a smaller share is left to autovacuum.
_MIN_SHARE = 0.05


class TableStatistics:
    """Requests keep their query plans until statistics change, and autovacuum runs too late."""

    def __init__(self) -> None:
        self._written: Counter[str] = Counter()
        self._analyzed_at: Counter[str] = Counter()

    def note(self, written: Counter[str]) -> None:
        self._written += written
        for table, count in self._written.items():
            due = max(_ANALYZE_FROM, self._analyzed_at[table] * _ANALYZE_AT_GROWTH)
            if count >= due and _is_large_share(table, count):
                execute(f"ANALYZE (SKIP_LOCKED) {table}")
                self._analyzed_at[table] = count

    def finish(self) -> None:
        for table, count in self._written.items():
            if not _is_large_share(table, count):
                continue
            # Index-only scans need vacuumed pages.
            if count >= _VACUUM_FROM and not connection.in_atomic_block:
                execute(f"VACUUM (ANALYZE) {table}")
            elif count >= _ANALYZE_FROM and count > self._analyzed_at[table]:
                execute(f"ANALYZE {table}")


def _is_large_share(table: str, count: int) -> bool:
    [(rows,)] = fetch(f"SELECT reltuples FROM pg_class WHERE oid = '{table}'::regclass")
    return bool(count >= rows * _MIN_SHARE)
