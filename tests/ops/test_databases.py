"""The session settings that PostgreSQL really gets."""

from contextlib import closing
from urllib.parse import quote

import pytest
from django.db.utils import ConnectionHandler

from feedsite.databases import SESSION_SETTINGS, connection_to

THEIRS = "-c statement_timeout=7s"


@pytest.fixture
def session(settings, django_db_blocker):
    def session(options=None, *, pooled=False):
        url = settings.DATABASE_URL + (f"?options={quote(options)}" if options else "")
        connection = ConnectionHandler({"default": connection_to(url, pooled=pooled)})["default"]
        with django_db_blocker.unblock(), closing(connection), connection.cursor() as cursor:
            cursor.execute(
                "SELECT name, current_setting(name) FROM pg_settings WHERE name = ANY(%s) "
                "AND source = 'client'",
                [[*SESSION_SETTINGS, "statement_timeout", "lock_timeout"]],
            )
            return dict(cursor.fetchall())

    return session


def test_the_urls_options_are_added_to_ours(session):
    assert session(THEIRS) == SESSION_SETTINGS | {"statement_timeout": "7s"}


def test_an_option_replaces_only_the_setting_that_it_names(session):
    assert session("--random_page_cost=2") == SESSION_SETTINGS | {"random_page_cost": "2"}


def test_pgoptions_count_unless_the_url_has_options(session, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c lock_timeout=3s")

    assert session() == SESSION_SETTINGS | {"lock_timeout": "3s"}
    assert session(THEIRS) == SESSION_SETTINGS | {"statement_timeout": "7s"}


def test_a_pooler_is_sent_none_of_ours(session):
    assert session(pooled=True) == {}
    assert session(THEIRS, pooled=True) == {"statement_timeout": "7s"}
