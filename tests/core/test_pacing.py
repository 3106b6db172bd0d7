import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from accounts.erasure import ERASE_ACCOUNT, SWEEP_ERASED
from core.jobs import outbox, pacing
from core.jobs.outbox import Handler
from core.models import Job
from posts.actions import DELIVER_POST
from posts.media.cleanup import REVIEW_MEDIA
from posts.versions import DROP_COPIES
from ranking.affinity import REFRESH_AFFINITY

SLICE_SECONDS = 0.02


def test_while_one_worker_does_a_heavy_job_others_pass_to_the_light_ones(app, pair):
    _, author = pair
    app.account("leaver")
    app.server.delete("/v1/accounts/leaver")
    author.delete(f"/v1/posts/{author.publish()}")

    with psycopg.connect(settings.DATABASE_URL) as other_worker:
        other_worker.execute(f"SELECT {pacing.TRY_LOCK}")
        app.catch_up()
        assert {job.kind for job in Job.objects.all()} == {ERASE_ACCOUNT, SWEEP_ERASED}

    app.catch_up()
    assert Job.objects.get().kind == SWEEP_ERASED


@pytest.mark.parametrize("light", [REVIEW_MEDIA, DROP_COPIES])
def test_a_lone_worker_breaks_off_a_heavy_job_for_a_light_one(app, monkeypatch, light):
    monkeypatch.setitem(outbox.handlers, REFRESH_AFFINITY, Handler(lambda *_: 1))
    outbox.record(REFRESH_AFFINITY, 0)
    outbox.record(light, 0)

    outbox.run_next_slice()

    assert [job.kind for job in Job.objects.all()] == [REFRESH_AFFINITY]


@pytest.mark.parametrize(
    ("kind", "load", "rests"),
    [(SWEEP_ERASED, 90, True), (SWEEP_ERASED, 50, False), (DELIVER_POST, 90, False)],
)
def test_only_a_heavy_job_under_load_rests(app, monkeypatch, kind, load, rests):
    sleep, slept = time.sleep, []
    monkeypatch.setitem(outbox.handlers, kind, Handler(lambda *_: sleep(SLICE_SECONDS) or 1))
    monkeypatch.setattr(pacing, "_load_percent", lambda _: load)
    outbox.record(kind, 0)
    outbox.run_next_slice()
    monkeypatch.setattr(time, "sleep", slept.append)

    outbox.run_next_slice()

    assert [seconds >= pacing.PAUSE_TO_WORK_RATIO * SLICE_SECONDS for seconds in slept] == [
        True
    ] * rests


@pytest.mark.parametrize(
    ("held", "left"),
    [(pacing.TRY_SHARED_LOCK, {SWEEP_ERASED}), (pacing.TRY_LOCK, {SWEEP_ERASED, REFRESH_AFFINITY})],
)
def test_only_the_slices_of_passes_run_beside_each_other(app, held, left):
    outbox.record(SWEEP_ERASED, 0)
    outbox.record(REFRESH_AFFINITY, 0)
    with psycopg.connect(settings.DATABASE_URL) as other_worker:
        other_worker.execute(f"SELECT {held}")
        app.catch_up()
    assert {job.kind for job in Job.objects.all()} == left


@pytest.mark.parametrize(
    ("query", "is_load"),
    [
        ("SELECT count(*) FROM (SELECT generate_series(1, 1e10::bigint)) numbers", True),
        ("SELECT pg_advisory_xact_lock(1)", False),
    ],
)
def test_sessions_that_work_are_load_and_those_that_wait_are_not(
    app, monkeypatch, settings, query, is_load
):
    settings.FEEDSITE_DATABASE_CORES = 1
    monkeypatch.setattr("psutil.cpu_percent", lambda: 0)
    monkeypatch.setattr(pacing, "_session_counts", deque())
    monkeypatch.setattr(pacing, "_load_percent", pacing._load_percent.__wrapped__)
    started = """
        SELECT FROM pg_stat_activity
        WHERE query = %s AND state = 'active' AND (wait_event IS NULL) = %s
    """
    with (
        psycopg.connect(settings.DATABASE_URL) as holder,
        psycopg.connect(settings.DATABASE_URL, autocommit=True) as other,
        ThreadPoolExecutor() as pool,
        connection.cursor() as cursor,
    ):
        holder.execute("SELECT pg_advisory_xact_lock(1)")
        other.execute("SET statement_timeout = '20s'")
        running = pool.submit(other.execute, query)
        while not running.done() and cursor.rowcount < 1:
            cursor.execute(started, [query, is_load])
        seen = pacing.is_busy(), pacing.has_spare_capacity()
        other.cancel_safe()

    assert seen == (is_load, not is_load)
