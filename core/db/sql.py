"""Raw SQL, for what the ORM cannot express or would run too slowly."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from string import Template
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from psycopg import Connection, OperationalError, abc, errors, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGconn, PGresult

from core.concurrency import wait_for_socket

Row = tuple[Any, ...]

_IDLE = pq.TransactionStatus.IDLE
_BINARY = pq.Format.BINARY
_NO_SUCH_PLAN = b"26000"

_prepared: WeakKeyDictionary[Connection[Any], dict[bytes, abc.Transformer]] = WeakKeyDictionary()
_alias = ContextVar("alias", default=DEFAULT_DB_ALIAS)


@contextmanager
def routed_to(alias: str) -> Iterator[None]:
    """Send the block's statements, and the ORM's reads, to that database."""
    token = _alias.set(alias)
    try:
        yield
    finally:
        _alias.reset(token)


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
        with connections[_alias.get()].cursor() as cursor:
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
        self._parameters = tuple(types)
        # Without a connection, psycopg would escape bytes as for a literal.
        self._formats = [
            PyFormat.BINARY if kind == "bytea" else PyFormat.TEXT for kind in types.values()
        ]
        numbered = {name: f"${n}::{kind}" for n, (name, kind) in enumerate(types.items(), 1)}
        self.sql = Template(sql).substitute(numbered).encode()
        self._name = sha256(self.sql).hexdigest()[:32].encode()

    def rows(self, **values: object) -> list[Row]:
        database, began = connections[_alias.get()], time.monotonic()
        if database.connection is None:
            database.ensure_connection()
        with database.wrap_database_errors:
            rows = self._rows(database.connection, values, atomic=not database.autocommit)
        if database.queries_logged:
            seconds = f"{time.monotonic() - began:.3f}"
            database.queries_log.append(
                {"sql": f"{self.sql.decode()} -- {values}", "time": seconds}
            )
        return rows

    def _rows(
        self, connection: Connection[Any], values: dict[str, object], *, atomic: bool
    ) -> list[Row]:
        libpq = connection.pgconn
        if atomic and libpq.transaction_status == _IDLE:
            libpq.send_query(b"BEGIN")
            _checked(_result(libpq), libpq)
        # Behind PgBouncer a plan may prove to be missing, which would abort a transaction.
        is_planned = not (atomic and settings.FEEDSITE_PGBOUNCER)
        adapter = self._prepare(connection) if is_planned else Transformer(connection.adapters)
        arguments: Any = adapter.dump_sequence([values[p] for p in self._parameters], self._formats)
        if is_planned:
            libpq.send_query_prepared(self._name, arguments, adapter.formats, _BINARY)
            result = _result(libpq)
            if result.error_field(pq.DiagnosticField.SQLSTATE) == _NO_SUCH_PLAN:
                libpq.send_prepare(self._name, self.sql)  # For next time, on any server.
                _result(libpq)
                is_planned = False
        if not is_planned:
            libpq.send_query_params(self.sql, arguments, None, adapter.formats, _BINARY)
            result = _result(libpq)
        adapter.set_pgresult(_checked(result, libpq), set_loaders=adapter.pgresult is None)
        return adapter.load_rows(0, result.ntuples, tuple)

    def _prepare(self, connection: Connection[Any]) -> abc.Transformer:
        statements = _prepared.get(connection)
        if statements is None:
            statements = _prepared[connection] = {}
        if self._name not in statements:
            connection.pgconn.send_prepare(self._name, self.sql)
            # Behind PgBouncer another client may have prepared it. The name is a hash of the SQL.
            with suppress(errors.DuplicatePreparedStatement):
                _checked(_result(connection.pgconn), connection.pgconn)
            statements[self._name] = Transformer(connection.adapters)
        return statements[self._name]


def _result(libpq: PGconn) -> PGresult:
    """Wait for the result of what was sent, and let other greenlets run meanwhile."""
    while libpq.flush():
        wait_for_socket(libpq.socket, to_write=True)
    results: list[PGresult] = []
    while True:
        while libpq.is_busy():
            wait_for_socket(libpq.socket)
            libpq.consume_input()
        if (result := libpq.get_result()) is None:
            return results[0]
        results.append(result)


def _checked(result: PGresult, libpq: PGconn) -> PGresult:
    if result.status != pq.ExecStatus.FATAL_ERROR:
        return result
    if libpq.status == pq.ConnStatus.BAD:
        raise OperationalError(result.get_error_message())
    raise errors.error_from_result(result)


_WAIT_BRIEFLY = PreparedStatement("SET LOCAL lock_timeout = '50ms'")


@contextmanager
def short_lock_timeout() -> Iterator[None]:
    """Run a transaction that raises TimeoutError rather than wait long for a lock."""
    try:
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
