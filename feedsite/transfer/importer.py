"""Imports a file in batches of limited size, each in its own short transaction."""

import sys
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import IO

from django.db import transaction

from core.db.sql import Row
from core.errors import Problem
from discovery.passes import request_full_passes
from feedsite.transfer import unknown_columns
from feedsite.transfer.batch import Batch, Refusal, Tally, execute
from feedsite.transfer.formats.reader import open_reader
from feedsite.transfer.formats.records import Record
from feedsite.transfer.kinds.base import Kind, Step
from feedsite.transfer.options import DEFAULTS, ReadOptions
from feedsite.transfer.source import UnreadableFile
from feedsite.transfer.statistics import TableStatistics
from ranking import affinity

# This limits how long locks are held. The kind's `max_characters` limits memory.
MAX_ROWS = 40_000

_SWITCH_SECONDS = 0.0001

_Parsed = tuple[Step | None, list[Refusal]]
"""The step that stores a batch's valid rows, if it has any, and the refusals of its other rows."""


class Importer:
    """Imports one file. Even if `run` raises, `tally` is right for the batches that committed.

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
        kind = self._kind
        with open_reader(file, kind.columns, options) as reader:
            unknown_columns.check(reader.unknown, ours=kind.columns)
            self.unknown_columns = reader.unknown_names
            with kind.importing(), closing(_parse_ahead(reader.records(), kind)) as batches:
                for step, refusals in batches:
                    self._run_batch(step, refusals)
                for step in kind.final_steps():
                    self._run_batch(step, [])
        self._statistics.finish()
        request_full_passes()
        if kind.holds_engagement:
            affinity.request_full_recount()

    def _run_batch(self, step: Step | None, refusals: list[Refusal]) -> None:
        batch = Batch()
        batch.report(refusals)
        with transaction.atomic():
            # Temporary tables have no statistics, so the planner would choose a slow merge join.
            execute("SET LOCAL work_mem = '32MB'; SET LOCAL enable_mergejoin = off")
            if step:
                step(batch)
            batch.drop_tables()
        self.tally.include(batch.tally)
        self._on_batch(sorted(batch.refusals))
        self._statistics.note(batch.written)


def _parse_ahead(records: Iterator[Record], kind: Kind) -> Generator[_Parsed, None, None]:
    """Parse each batch in another thread, while PostgreSQL stores the previous batch."""
    batches = _parse(records, kind)
    # With the default of 5 ms, the caller would wait that long for the GIL after every statement.
    default = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(max_workers=1) as parser:
            upcoming = parser.submit(next, batches, None)
            while parsed := upcoming.result():
                upcoming = parser.submit(next, batches, None)
                yield parsed
    finally:
        sys.setswitchinterval(default)


def _parse(records: Iterator[Record], kind: Kind) -> Iterator[_Parsed]:
    rows: list[Row] = []
    refusals: list[Refusal] = []
    characters = 0
    try:
        for line, record in records:
            try:
                if isinstance(record, Problem):
                    raise record
                rows.append((line, *kind.parse(record)))
                characters += len("".join(record))
            except Problem as problem:
                refusals.append(Refusal(line, problem.detail))
            if len(rows) + len(refusals) == MAX_ROWS or characters >= kind.max_characters:
                yield kind.prepare(rows) if rows else None, refusals
                rows, refusals, characters = [], [], 0
    except UnreadableFile:
        yield kind.prepare(rows) if rows else None, refusals
        raise
    yield kind.prepare(rows) if rows else None, refusals
