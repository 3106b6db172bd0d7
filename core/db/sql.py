"""Raw SQL, for what the ORM cannot express or would run too slowly."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from string import Template
from typing import Any

import msgspec
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg import errors
from psycopg.adapt import PyFormat

from core.db import libpq

Row = libpq.Row
Check = Callable[[list[Row]], None]

_held: ContextVar[list[libpq.Call] | None] = ContextVar("held", default=None)
_alias = ContextVar("alias", default=DEFAULT_DB_ALIAS)


@contextmanager
def routed_to(alias: str) -> Iterator[None]:
    """Send the block's statements, and the ORM's reads, to that database."""
    token = _alias.set(alias)
    try:
        yield
    finally:
        _alias.reset(token)


def current_database() -> BaseDatabaseWrapper:
    return connections[_alias.get()]


class Router:
    def db_for_read(self, model: type, **hints: object) -> str:
        return _alias.get()

    def db_for_write(self, model: type, **hints: object) -> str:
        return DEFAULT_DB_ALIAS


class Statement:
    """SQL with `$name` parameters, declared with their types. It runs on an ordinary cursor."""

    def __init__(self, sql: str, /, **types: str) -> None:
        named = {name: f"%({name})s::{kind}" for name, kind in types.items()}
        self._sql = Template(sql.replace("%", "%%")).substitute(named)

    def rows(self, **values: Any) -> list[Row]:
        with current_database().cursor() as cursor:
            cursor.execute(self._sql, values)
            return list(cursor.fetchall()) if cursor.description else []

    def run(self, **values: object) -> None:
        self.rows(**values)

    def value(self, **values: object) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        rows = self.rows(**values)
        return rows[0][0] if rows else None


class PreparedStatement(Statement):
    """A statement of the hot path, which is planned once for each connection.

    It runs on Django's connection, so it takes part in `transaction.atomic`. It calls libpq
    directly, because psycopg forgets every plan at each rollback, and so at each refused write.
    """

    def __init__(self, sql: str, /, **types: str) -> None:
        # Variants of one statement can declare the same parameters, and each use only some.
        types = {name: types[name] for name in Template(sql).get_identifiers()}
        self._parameters = tuple(types)
        # Without a connection, psycopg would escape bytes as for a literal.
        self._formats = [
            PyFormat.BINARY if kind == "bytea" else PyFormat.TEXT for kind in types.values()
        ]
        numbered = {name: f"${n}::{kind}" for n, (name, kind) in enumerate(types.items(), 1)}
        self.sql = Template(sql).substitute(numbered).encode()
        self._name = sha256(self.sql).hexdigest()[:32].encode()

    def bind(self, values: Mapping[str, object], check: Check | None = None) -> libpq.Call:
        arguments = [values[name] for name in self._parameters]
        return libpq.Call(self._name, self.sql, arguments, self._formats, check)

    def rows(self, **values: object) -> list[Row]:
        return _send(self.bind(values))

    def run(self, **values: object) -> None:
        """Run it. In a `pipelined_transaction` it waits to be sent with a later statement."""
        _send_or_hold(self.bind(values))

    def run_and_check(self, check: Check, /, **values: object) -> None:
        """As `run`, and then give its rows to `check`, whose error stops the transaction."""
        _send_or_hold(self.bind(values, check))


@contextmanager
def pipelined_transaction() -> Iterator[None]:
    """Run `transaction.atomic`, with no round trip for a `PreparedStatement.run`.

    Such a statement is sent with the next one whose rows are needed, or with the commit. The order
    of statements is kept, but an error may be raised by a later line than the one that caused it.
    """
    database, held = current_database(), list[libpq.Call]()
    is_outermost = not database.in_atomic_block

    def send_held_first(execute: Callable[..., object], *query: object) -> object:
        if held:
            _send()
        return execute(*query)

    with transaction.atomic(using=database.alias), database.execute_wrapper(send_held_first):
        token = _held.set(held)
        try:
            yield
            if held:
                may_commit = is_outermost and not database.needs_rollback
                if may_commit and not any(call.check for call in held):
                    held.append(libpq.COMMIT)  # Django then finds nothing left to commit.
                _send()
        finally:
            _held.reset(token)


def _send_or_hold(call: libpq.Call) -> None:
    if (held := _held.get()) is None:
        _send(call)
    else:
        held.append(call)


def _send(*calls: libpq.Call) -> list[Row]:
    """Send the statements that are held, and then these. Return the last one's rows."""
    database, began = current_database(), time.monotonic()
    if held := _held.get():
        calls = (*held, *calls)
        held.clear()
    if database.connection is None:
        database.ensure_connection()
    with database.wrap_database_errors:
        if database.autocommit:
            rows = libpq.send_alone(database.connection, *calls)
        else:
            rows = libpq.send_in_transaction(database.connection, calls)
    if database.queries_logged:
        seconds = f"{(time.monotonic() - began) / len(calls):.3f}"
        database.queries_log.extend(
            {"sql": f"{call.sql.decode()} -- {call.arguments}", "time": seconds}
            for call in calls
            if call is not libpq.COMMIT
        )
    return rows


def rows_of_each(calls: Sequence[libpq.Call]) -> list[list[Row]]:
    """Run bound statements in one round trip, and return the rows of each."""
    results: list[list[Row]] = []
    if calls:
        with transaction.atomic(using=_alias.get(), savepoint=False):
            _send(*(call._replace(check=results.append) for call in calls))
    return results


_WAIT_BRIEFLY = PreparedStatement("SET LOCAL lock_timeout = '50ms'")


@contextmanager
def short_lock_timeout() -> Iterator[None]:
    """Run a transaction that raises TimeoutError rather than wait long for a lock."""
    try:
        # In a pipeline, a new statement would be prepared, and take locks, before this is set.
        with transaction.atomic(using=_alias.get()):
            _WAIT_BRIEFLY.run()
            yield
    except DatabaseError as error:
        if isinstance(error.__cause__, errors.LockNotAvailable):
            raise TimeoutError(str(error)) from error
        raise


def int_array(numbers: Sequence[int]) -> str:
    """Format integers as an array parameter, many times faster than psycopg adapts a list."""
    return f"{{{msgspec.json.encode(numbers)[1:-1].decode()}}}"


def hashed(text: str) -> str:
    """Return SQL for the SHA-256 of a text, in hexadecimal."""
    return f"encode(sha256(convert_to({text}, 'UTF8')), 'hex') COLLATE \"C\""


def exists(query: str) -> str:
    """Return an EXISTS that stays one index probe per row.

    Without the OFFSET the planner may hash every row that could match, which for a viewer with
    thousands of blocks costs more than the rest of the page.
    """
    return f"EXISTS (SELECT FROM {query} OFFSET 0)"
