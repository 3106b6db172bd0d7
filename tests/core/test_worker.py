"""A real worker whose children are spawned, on a Redis as strict as a managed one."""

import json
import os
import re
import signal
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
import pytest
from celery import Celery

from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from tests.cluster import Server
from tests.test_end_to_end import call, newest, publish, wait_until_newest

pytestmark = pytest.mark.slow

STRICT = ("--timeout", "1", "--user", "default", "on", "nopass", "~*", "+@all", "-@dangerous")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    redis = Server(tmp_path_factory.mktemp("redis"), *STRICT)
    env = {
        "REDIS_URL": redis.url,
        "PYTHONPATH": str(Path(__file__).parent / "spawning"),
        "FEEDSITE_WEB_WORKERS": "1",
        "FEEDSITE_WORKER_CONCURRENCY": "1",
        "FEEDSITE_LOG_FORMAT": "json",
    }
    try:
        with running_site(tmp_path_factory.mktemp("site"), env=env) as site:
            for handle in ("reader", "zo%C3%AB"):
                call(site, "PUT", f"/v1/accounts/{handle}")
            call(site, "PUT", "/v1/me/following/zo%C3%AB", account="reader")
            yield site
    finally:
        redis.kill()


def deliveries_measured(site):
    request = Request(f"{site.url}/metrics", headers={"Authorization": f"Bearer {site.server_key}"})
    with urlopen(request) as response:
        return float(re.search(rb"fanout_lag_seconds_count (\S+)", response.read())[1])


def run_another_task(site, seconds):
    """Return the line that it logs."""
    with Celery(broker=site.env["REDIS_URL"], set_as_current=False, fixups=[]) as sender:
        sender.send_task("another.task", [seconds], queue="feedsite")
    wait_for(lambda: f"Ran for {seconds} s" in site.output())
    return next(line for line in site.output().splitlines() if f"Ran for {seconds} s" in line)


def test_a_spawned_child_delivers_and_saves_its_measurements(site):
    newest(site)

    wait_until_newest(site, publish(site))

    wait_for(lambda: deliveries_measured(site))
    assert "0 differences" in site.run("audit").stdout


def test_a_spawned_child_runs_other_tasks_logs_in_our_format_and_ignores_ctrl_c(site):
    child = json.loads(run_another_task(site, 0))["message"].split()[-1]
    assert "--billiard-fork" in psutil.Process(int(child)).cmdline()

    os.kill(int(child), signal.SIGINT)

    assert f"process {child}" in run_another_task(site, 0.1)


def test_a_worker_that_was_too_busy_to_use_its_connections_goes_on(site):
    with Celery(broker=site.env["REDIS_URL"], set_as_current=False, fixups=[]) as sender:
        for seconds in (3, 0.2, 0.2):
            sender.send_task("another.task", [seconds], queue="feedsite")
    run_another_task(site, 0.3)

    wait_until_newest(site, publish(site))

    assert site.output().count("Ran for 0.2 s") == 2
    assert "unavailable" not in site.output()
