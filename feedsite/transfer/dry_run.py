"""A dry run: the real import, into temporary tables that hide the site's own.

A rollback would not work. One transaction would keep live accounts locked until the end, and with
a rollback after each batch, later batches would not see the rows of earlier ones.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection

from accounts.models import Account
from feedsite.transfer.batch import execute, fetch

_UNUSED_BY_RULES = {"name", "avatar_url", "content", "words", "media", "data"}


@contextmanager
def temporary_tables(read: Collection[str]) -> Iterator[None]:
    """Hide each table behind a temporary one: a copy if it is in `read`, and otherwise empty."""
    models = {model._meta.db_table: model for model in apps.get_models()}
    [(schema,)] = fetch("SELECT quote_ident(current_schema())")
    try:
        for table, model in models.items():
            execute(f"CREATE TEMPORARY TABLE {table} (LIKE {schema}.{table} INCLUDING ALL)")
            if table in read:
                names = {str(field.column) for field in model._meta.concrete_fields}
                columns = ", ".join(map(connection.ops.quote_name, names - _UNUSED_BY_RULES))
                execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {schema}.{table}")
                execute(f"ANALYZE {table}")
        numbers = f"pg_get_serial_sequence('pg_temp.{Account._meta.db_table}', 'id')"
        execute(f"SELECT setval({numbers}, max(id)) FROM {Account._meta.db_table}")
        # A statement that was prepared earlier would still use the real tables.
        execute("DISCARD PLANS")
        yield
    finally:
        execute(f"DROP TABLE IF EXISTS {', '.join(f'pg_temp.{table}' for table in models)}")
