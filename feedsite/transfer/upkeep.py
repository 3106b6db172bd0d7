"""Keeps PostgreSQL's picture of the tables in step with an import."""

from collections import Counter

from django.db import connection

from feedsite.transfer.batch import execute

# Statistics of a nearly empty table would have prepared statements scan it from then on.
_ANALYZE_FROM = 1_000
_ANALYZE_AT_GROWTH = 10
_VACUUM_FROM = 10_000


class Upkeep:
    """Live requests keep their generic plans until statistics change, and autovacuum is late."""

    def __init__(self) -> None:
        self._written: Counter[str] = Counter()
        self._analyzed_at: Counter[str] = Counter()

    def note(self, written: Counter[str]) -> None:
        self._written += written
        for table, count in self._written.items():
            if count >= max(_ANALYZE_FROM, self._analyzed_at[table] * _ANALYZE_AT_GROWTH):
                execute(f"ANALYZE (SKIP_LOCKED) {table}")
                self._analyzed_at[table] = count

    def finish(self) -> None:
        for table, count in self._written.items():
            # Index-only scans need vacuumed pages.
            if count >= _VACUUM_FROM and not connection.in_atomic_block:
                execute(f"VACUUM (ANALYZE) {table}")
            elif count >= _ANALYZE_FROM and count > self._analyzed_at[table]:
                execute(f"ANALYZE {table}")
