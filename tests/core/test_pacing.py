import time

import psycopg
import pytest
from django.conf import settings

from accounts.erasure import ERASE_ACCOUNT, SWEEP_ERASED
from core.jobs import outbox, pacing
from core.jobs.outbox import Handler
from core.models import Job
from posts.actions import DELIVER_POST, DROP_COPIES
from posts.media.cleanup import REVIEW_MEDIA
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
    ("kind", "cpu_percent", "rests"),
    [(SWEEP_ERASED, 90, True), (SWEEP_ERASED, 50, False), (DELIVER_POST, 90, False)],
)
def test_only_a_heavy_job_on_a_busy_machine_rests(app, monkeypatch, kind, cpu_percent, rests):
    sleep, slept = time.sleep, []
    monkeypatch.setitem(outbox.handlers, kind, Handler(lambda *_: sleep(SLICE_SECONDS) or 1))
    monkeypatch.setattr(pacing, "_cpu_percent", lambda _: cpu_percent)
    outbox.record(kind, 0)
    outbox.run_next_slice()
    monkeypatch.setattr(time, "sleep", slept.append)

    outbox.run_next_slice()

    assert [seconds >= pacing.PAUSE_TO_WORK_RATIO * SLICE_SECONDS for seconds in slept] == [
        True
    ] * rests
