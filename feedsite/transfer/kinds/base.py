"""What the importer asks of a kind of file."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import ClassVar

from core.sql import Row
from feedsite.transfer.batch import Batch
from feedsite.transfer.formats import Columns

Step = Callable[[Batch], None]


class Kind(ABC):
    columns: ClassVar[Columns]
    staged: ClassVar[str]
    """The SQL columns of what `parse` returns. An empty string arrives as NULL."""
    reads: ClassVar[tuple[str, ...]]
    """The tables that its rules look at, which a dry run must copy."""
    holds_engagement: ClassVar[bool] = False
    """Whether its rows count towards affinities."""

    @abstractmethod
    def parse(self, record: Sequence[str]) -> Row:
        """Check what needs no database. Raising a Problem refuses the row."""

    @abstractmethod
    def store(self, batch: Batch) -> None:
        """Apply the site's rules to the staged rows, and write those that pass."""

    def importing(self) -> AbstractContextManager[None]:
        """Surround the whole import, outside any transaction."""
        return nullcontext()

    def closing_steps(self) -> Iterable[Step]:
        """Yield the work that had to wait for the end of the file, a transaction at a time."""
        return ()
