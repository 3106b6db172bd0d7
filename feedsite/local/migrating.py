"""Deciding whether `feedsite up` must migrate. Asking is much faster than running `migrate`."""

from collections.abc import Callable
from pathlib import Path

import psycopg
from django.db.migrations.loader import MigrationLoader


def migrate_if_needed(migrate: Callable[[], object], *, folder: Path, private_url: str) -> None:
    """`private_url` is empty if the database is the operator's, which is always migrated."""
    # `migrate` adds permissions after its last migration, so an interrupted run must be repeated.
    unfinished = folder / "migrating"
    if not private_url or unfinished.exists() or _lacks_a_migration(private_url):
        unfinished.touch()
        migrate()
        unfinished.unlink()


def _lacks_a_migration(url: str) -> bool:
    try:
        with psycopg.connect(url) as database:
            applied = database.execute("SELECT app, name FROM django_migrations").fetchall()
    except psycopg.errors.UndefinedTable:
        return True
    return not MigrationLoader(None).graph.nodes.keys() <= set(applied)
