"""Tests of one running site, made from outside its processes."""

import os
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis

from benchmarks.site import run_feedsite, running_site, site_env
from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env
from feedsite.server import web
from feedsite.server.ports import free_port
from tests.ops.helpers import SMALL, call, descendants, is_ready, programs
from tests.remote import connect


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A path that other users cannot enter, is too long for a Unix socket, and needs quoting."""
    home = tmp_path_factory.mktemp("home")
    home.chmod(0o700)
    return home / "it's 100% ;é #1" / ("deep" * 30)


@pytest.fixture(scope="module")
def site(folder):
    with running_site(folder, env=SMALL) as site:
        yield site


def test_it_runs_every_role_and_both_stores(site):
    assert programs(site).keys() == {"postgres", "redis", "web", "worker", "scheduler"}
    assert call(site, "GET", "/readyz") == 200


def test_other_commands_find_the_site_through_its_env_file(site, folder):
    call(site, "PUT", "/v1/accounts/asha", {"name": "Asha"})

    done = run_feedsite("token", "asha", env=site_env(folder))

    assert (done.returncode, done.stdout.count(".")) == (0, 2)


def test_secrets_are_in_a_private_file_and_not_in_arguments_or_logs(site, folder):
    saved = read_env(folder)
    secrets = [urlsplit(saved[name]).password for name in ["DATABASE_URL", "REDIS_URL"]]
    secrets += [saved["FEEDSITE_SERVER_KEY"], saved["FEEDSITE_TOKEN_SECRET"]]
    public = [site.output(), *(log.read_text() for log in (folder / "logs").iterdir())]
    for process in descendants(site):
        with suppress(psutil.NoSuchProcess):
            public += process.cmdline()

    assert stat.S_IMODE((folder / "env").stat().st_mode) == 0o600
    assert len(set(secrets)) == 4
    assert not [text for text in public if any(secret in text for secret in secrets)]


def test_the_stores_refuse_a_client_without_the_password(site):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(site.env["DATABASE_URL"], password="wrong")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", urlsplit(site.env["REDIS_URL"]).port, retry=None).ping()


def test_the_stores_listen_on_loopback_and_postgres_is_durable(site):
    names = ["listen_addresses", "fsync", "full_page_writes", "server_encoding"]
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        values = [database.execute(f"SHOW {name}").fetchone()[0] for name in names]

    assert values == ["127.0.0.1", "on", "on", "UTF8"]
    assert redis.Redis.from_url(site.env["REDIS_URL"]).config_get("bind") == {"bind": "127.0.0.1"}


def test_redis_has_a_memory_limit_and_evicts(site):
    memory = redis.Redis.from_url(site.env["REDIS_URL"]).info("memory")

    assert 0 < memory["maxmemory"] <= psutil.virtual_memory().total / 8
    assert memory["maxmemory_policy"] == "volatile-lru"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root runs PostgreSQL as another user")
def test_root_runs_postgres_as_another_user_without_opening_any_folder(site, folder):
    assert psutil.Process(programs(site)["postgres"]).uids().effective != 0
    assert stat.S_IMODE(folder.parents[1].stat().st_mode) == 0o700
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_idle_keep_alive_clients_do_not_block_others(site):
    with ExitStack() as stack:
        clients = [stack.enter_context(closing(connect(site))) for _ in range(200)]
        for client in clients * 2:
            client.request("GET", "/healthz")
            response = client.getresponse()
            response.read()
            assert response.status == 200


def test_a_second_up_on_the_folder_is_refused_and_harms_nothing(site, folder):
    before = programs(site)

    second = site.run("up", f"--port={urlsplit(site.url).port}", check=False)

    assert second.returncode == 1
    assert f"already running on {folder}" in second.stderr
    assert programs(site) == before
    assert call(site, "GET", "/readyz") == 200


def test_web_does_not_share_the_port_of_another_web(site):
    done = site.run("web", f"--port={urlsplit(site.url).port}", check=False)

    assert done.returncode == 1
    assert "Address already in use" in done.stderr


def test_a_taken_port_is_reported_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run_feedsite("up", f"--port={port}", env=site_env(tmp_path))

    assert done.returncode == 1
    assert f"127.0.0.1:{port}: Address already in use" in done.stderr
    assert not (tmp_path / "postgres").exists()


@pytest.mark.slow
def test_an_idle_connection_is_kept_for_longer_than_load_balancers_keep_it(site):
    assert web.IDLE_SECONDS > 600
    port = free_port()
    code = "from feedsite import cli; from feedsite.server import web; "
    code += "web.IDLE_SECONDS = 1; cli.main()"
    short_idle_site = replace(site, url=f"http://127.0.0.1:{port}")

    with subprocess.Popen(
        [sys.executable, "-c", code, "web", f"--port={port}"], env=site.env
    ) as role:
        try:
            wait_for(lambda: is_ready(short_idle_site))
            with closing(connect(short_idle_site)) as client:
                client.request("GET", "/healthz")
                client.getresponse().read()
                # With granian's own limit, this would time out.
                assert client.sock.recv(1) == b""
        finally:
            role.terminate()
