"""Random calls are compared with a model, while jobs run late, twice, out of order or never."""

import io
import re

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import rule, run_state_machine_as_test

from core.jobs import outbox
from core.models import Job
from feeds import actions, queries
from feeds.fanout import delivery
from feeds.fanout.watermark import advance_watermarks
from posts.actions import DELIVER_POST
from tests.machine.read_rules import ReadRules
from tests.machine.write_rules import indices


class UnreliableWorkerRules(ReadRules):
    def __init__(self, app):
        super().__init__(app)
        self.snapshot = app.snapshot()

    @rule(order=st.lists(indices, min_size=1, max_size=6), killed=st.booleans())
    def run_slices_of_any_jobs(self, order, killed):
        for pick in order:
            if jobs := list(Job.objects.order_by("id")):
                job = jobs[pick % len(jobs)]
                if killed and job.kind == DELIVER_POST:
                    delivery.deliver(job.subject, job.position)  # Its progress is never saved.
                else:
                    Job.objects.update(priority=1)
                    Job.objects.filter(id=job.id).update(priority=0)
                    outbox.run_next_slice()

    @rule()
    def advance_the_watermarks(self):
        advance_watermarks()

    @rule()
    def catch_up(self):
        self.app.catch_up()
        self.caught_up = True

    @rule(pick=indices, everything=st.booleans())
    def lose_keys(self, pick, everything):
        keys = [
            (store, key) for store, key in self.app.all_keys() if re.search(rb"{|watermark", key)
        ]
        if everything:
            self.app.flush()
        elif keys:
            store, key = keys[pick * 7 % len(keys)]
            store.delete(key)

    @rule()
    def take_snapshot(self):
        self.snapshot = self.app.snapshot()

    @rule()
    def restore_snapshot(self):
        self.app.restore(self.snapshot)
        self.caught_up = False

    def teardown(self):
        self.catch_up()
        super().teardown()
        call_command("audit", stdout=io.StringIO())


@pytest.fixture
def tiny_site(app, settings, low_threshold, monkeypatch):
    settings.FEEDSITE_FEED_CAP = 8
    monkeypatch.setattr(queries, "MANY_FOLLOWS", 3)
    monkeypatch.setattr(actions, "BATCH_SIZE", 2)
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 1)
    return app


@pytest.mark.parametrize(
    "machine", [UnreliableWorkerRules, ReadRules], ids=["late tasks", "no worker"]
)
@pytest.mark.parametrize("examples", [25, pytest.param(250, marks=pytest.mark.slow)])
def test_every_read_matches_the_model(tiny_site, machine, examples):
    run_state_machine_as_test(
        seed(examples)(lambda: machine(tiny_site)),
        settings=settings(
            max_examples=examples,
            stateful_step_count=70,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
