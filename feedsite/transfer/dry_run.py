"""A dry run: the real import, into temporary tables that hide the site's own.

Rolling back instead would hold the locks of live accounts to the end, or forget earlier batches.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection
from django.db.models import Model

from accounts.models import Account
from feedsite.transfer.batch import execute, fetch

_READ_BY_NO_RULE = {"name", "avatar_url", "content", "words", "media", "data"}


@contextmanager
def temporary_tables(read: Collection[str]) -> Iterator[None]:
    """Hide every table from this connection: those in `read` by a copy, the rest by empty ones."""
    models = {model._meta.db_table: model for model in apps.get_models()}
    [(schema,)] = fetch("SELECT quote_ident(current_schema())")
    try:
        for table, model in models.items():
            execute(f"CREATE TEMPORARY TABLE {table} (LIKE {schema}.{table} INCLUDING ALL)")
            if table in read:
                _fill(table, model, source=f"{schema}.{table}")
        numbers = f"pg_get_serial_sequence('pg_temp.{Account._meta.db_table}', 'id')"
        execute(f"SELECT setval({numbers}, max(id)) FROM {Account._meta.db_table}")
        # A statement that was prepared before would go on using the real tables.
        execute("DISCARD PLANS")
        yield
    finally:
        execute(f"DROP TABLE IF EXISTS {', '.join(f'pg_temp.{table}' for table in models)}")


def _fill(table: str, model: type[Model], *, source: str) -> None:
    names = (str(field.column) for field in model._meta.concrete_fields)
    columns = ", ".join(connection.ops.quote_name(n) for n in names if n not in _READ_BY_NO_RULE)
    execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {source}; ANALYZE {table}")
