import json
import logging

import pytest
from celery import shared_task
from django.db import connection

from core import logs

PRIVATE = "my private words"


@pytest.fixture(params=logs.FORMATS.values())
def log(request, caplog):
    caplog.handler.setFormatter(request.param())
    return caplog


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("SELECT %s::int", "InvalidTextRepresentation 22P02"),
        ("INSERT INTO posts_post (content) VALUES (%s)", "NotNullViolation 23502 posts_post"),
    ],
)
def test_a_database_error_is_named_without_its_values(app, log, statement, cause):
    try:
        connection.cursor().execute(statement, [PRIVATE])
    except Exception as error:
        quoted = str(error)
        logging.exception("It failed: %s", error)

    assert PRIVATE in quoted
    assert PRIVATE not in log.text
    assert cause in log.text
    assert "test_logs.py" in log.text


@shared_task
def fail():
    return {}[PRIVATE]


def test_a_failed_task_is_logged_without_its_values(log):
    fail.apply()

    assert "KeyError" in log.text
    assert PRIVATE not in log.text


def test_an_outage_keeps_its_cause(log):
    logging.warning("Redis is unavailable: %s", ConnectionRefusedError("Connection refused"))

    assert "Connection refused" in log.text


def test_a_traceback_made_into_text_keeps_only_its_frames(log):
    logging.error(f'It raised\nTraceback:\n  File "a.py", line 1\nValueError: {PRIVATE}')

    assert "a.py" in log.text
    assert PRIVATE not in log.text


def test_a_line_is_one_json_object():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": ('/uploads/a"b.signature',)})

    assert json.loads(logs.JsonFormatter().format(record))["message"] == "Error: /uploads/…"
