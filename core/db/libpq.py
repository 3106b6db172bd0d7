"""Sending statements through libpq, PostgreSQL's own client library, which psycopg exposes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.conf import settings
from psycopg import Connection, OperationalError, abc, errors, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGconn, PGresult

from core.concurrency import wait_for_socket

Row = tuple[Any, ...]

_BINARY = pq.Format.BINARY
_NO_SUCH_PLAN = b"26000"

_prepared: WeakKeyDictionary[Connection[Any], dict[bytes, abc.Transformer]] = WeakKeyDictionary()


class Call(NamedTuple):
    """A statement with its arguments."""

    name: bytes
    sql: bytes
    arguments: Sequence[object] = ()
    formats: Sequence[PyFormat] = ()
    check: Callable[[list[Row]], None] | None = None
    """It is given the rows, and may raise an error."""


BEGIN, COMMIT = Call(b"begin", b"BEGIN"), Call(b"commit", b"COMMIT")


def send_alone(connection: Connection[Any], call: Call) -> list[Row]:
    """Run a statement outside any transaction."""
    libpq, adapter = connection.pgconn, _prepare(connection, call)
    arguments: Any = adapter.dump_sequence(call.arguments, call.formats)
    libpq.send_query_prepared(call.name, arguments, adapter.formats, _BINARY)
    result = _result(libpq)
    if result.error_field(pq.DiagnosticField.SQLSTATE) == _NO_SUCH_PLAN:
        libpq.send_prepare(call.name, call.sql)  # For next time, on any server.
        _result(libpq)
        libpq.send_query_params(call.sql, arguments, None, adapter.formats, _BINARY)
        result = _result(libpq)
    return _rows(call, result, adapter)


def send_in_transaction(connection: Connection[Any], calls: Sequence[Call]) -> list[Row]:
    """Run statements in one round trip, and return the last one's rows. A failure ends the run."""
    libpq = connection.pgconn
    if libpq.transaction_status == pq.TransactionStatus.IDLE:
        calls = [BEGIN, *calls]
    # Behind PgBouncer a plan may prove to be missing, which would abort the transaction.
    is_planned = not settings.FEEDSITE_PGBOUNCER
    adapted: list[tuple[Call, abc.Transformer, Any]] = []
    for call in calls:
        adapter = _prepare(connection, call) if is_planned else Transformer(connection.adapters)
        adapted.append((call, adapter, adapter.dump_sequence(call.arguments, call.formats)))

    libpq.enter_pipeline_mode()
    for call, _, arguments in adapted:
        formats = [_BINARY if one is PyFormat.BINARY else pq.Format.TEXT for one in call.formats]
        if is_planned:
            libpq.send_query_prepared(call.name, arguments, formats, _BINARY)
        else:
            libpq.send_query_params(call.sql, arguments, None, formats, _BINARY)
    libpq.pipeline_sync()
    results = [_result(libpq) for _ in calls]
    _result(libpq)  # The end of the pipeline.
    libpq.exit_pipeline_mode()

    for (call, adapter, _), result in zip(adapted, results, strict=True):
        rows = _rows(call, result, adapter)
    return rows


def _prepare(connection: Connection[Any], call: Call) -> abc.Transformer:
    statements = _prepared.get(connection)
    if statements is None:
        statements = _prepared[connection] = {}
    if call.name not in statements:
        connection.pgconn.send_prepare(call.name, call.sql)
        # Behind PgBouncer another client may have prepared it. The name stands for the SQL.
        with suppress(errors.DuplicatePreparedStatement):
            _raise_if_failed(_result(connection.pgconn))
        statements[call.name] = Transformer(connection.adapters)
    return statements[call.name]


def _result(libpq: PGconn) -> PGresult:
    """Wait for the next statement's result, and let other greenlets run meanwhile."""
    while libpq.flush():
        wait_for_socket(libpq.socket, to_write=True)
    results: list[PGresult] = []
    while True:
        while libpq.is_busy():
            wait_for_socket(libpq.socket)
            libpq.consume_input()
        if (result := libpq.get_result()) is None:
            break
        results.append(result)
    if libpq.status == pq.ConnStatus.BAD:
        raise OperationalError(libpq.get_error_message())
    return results[0]


def _raise_if_failed(result: PGresult) -> None:
    if result.status == pq.ExecStatus.FATAL_ERROR:
        raise errors.error_from_result(result)


def _rows(call: Call, result: PGresult, adapter: abc.Transformer) -> list[Row]:
    _raise_if_failed(result)
    rows: list[Row] = []
    if result.ntuples:
        adapter.set_pgresult(result, set_loaders=adapter.pgresult is None)
        rows = adapter.load_rows(0, result.ntuples, tuple)
    if call.check:
        call.check(rows)
    return rows
