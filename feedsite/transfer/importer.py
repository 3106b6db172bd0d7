"""Runs an import: a bounded batch at a time, each in its own short transaction."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import IO

from django.db import transaction

from feedsite.transfer import unknown_columns
from feedsite.transfer.batch import Batch, execute
from feedsite.transfer.chunks import read_chunks
from feedsite.transfer.formats.base import Record
from feedsite.transfer.formats.reader import open_reader
from feedsite.transfer.kinds.base import Kind
from feedsite.transfer.options import DEFAULTS, ReadOptions
from feedsite.transfer.statistics import TableStatistics
from feedsite.transfer.tally import Refusal, Tally
from ranking import affinity


class Importer:
    """One run of one kind. Even if `run` raises, `tally` is right for the batches that committed.

    `on_batch` is given each batch's refusals after its commit.
    """

    def __init__(
        self, kind: Kind, on_batch: Callable[[list[Refusal]], None] = lambda _: None
    ) -> None:
        self.tally = Tally()
        self.unknown_columns: list[str] = []
        self._kind = kind
        self._on_batch = on_batch
        self._statistics = TableStatistics()

    def run(self, file: IO[bytes], options: ReadOptions = DEFAULTS) -> None:
        with open_reader(file, self._kind.columns, options) as reader:
            unknown_columns.check(reader.unknown, ours=self._kind.columns.names)
            self.unknown_columns = reader.unknown_names
            self._store(reader.records())

    def _store(self, records: Iterator[Record]) -> None:
        with self._kind.importing(), closing(read_chunks(records, self._kind)) as chunks:
            for chunk in chunks:
                with self._batch() as batch:
                    batch.report(chunk.refusals)
                    if chunk.store:
                        chunk.store(batch)
            for step in self._kind.closing_steps():
                with self._batch() as batch:
                    step(batch)
        self._statistics.finish()
        if self._kind.holds_engagement:
            affinity.note_changed_past()

    @contextmanager
    def _batch(self) -> Iterator[Batch]:
        batch = Batch()
        with transaction.atomic():
            # Temporary tables have no statistics, and the planner would sort them to join them.
            execute("SET LOCAL work_mem = '32MB'; SET LOCAL enable_mergejoin = off")
            yield batch
            batch.drop_tables()
        self.tally.include(batch.tally)
        self._on_batch(sorted(batch.refusals))
        self._statistics.note(batch.written)
