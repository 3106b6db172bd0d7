"""Stopping, killing and starting a site again."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis

from benchmarks.site import running_site, site_env
from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env
from feedsite.local.stores import open_stores
from feedsite.local.supervision import python_module
from feedsite.server.ports import free_port
from tests.ops.helpers import SMALL, call, descendants, is_ready, programs, survivors
from tests.remote import Remote


def kill_up(site):
    site.process.kill()


def kill_its_group(site):
    os.killpg(site.process.pid, signal.SIGKILL)


def kill_it_with_its_supervisors(site):
    up = psutil.Process(site.process.pid)
    kill_at_once([up, *up.children()])


def kill_everything(site):
    kill_at_once([psutil.Process(site.process.pid), *descendants(site)])


def kill_at_once(processes):
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in survivors(processes):
            process.send_signal(number)


@pytest.mark.parametrize(
    "kill",
    [
        kill_it_with_its_supervisors,
        pytest.param(kill_up, marks=pytest.mark.slow),
        pytest.param(kill_its_group, marks=pytest.mark.slow),
        pytest.param(kill_everything, marks=pytest.mark.slow),
    ],
)
def test_it_starts_again_after_a_kill_and_then_stops_cleanly(tmp_path, kill):
    with running_site(tmp_path, env=SMALL) as first:
        call(first, "PUT", "/v1/accounts/asha", {"name": "Asha"})
        old = descendants(first)
        kill(first)

    with running_site(tmp_path, env=SMALL) as second:
        assert not survivors(old)
        assert second.server_key == first.server_key
        assert call(second, "GET", "/v1/accounts/asha") == 200
        new = descendants(second)

    assert second.process.returncode == 0
    assert not survivors(new)


@pytest.mark.slow
def test_nothing_outlives_a_killed_up(tmp_path):
    with running_site(tmp_path, env=SMALL) as site:
        started = descendants(site)
        kill_its_group(site)

        wait_for(lambda: not survivors(started))


@pytest.mark.slow
@pytest.mark.serial
def test_ctrl_c_stops_it_promptly_and_quietly(tmp_path):
    with running_site(tmp_path, "--no-worker", env=SMALL) as site:
        assert programs(site).keys() == {"postgres", "redis", "web", "scheduler"}
        started = descendants(site)

        os.killpg(site.process.pid, signal.SIGINT)

        assert site.process.wait(10) == 0
        assert not survivors(started)
        assert "Traceback" not in site.output()


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["postgres", "stores.pids", "roles.pids"])
def test_a_start_can_be_interrupted(tmp_path, stage):
    command = python_module("feedsite", "up", f"--port={free_port()}")
    with subprocess.Popen(command, env=site_env(tmp_path, SMALL)) as up:
        wait_for((tmp_path / stage).exists)
        started = psutil.Process(up.pid).children(recursive=True)
        up.terminate()

    assert up.returncode == 0
    wait_for(lambda: not survivors(started))
    with running_site(tmp_path, "--no-worker", env=SMALL) as site:
        assert is_ready(site)


@pytest.mark.slow
def test_programs_that_die_are_replaced(tmp_path):
    with running_site(tmp_path, env=SMALL) as site:
        for name in ["web", "scheduler", "worker", "redis", "postgres"]:
            victim = psutil.Process(programs(site)[name])
            processes = [victim, *victim.children(recursive=True)]

            victim.kill()

            wait_for(lambda name=name, victim=victim: programs(site)[name] != victim.pid)
            wait_for(lambda processes=processes: not survivors(processes))
            wait_for(lambda: is_ready(site))
            assert f"{name} stopped unexpectedly" in site.output()


@pytest.mark.slow
def test_saved_ports_that_were_taken_are_replaced(tmp_path):
    with running_site(tmp_path, "--no-worker", env=SMALL) as site:
        call(site, "PUT", "/v1/accounts/asha", {"name": "Asha"})
    before = read_env(tmp_path)

    with (
        socket.create_server(("127.0.0.1", urlsplit(before["DATABASE_URL"]).port)),
        socket.create_server(("127.0.0.1", urlsplit(before["REDIS_URL"]).port)),
        running_site(tmp_path, "--no-worker", env=SMALL) as site,
    ):
        assert call(site, "GET", "/v1/accounts/asha") == 200
        assert site.env["DATABASE_URL"] != before["DATABASE_URL"]
        assert site.env["REDIS_URL"] != before["REDIS_URL"]


@pytest.mark.slow
def test_a_copy_of_a_live_folder_leaves_the_original_running(tmp_path):
    with running_site(tmp_path / "original", "--no-worker", env=SMALL) as original:
        before = programs(original)
        no_stores = shutil.ignore_patterns("postgres", "redis")
        shutil.copytree(tmp_path / "original", tmp_path / "copy", ignore=no_stores)

        with running_site(tmp_path / "copy", "--no-worker", env=SMALL):
            assert programs(original) == before
            assert is_ready(original)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "private"), [("DATABASE_URL", "redis"), ("REDIS_URL", "postgres")]
)
def test_a_store_that_is_named_is_used_and_the_other_is_private(tmp_path, setting, private):
    with open_stores(tmp_path, given={}, durable=False) as own:
        env = {**SMALL, setting: own.env[setting]}
        with running_site(tmp_path / "site", "--no-worker", env=env) as site:
            assert programs(site).keys() == {private, "web", "scheduler"}
            assert setting not in read_env(tmp_path / "site")


@pytest.mark.slow
@pytest.mark.serial
def test_the_worker_continues_after_a_broker_outage(tmp_path):
    broker_folder = tmp_path / "broker"
    broker_folder.mkdir()
    given = {"DATABASE_URL": os.environ["DATABASE_URL"]}
    with open_stores(broker_folder, given, durable=False) as broker:
        broker_url = broker.env["REDIS_URL"]

    with running_site(tmp_path / "site", env={**SMALL, "FEEDSITE_BROKER_URL": broker_url}) as site:
        worker = programs(site)["worker"]
        call(site, "PUT", "/v1/accounts/asha", {"name": "Asha"})
        for outages in (1, 2):
            wait_for(lambda n=outages: site.output().count("The broker is unavailable") == n)
            time.sleep(7)  # Celery's own pauses would by now be longer than the wait below.
            assert call(site, "POST", "/v1/me/feed", {"content": "Hi"}, account="asha") == 202
            wait_for(lambda: pending_jobs(site) == 0)

            with open_stores(broker_folder, given, durable=False):
                wait_for(lambda: is_consumed(broker_url), seconds=4)
                assert site.output().count("The broker is unavailable") == outages
                wait_for(lambda n=outages: site.output().count("The broker answers again") == n)
        assert programs(site)["worker"] == worker
        assert "DeprecationWarning" not in site.output()


def is_consumed(broker_url):
    with redis.Redis.from_url(broker_url) as broker:
        return any(client["cmd"] == "brpop" for client in broker.client_list())


def pending_jobs(site):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        return database.execute("SELECT count(*) FROM core_job").fetchone()[0]


@pytest.mark.slow
def test_the_demo_prints_a_request_that_shows_a_feed(tmp_path):
    for _ in range(2):
        with running_site(tmp_path, "--demo", env=SMALL) as site:
            token = re.search(rf"Bearer (\S+)' {site.url}/v1/me/feed\n", site.output())[1]
            bearer = {"Authorization": f"Bearer {token}"}
            assert Remote(site).ok("GET", "/v1/me/feed", headers=bearer)["items"]
