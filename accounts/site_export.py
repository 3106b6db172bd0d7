"""What the export of a whole site holds, and how each column is written and read.

Each app adds its tables, in its `user_data` module. Columns come from the models, so a new one is
exported unless it is listed as derived. Accounts are written by name, through the temporary table
`names`, because their numeric ids differ from site to site.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Field, Model

from accounts.models import Account


@dataclass(frozen=True)
class Column:
    key: str
    written: str
    """SQL for its value in the file, given the table's row `t`."""
    json_type: str
    stored: dict[str, str]
    """SQL for each of the table's columns that it fills, given the file's row `r`."""


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    special: tuple[Column, ...] = ()
    """Columns that are not copied as they are."""
    derived: tuple[str, ...] = ()
    """Columns that an import computes."""
    added_later: tuple[str, ...] = ()
    """Columns that an earlier release's export lacks. They then get their defaults."""
    is_optional: bool = False
    """Whether an earlier release's export lacks the whole table."""

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def sql_name(self) -> str:
        return self.model._meta.db_table

    @property
    def columns(self) -> list[Column]:
        taken = {*self.derived, *(name for column in self.special for name in column.stored)}
        fields = (field for field in self.model._meta.concrete_fields if field.column not in taken)
        columns = [*map(_column_of, fields), *self.special]
        return sorted(columns, key=lambda column: column.key != "id")

    @property
    def keys(self) -> list[str]:
        return [column.key for column in self.columns]

    def can_read(self, keys: Collection[str]) -> bool:
        return set(self.keys) - set(self.added_later) <= set(keys) <= set(self.keys)


TABLES: list[Table] = []
after_import: list[Callable[[Mapping[str, Collection[str]]], object]] = []
"""Each computes derived data, given the columns that the export had for each table."""


def name_of(number: str) -> str:
    return f"(SELECT name FROM names WHERE id = {number})"


def number_of(name: str) -> str:
    return f"(SELECT id FROM names WHERE name = {name})"


def _column_of(field: "Field[Any, Any]") -> Column:
    key, column, type_ = field.name, str(field.column), str(field.db_type(connection))
    written, stored = f't."{column}"', f'r."{key}"'
    if isinstance(field.related_model, type) and issubclass(field.related_model, Account):
        return Column(key, name_of(written), "text", {column: number_of(stored)})
    # Most readers of JSON would round a 63-bit number.
    return Column(
        key, f"{written}::text" if type_ == "bigint" else written, type_, {column: stored}
    )
