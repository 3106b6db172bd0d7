"""Small recoveries. tests/faults shows them on a running site."""

import time
from datetime import timedelta

import psycopg
import pytest
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from accounts.erasure import SWEEP_ERASED
from core import ids
from core.jobs import outbox
from core.models import Job
from core.outages import Outage
from feeds.store import lists
from tests.app import Caller, redis_down


@pytest.fixture
def wary(monkeypatch):
    monkeypatch.setattr(outbox, "_slices_to_watch", outbox.CRASH_DETECTION_SLICES)


def close_from_the_server():
    with psycopg.connect(settings.DATABASE_URL) as other:
        other.execute(
            "SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid]
        )


def test_a_connection_that_closed_while_idle_costs_no_request(app, pair):
    _, author = pair
    close_from_the_server()
    post = author.publish()
    close_from_the_server()

    assert author.feed() == [post]


def test_a_failed_job_does_not_quote_its_error(app, pair, monkeypatch):
    pair[1].publish()
    monkeypatch.setattr(lists, "push", lambda *_, **__: int("a secret"))

    outbox.run_next_slice()

    assert Job.objects.get().last_error == "ValueError"


def test_a_job_that_ends_its_worker_every_time_is_set_aside(app, pair, wary, monkeypatch):
    reader, author = pair
    post = author.publish()

    def die(*_, **__):
        raise SystemExit

    monkeypatch.setattr(lists, "push", die)
    for _ in range(outbox.MAX_FAILURES):
        with pytest.raises(SystemExit):
            outbox.run_next_slice()
        Job.objects.update(not_before=Now())
    app.catch_up()

    assert Job.objects.get(set_aside=True).last_error == outbox.WORKER_DIED
    assert reader.feed() == [post]


def test_a_wary_worker_holds_no_outage_against_a_job(app, pair, wary):
    pair[1].publish()
    before = Job.objects.values().get()

    with redis_down(), pytest.raises(Outage):
        outbox.run_next_slice()

    assert Job.objects.values().get() == before


def test_a_step_back_of_the_clock_holds_up_no_delivery(app, pair):
    reader, author = pair
    post = author.publish()
    Job.objects.update(not_before=Now() + timedelta(hours=1))

    outbox.sweep()
    app.catch_up()

    assert reader.feed() == [post]


def test_a_step_back_of_the_clock_leaves_a_job_its_own_delay(app):
    delay = timedelta(minutes=1)
    outbox.record(SWEEP_ERASED, 0, delay=delay)
    Job.objects.update(not_before=Now() + timedelta(hours=1))

    outbox.sweep()

    assert Job.objects.filter(not_before__range=(Now() + delay / 2, Now() + delay)).exists()


def test_revoking_covers_a_token_from_before_a_step_back_of_the_clock(app, pair, monkeypatch):
    ahead = time.time() + 30
    with monkeypatch.context() as before_the_step:
        before_the_step.setattr(time, "time", lambda: ahead)
        holder = Caller(app.token("reader"))
    generate = ids.generate
    monkeypatch.setattr(ids, "generate", lambda: generate() + ids.span(timedelta(seconds=31)))

    app.server.delete("/v1/accounts/reader/tokens")

    assert holder.refusal("GET", "/v1/me/feed") == (401, "token_revoked")
