import pytest
from django.db import DataError, OperationalError, close_old_connections, transaction

from core.db.sql import PreparedStatement, Statement
from core.models import Job

pytestmark = pytest.mark.parametrize("kind", [Statement, PreparedStatement])


def divide(kind, by):
    return kind("SELECT 6 / $by", by="int").value(by=by)


def test_a_statement_that_opens_a_transaction_is_rolled_back_with_it(app, kind):
    with transaction.atomic():
        kind("INSERT INTO core_job (kind, subject, priority) VALUES ('test', 1, 1)").run()
        transaction.set_rollback(True)

    assert not Job.objects.exists()


def test_errors_are_djangos_and_leave_the_statement_usable(app, kind):
    with pytest.raises(DataError):
        divide(kind, 0)

    assert divide(kind, 2) == 3


def test_text_stays_text(app, kind):
    echo = kind("SELECT $text, $texts", text="text", texts="text[]")
    text = "'; --é\\ $1 {\"}"

    assert echo.rows(text=text, texts=[text, "NULL"]) == [(text, [text, "NULL"])]


def test_a_lost_connection_is_an_outage_and_the_next_one_prepares_again(app, kind):
    divide(kind, 1)
    with pytest.raises(OperationalError):
        kind("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)").run()
    with pytest.raises(OperationalError):
        divide(kind, 1)

    close_old_connections()

    assert divide(kind, 3) == 2


def test_every_byte_and_character_arrives_as_it_was(app, kind):
    echo = kind("SELECT $raw, $text", raw="bytea", text="text")
    raw, text = bytes(range(256)), "'\\\"$1 ë🙂"
    assert echo.rows(raw=raw, text=text) == [(raw, text)]


def test_djangos_query_log_shows_it(app, kind, django_assert_num_queries):
    with django_assert_num_queries(1) as log:
        divide(kind, 2)

    assert "SELECT 6 /" in log.captured_queries[0]["sql"]
