"""The base classes for a kind of file."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import ClassVar

from core.db.sql import Row
from feedsite.transfer.batch import Batch, as_csv
from feedsite.transfer.columns import Columns

Step = Callable[[Batch], None]


class Kind(ABC):
    columns: ClassVar[Columns]
    reads: ClassVar[tuple[str, ...]]
    """The tables that its rules look at, which a dry run must copy."""
    holds_engagement: ClassVar[bool] = False
    """Whether its rows count towards affinities."""
    max_characters: ClassVar[int] = 700_000
    """A batch ends after this many characters, even if it has few rows."""

    @abstractmethod
    def parse(self, record: Sequence[str]) -> Row:
        """Check what needs no database. Raising a Problem refuses the row."""

    @abstractmethod
    def prepare(self, rows: list[Row]) -> Step:
        """Return the step that stores these rows, each of which starts with its line number.

        This runs while the previous batch is being stored, so it must not use the database.
        """

    def importing(self) -> AbstractContextManager[None]:
        """Return a context manager that wraps the whole import, outside any transaction."""
        return nullcontext()

    def final_steps(self) -> Iterable[Step]:
        """Yield the steps that run after the end of the file, each in its own transaction."""
        return ()


class StagedKind(Kind):
    """A kind whose rows are filtered in SQL."""

    staging_table: ClassVar[str] = "staged"
    staged: ClassVar[str]
    """The SQL columns of what `parse` returns. An empty string arrives as NULL."""

    @abstractmethod
    def store(self, batch: Batch) -> None:
        """Apply the site's rules to the staged rows, and write those that pass."""

    def prepare(self, rows: list[Row]) -> Step:
        return partial(self._stage_and_store, as_csv(rows))

    def _stage_and_store(self, rows: str, batch: Batch) -> None:
        batch.stage(self.staging_table, f"line bigint, {self.staged}", rows)
        self.store(batch)
