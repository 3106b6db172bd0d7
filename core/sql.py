"""Prepared statements, for the SQL that the ORM cannot say or would say too slowly."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from string import Template
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from psycopg import Connection, OperationalError, abc, errors, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGconn, PGresult

Row = tuple[Any, ...]

_prepared: WeakKeyDictionary[Connection[Any], dict[bytes, abc.Transformer]] = WeakKeyDictionary()


class Statement:
    """SQL with `$name` parameters, declared with their types, and planned once per connection.

    It runs on Django's connection, so it takes part in `transaction.atomic`. It calls libpq
    directly, because psycopg forgets every plan at each rollback, and so at each refused write.
    """

    def __init__(self, sql: str, /, **types: str) -> None:
        self._parameters = tuple(types)
        self._formats = [PyFormat.TEXT] * len(types)
        numbered = {name: f"${n}::{kind}" for n, (name, kind) in enumerate(types.items(), 1)}
        self.sql = Template(sql).substitute(numbered).encode()
        self._name = sha256(self.sql).hexdigest()[:32].encode()

    def rows(self, **values: object) -> list[Row]:
        database = connections[DEFAULT_DB_ALIAS]
        if database.connection is None:
            database.ensure_connection()
        with database.wrap_database_errors:
            libpq, adapter = database.connection.pgconn, self._prepare(database.connection)
            if not database.autocommit and libpq.transaction_status == pq.TransactionStatus.IDLE:
                _checked(libpq.exec_(b"BEGIN"), libpq)
            arguments = adapter.dump_sequence([values[p] for p in self._parameters], self._formats)
            result = _checked(libpq.exec_prepared(self._name, arguments), libpq)
            adapter.set_pgresult(result, set_loaders=adapter.pgresult is None)
            return adapter.load_rows(0, result.ntuples, tuple)

    def _prepare(self, connection: Connection[Any]) -> abc.Transformer:
        statements = _prepared.get(connection)
        if statements is None:
            statements = _prepared[connection] = {}
        if self._name not in statements:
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
        with transaction.atomic():
            _WAIT_BRIEFLY.run()
            yield
    except DatabaseError as error:
        if isinstance(error.__cause__, errors.LockNotAvailable):
            raise TimeoutError(str(error)) from error
        raise


def int_array(numbers: Sequence[int]) -> str:
    """Spell integers as an array parameter, many times faster than psycopg adapts a list."""
    return f"{{{msgspec.json.encode(numbers)[1:-1].decode()}}}"


def exists(query: str) -> str:
    """Return an EXISTS that stays one index probe per row.

    Without the OFFSET the planner may hash every row that could match, which for a viewer with
    thousands of blocks costs more than the rest of the page.
    """
    return f"EXISTS (SELECT FROM {query} OFFSET 0)"
