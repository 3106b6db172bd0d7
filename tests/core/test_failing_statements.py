"""A statement that fails is a failure of its job. Only a server that is away is an outage."""

import pytest
from django.db import Error, connection
from django.db.models.functions import Now

from accounts.erasure import ERASE_ACCOUNT
from core.db.sql import Statement
from core.jobs import outbox
from core.jobs.outbox import Handler
from core.models import Job
from core.outages import is_database_outage
from posts.media.cleanup import REVIEW_MEDIA
from ranking.affinity import REFRESH_AFFINITY


def through_the_orm(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def prepared(sql):
    Statement(sql).run()


def raising(condition):
    return f"DO 'BEGIN RAISE {condition}; END'"


def handle(monkeypatch, kind, sql):
    monkeypatch.setitem(outbox.handlers, kind, Handler(lambda *_: prepared(sql)))


@pytest.fixture
def statement_timeout(app):
    through_the_orm("SET statement_timeout = '300ms'")
    yield
    connection.close()


@pytest.mark.parametrize("run", [through_the_orm, prepared])
@pytest.mark.parametrize(
    ("sql", "is_outage"),
    [
        ("SELECT pg_terminate_backend(pg_backend_pid())", True),
        (raising("disk_full"), True),
        (raising("cannot_connect_now"), True),
        ("SELECT pg_sleep(5)", False),
        (raising("deadlock_detected"), False),
        (raising("lock_not_available"), False),
        (raising("configuration_limit_exceeded"), False),
        ("SELECT 1 / 0", False),
    ],
)
def test_outages_are_told_from_failed_statements(statement_timeout, run, sql, is_outage):
    with pytest.raises(Error) as raised:
        run(sql)

    assert is_database_outage(raised.value) is is_outage


@pytest.mark.parametrize("wary_slices", [0, outbox.CRASH_DETECTION_SLICES])
def test_a_heavy_job_whose_statement_always_fails_holds_up_no_erasure(
    app, monkeypatch, wary_slices
):
    monkeypatch.setattr(outbox, "_slices_to_watch", wary_slices)
    handle(monkeypatch, REFRESH_AFFINITY, raising("query_canceled"))
    outbox.record(REFRESH_AFFINITY, 0)
    app.account("leaver")
    app.server.delete("/v1/accounts/leaver")

    app.catch_up()
    assert not Job.objects.filter(kind=ERASE_ACCOUNT).exists()

    for _ in range(outbox.MAX_FAILURES):
        Job.objects.update(not_before=Now())
        app.catch_up()
    assert (Job.objects.get().kind, Job.objects.get().set_aside) == (REFRESH_AFFINITY, True)


@pytest.mark.parametrize(("kind", "tries"), [(ERASE_ACCOUNT, 1), (REVIEW_MEDIA, 2)])
def test_a_job_slower_than_the_timeout_completes(statement_timeout, monkeypatch, kind, tries):
    handle(monkeypatch, kind, "SELECT true FROM pg_sleep(0.4)")
    outbox.record(kind, 0)

    for _ in range(tries):
        assert Job.objects.update(not_before=Now())
        outbox.run_next_slice()

    assert not Job.objects.exists()
    assert Statement("SELECT current_setting('statement_timeout')").value() == "300ms"


def test_a_job_that_makes_progress_has_its_failures_forgotten(app, monkeypatch):
    monkeypatch.setitem(outbox.handlers, ERASE_ACCOUNT, Handler(lambda *_: 1))
    outbox.record(ERASE_ACCOUNT, 0)
    Job.objects.update(failures=outbox.MAX_FAILURES - 1)

    outbox.run_next_slice()

    assert Job.objects.get().failures == 0


def test_a_lost_connection_is_not_held_against_a_job(app, monkeypatch):
    handle(monkeypatch, ERASE_ACCOUNT, "SELECT pg_terminate_backend(pg_backend_pid())")
    outbox.record(ERASE_ACCOUNT, 0)

    with pytest.raises(Error):
        outbox.run_next_slice()

    assert Job.objects.get().failures == 0
