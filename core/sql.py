"""Prepared statements, for the SQL that the ORM cannot say or would say too slowly."""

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

from core.turns import giving_way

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
    """SQL with `$name` parameters, declared with their types, and planned once per connection.

    It runs on Django's connection, so it takes part in `transaction.atomic`. It calls libpq
    directly, because psycopg forgets every plan at each rollback, and so at each refused write.
    """

    def __init__(self, sql: str, /, **types: str) -> None:
        self._parameters = tuple(types)
        # With no connection to ask, psycopg would escape bytes as for a literal.
        self._formats = [
            PyFormat.BINARY if kind == "bytea" else PyFormat.TEXT for kind in types.values()
        ]
        numbered = {name: f"${n}::{kind}" for n, (name, kind) in enumerate(types.items(), 1)}
        self.sql = Template(sql).substitute(numbered).encode()
        self._name = sha256(self.sql).hexdigest()[:32].encode()

    def rows(self, **values: object) -> list[Row]:
        database = connections[_alias.get()]
        if database.connection is None:
            database.ensure_connection()
        with database.wrap_database_errors:
            connection, atomic = database.connection, not database.autocommit
            return giving_way(lambda: self._rows(connection, values, atomic=atomic))

    def _rows(
        self, connection: Connection[Any], values: dict[str, object], *, atomic: bool
    ) -> list[Row]:
        libpq = connection.pgconn
        if atomic and libpq.transaction_status == _IDLE:
            _checked(libpq.exec_(b"BEGIN"), libpq)
        # Behind PgBouncer a plan may prove to be missing, which would abort a transaction.
        is_planned = not (atomic and settings.FEEDSITE_PGBOUNCER)
        adapter = self._prepare(connection) if is_planned else Transformer(connection.adapters)
        arguments: Any = adapter.dump_sequence([values[p] for p in self._parameters], self._formats)
        if is_planned:
            result = libpq.exec_prepared(self._name, arguments, adapter.formats, _BINARY)
            if result.error_field(pq.DiagnosticField.SQLSTATE) == _NO_SUCH_PLAN:
                libpq.prepare(self._name, self.sql)  # For next time, on whichever server that is.
                is_planned = False
        if not is_planned:
            result = libpq.exec_params(self.sql, arguments, None, adapter.formats, _BINARY)
        adapter.set_pgresult(_checked(result, libpq), set_loaders=adapter.pgresult is None)
        return adapter.load_rows(0, result.ntuples, tuple)

    def _prepare(self, connection: Connection[Any]) -> abc.Transformer:
        statements = _prepared.get(connection)
        if statements is None:
            statements = _prepared[connection] = {}
        if self._name not in statements:
            # Behind PgBouncer another client may have left the plan. Its name says it is the same.
            with suppress(errors.DuplicatePreparedStatement):
                _checked(connection.pgconn.prepare(self._name, self.sql), connection.pgconn)
            statements[self._name] = Transformer(connection.adapters)
        return statements[self._name]

    def run(self, **values: object) -> None:
        self.rows(**values)

    def value(self, **values: object) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        rows = self.rows(**values)
        return rows[0][0] if rows else None


def _checked(result: PGresult, libpq: PGconn) -> PGresult:
    if result.status != pq.ExecStatus.FATAL_ERROR:
        return result
    if libpq.status == pq.ConnStatus.BAD:
        raise OperationalError(result.get_error_message())
    raise errors.error_from_result(result)


_WAIT_BRIEFLY = Statement("SET LOCAL lock_timeout = '50ms'")


@contextmanager
def impatiently() -> Iterator[None]:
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
    """Spell integers as an array parameter, many times faster than psycopg adapts a list."""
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
