"""The measurements of the inbox, streams and webhooks."""

from contextlib import ExitStack, closing
from datetime import timedelta

import psutil
import pytest
from django.db.models import F

from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from core import ids
from core.models import Event
from tests.monitoring import test_end_to_end
from tests.monitoring.helpers import added_by, scrape
from tests.notifications.receiver import receiving
from tests.notifications.test_webhooks import send
from tests.ops.helpers import programs
from tests.remote import Remote, connect


def age_events(seconds):
    Event.objects.update(id=F("id") - ids.span(timedelta(seconds=seconds)))


def test_inbox_lag_is_the_age_of_the_oldest_event_that_waits(app):
    asha, ben = app.accounts("asha ben")
    assert scrape(app)["inbox_lag_seconds"] == 0
    ben.follow(asha)
    age_events(600)
    assert scrape(app)["inbox_lag_seconds"] >= 600
    app.server.get("/v1/events")
    assert scrape(app)["inbox_lag_seconds"] >= 600
    app.catch_up()
    assert scrape(app)["inbox_lag_seconds"] == 0


def test_webhooks_are_counted_by_state_and_attempts_by_result(app):
    with receiving() as good, receiving() as bad:
        bad.answer_with(500)
        app.server.put("/v1/webhooks/good", {"url": good.url})
        app.server.put("/v1/webhooks/bad", {"url": bad.url})
        app.account("asha").publish_many(3)
        age_events(600)
        added = added_by(app, send)

    assert added["webhook_attempts_total delivered"] == added["webhook_attempts_total failed"] == 1
    assert added["webhook_events_total"] == 3
    series = scrape(app)
    assert [series[f"webhooks {state}"] for state in ("active", "failing", "expired")] == [1, 1, 0]
    assert series["webhook_lag_seconds"] >= 600
    app.server.delete("/v1/webhooks/bad")
    assert scrape(app)["webhook_lag_seconds"] == 0


@pytest.mark.slow
def test_open_streams_add_up_across_processes_and_leave_with_a_killed_one(tmp_path):
    env = {"FEEDSITE_WEB_WORKERS": "2", "FEEDSITE_STREAMS_PER_ACCOUNT": "1"}
    with running_site(tmp_path, "--no-worker", env=env) as site, ExitStack() as stack:
        asha, statuses = Remote(site).account("asha"), []

        def open_one_in_each_process():
            connection = stack.enter_context(closing(connect(site)))
            connection.request("GET", "/v1/me/stream", headers=asha.headers)
            statuses.append(stack.enter_context(connection.getresponse()).status)
            return statuses.count(200) == 2 and 429 in statuses

        def wait_until(name, value):
            wait_for(lambda: test_end_to_end.scrape(site)[name] == value, despite=(OSError,))

        wait_for(open_one_in_each_process)
        wait_until("open_streams", 2)
        wait_until("opened_streams_total", 2)
        wait_until("refused_streams_total account", statuses.count(429))
        assert test_end_to_end.scrape(site)["stream_polls_total"] >= 2

        children = psutil.Process(programs(site)["web"]).children()
        next(filter(psutil.Process.net_connections, children)).kill()
        wait_until("open_streams", 1)
