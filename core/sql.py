"""Prepared statements, for the SQL that the ORM cannot say or would say too slowly."""

from collections.abc import Sequence
from string import Template
from typing import Any

import msgspec
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg import RawCursor

Row = tuple[Any, ...]


class Statement:
    """SQL with `$name` parameters, declared with their types, and planned once per connection.

    It runs on Django's connection, so it takes part in `transaction.atomic`.
    """

    def __init__(self, sql: str, /, **types: str) -> None:
        self._names = tuple(types)
        numbered = {name: f"${n}::{kind}" for n, (name, kind) in enumerate(types.items(), 1)}
        self.sql = Template(sql).substitute(numbered).encode()

    def rows(self, **values: object) -> list[Row]:
        database = connections[DEFAULT_DB_ALIAS]
        if database.connection is None:
            database.ensure_connection()
        with database.wrap_database_errors:
            cursor = RawCursor(database.connection)
            cursor.execute(self.sql, [values[name] for name in self._names])
            return cursor.fetchall() if cursor.rownumber is not None else []

    def run(self, **values: object) -> None:
        self.rows(**values)

    def value(self, **values: object) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        rows = self.rows(**values)
        return rows[0][0] if rows else None


def int_array(numbers: Sequence[int]) -> str:
    """Spell integers as an array parameter, many times faster than psycopg adapts a list."""
    return f"{{{msgspec.json.encode(numbers)[1:-1].decode()}}}"


def exists(query: str) -> str:
    """Return an EXISTS that stays one index probe per row.

    Without the OFFSET the planner may hash every row that could match, which for a viewer with
    thousands of blocks costs more than the rest of the page.
    """
    return f"EXISTS (SELECT FROM {query} OFFSET 0)"
