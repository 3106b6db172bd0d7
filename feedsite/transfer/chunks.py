"""A file as bounded runs of parsed rows."""

import csv
import io
import sys
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor

from core.errors import Problem
from feedsite.transfer.formats import read_records
from feedsite.transfer.kinds.base import Kind
from feedsite.transfer.source import UnreadableFile, read_lines
from feedsite.transfer.tally import Refusal

# A chunk ends at whichever comes first. One bounds how long locks are held, the other memory.
MAX_ROWS = 40_000
MAX_CHARACTERS = 1_000_000

_SWITCH_SECONDS = 0.0001


class Chunk:
    """Good rows as CSV for COPY, where an empty value is NULL, and the refusals among them."""

    def __init__(self) -> None:
        self.csv = io.StringIO()
        self.refusals: list[Refusal] = []
        self.write = csv.writer(self.csv).writerow


def read_chunks(file: io.BufferedReader, kind: Kind) -> Generator[Chunk, None, None]:
    """Parse each chunk while PostgreSQL is busy with the one before."""
    chunks = _parse(file, kind)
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


def _parse(file: io.BufferedReader, kind: Kind) -> Iterator[Chunk]:
    chunk, count, characters = Chunk(), 0, 0
    try:
        for line, record in read_records(read_lines(file), kind.columns):
            try:
                if isinstance(record, Problem):
                    raise record
                characters += chunk.write((line, *kind.parse(record)))
            except Problem as problem:
                chunk.refusals.append(Refusal(line, problem.detail))
            count += 1
            if count == MAX_ROWS or characters >= MAX_CHARACTERS:
                yield chunk
                chunk, count, characters = Chunk(), 0, 0
    except UnreadableFile:
        yield chunk
        raise
    yield chunk
