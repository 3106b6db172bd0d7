"""When `feedsite up` runs `migrate`."""

import os
from unittest.mock import Mock

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from feedsite.local.migrating import migrate_if_needed

pytestmark = pytest.mark.usefixtures("app")


def migrates(folder, *, is_private=True, **outcome):
    migrate = Mock(**outcome)
    url = os.environ["DATABASE_URL"] if is_private else ""
    migrate_if_needed(migrate, folder=folder, private_url=url)
    return migrate.called


def test_only_an_up_to_date_private_database_is_skipped(tmp_path):
    assert migrates(tmp_path, is_private=False)
    assert not migrates(tmp_path)


def test_a_missing_migration_is_noticed(tmp_path):
    recorder = MigrationRecorder(connection)
    recorder.record_unapplied("sessions", "0001_initial")
    try:
        assert migrates(tmp_path)
    finally:
        recorder.record_applied("sessions", "0001_initial")


def test_an_interrupted_run_is_repeated_once(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        migrates(tmp_path, is_private=False, side_effect=KeyboardInterrupt)

    assert migrates(tmp_path)
    assert not migrates(tmp_path)
