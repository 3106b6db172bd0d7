"""Reads that concurrent requests send as one statement.

PostgreSQL can take as long to start a large statement as to run it, so a busy web process pays that
once for several requests. A request only joins a statement that has not been sent yet. So it sees
every write that returned before the request began.
"""

from dataclasses import dataclass, field
from string import Template

import msgspec
from django.db import DatabaseError
from gevent import get_hub
from gevent.event import Event

from core.concurrency import USES_GREENLETS
from core.db import pool
from core.db.sql import PreparedStatement, Row, current_database
from core.outages import is_database_outage

MAX_CALLS = 8
MAX_WAIT_SECONDS = 0.005
"""A statement is sent when it is full, when the process has nothing else to do, or after this."""

Values = dict[str, object]


@dataclass(slots=True)
class _Batch:
    calls: list[Values]
    is_ready: Event = field(default_factory=Event)
    is_done: Event = field(default_factory=Event)
    results: list[list[Row]] | None = None
    """None if the statement failed. Each call then runs alone, so that only a bad one fails."""


class SharedStatement:
    """A query with `$name` parameters, declared with their types. Values must be valid as JSON."""

    def __init__(self, sql: str, /, **types: str) -> None:
        self._columns = {name: f"given_{name}" for name in Template(sql).get_identifiers()}
        typed = ", ".join(f"{column} {types[name]}" for name, column in self._columns.items())
        self._statement = PreparedStatement(
            f"""
            SELECT given_place, result.*
            FROM json_to_recordset($calls) AS calls(given_place int, {typed}),
                LATERAL ({Template(sql).substitute(self._columns)} OFFSET 0) result
            """,
            calls="json",
        )
        self._unsent: dict[str, _Batch] = {}
        """For each database, the batch that a request can join."""

    def rows(self, values: Values, *, is_quick: bool) -> list[Row]:
        """Return this call's rows. Unless `is_quick`, it runs alone, and so delays no other."""
        database = current_database()
        if is_quick and USES_GREENLETS and not database.in_atomic_block:
            batch = self._unsent.get(database.alias)
            if batch is None or len(batch.calls) == MAX_CALLS:
                batch, place = self._lead(values, database.alias), 0
            else:
                place = _join(batch, values)
            if batch.results:
                return batch.results[place]
        return self._run([values])[0]

    def _lead(self, values: Values, alias: str) -> _Batch:
        """Start a batch, and run it on this request's connection once others have joined."""
        batch = _Batch([values])
        try:
            self._wait_for_others(batch, alias)
            batch.results = self._run(batch.calls)
        except DatabaseError as error:
            if is_database_outage(error):
                raise
        finally:
            batch.is_done.set()
        return batch

    def _wait_for_others(self, batch: _Batch, alias: str) -> None:
        self._unsent[alias] = batch
        when_idle = get_hub().loop.idle()
        try:
            when_idle.start(batch.is_ready.set)
            batch.is_ready.wait(MAX_WAIT_SECONDS)
        finally:
            when_idle.close()
            if self._unsent.get(alias) is batch:
                del self._unsent[alias]

    def _run(self, calls: list[Values]) -> list[list[Row]]:
        records = [
            {column: call[name] for name, column in self._columns.items()} | {"given_place": place}
            for place, call in enumerate(calls)
        ]
        results: list[list[Row]] = [[] for _ in calls]
        for row in self._statement.rows(calls=msgspec.json.encode(records).decode()):
            results[row[0]].append(row[1:])
        return results


def _join(batch: _Batch, values: Values) -> int:
    """Add a call, wait for the statement without a connection, and return the call's place."""
    place = len(batch.calls)
    batch.calls.append(values)
    if len(batch.calls) == MAX_CALLS:
        batch.is_ready.set()
    with pool.released(keeps_deadline=True):
        batch.is_done.wait()
    return place
