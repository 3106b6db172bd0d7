"""A file as bounded runs of parsed rows."""

import sys
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from core.db.sql import Row
from core.errors import Problem
from feedsite.transfer.formats.base import Record
from feedsite.transfer.kinds.base import Kind, Step
from feedsite.transfer.source import UnreadableFile
from feedsite.transfer.tally import Refusal

# This bounds how long locks are held, and the kind's `max_characters` bounds memory.
MAX_ROWS = 40_000

_SWITCH_SECONDS = 0.0001


class Chunk(NamedTuple):
    store: Step | None
    """None if no row was good."""
    refusals: list[Refusal]


def read_chunks(records: Iterator[Record], kind: Kind) -> Generator[Chunk, None, None]:
    """Parse each chunk while PostgreSQL is busy with the one before."""
    chunks = _parse(records, kind)
    # At the usual 5 ms, the caller would wait for the interpreter after every statement.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(max_workers=1) as parser:
            coming = parser.submit(next, chunks, None)
            while chunk := coming.result():
                coming = parser.submit(next, chunks, None)
                yield chunk
    finally:
        sys.setswitchinterval(usual)


def _parse(records: Iterator[Record], kind: Kind) -> Iterator[Chunk]:
    rows: list[Row] = []
    refusals: list[Refusal] = []
    characters = 0

    def chunk() -> Chunk:
        return Chunk(kind.prepare(rows) if rows else None, refusals)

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
                yield chunk()
                rows, refusals, characters = [], [], 0
    except UnreadableFile:
        yield chunk()
        raise
    yield chunk()
