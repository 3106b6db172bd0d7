import pytest
from django.db import DataError, OperationalError, close_old_connections, transaction

from core.db.sql import Statement
from core.models import Job

ADD_JOB = Statement("INSERT INTO core_job (kind, subject, priority) VALUES ('test', 1, 1)")
DIVIDE = Statement("SELECT 6 / $by", by="int")


def test_a_statement_that_opens_a_transaction_is_rolled_back_with_it(app):
    with transaction.atomic():
        ADD_JOB.run()
        transaction.set_rollback(True)

    assert not Job.objects.exists()


def test_errors_are_djangos_and_leave_the_statement_usable(app):
    with pytest.raises(DataError):
        DIVIDE.run(by=0)

    assert DIVIDE.value(by=2) == 3


def test_text_stays_text(app):
    echo = Statement("SELECT $text, $texts", text="text", texts="text[]")
    text = "'; --é\\ $1 {\"}"

    assert echo.rows(text=text, texts=[text, "NULL"]) == [(text, [text, "NULL"])]


def test_a_lost_connection_is_an_outage_and_the_next_one_prepares_again(app):
    DIVIDE.run(by=1)
    with pytest.raises(OperationalError):
        Statement("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)").run()
    with pytest.raises(OperationalError):
        DIVIDE.run(by=1)

    close_old_connections()

    assert DIVIDE.value(by=3) == 2


def test_every_byte_and_character_arrives_as_it_was(app):
    echo = Statement("SELECT $raw, $text", raw="bytea", text="text")
    raw, text = bytes(range(256)), "'\\\"$1 ë🙂"
    assert echo.rows(raw=raw, text=text) == [(raw, text)]
