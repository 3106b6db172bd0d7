"""A whole site on one machine: its stores, its tables and its roles."""

import http.client
import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.management import CommandError

from feedsite import environment
from feedsite.local.data_folder import claim
from feedsite.local.stores import open_stores
from feedsite.local.supervision import (
    Program,
    Supervisor,
    python_module,
    stop_leftovers,
    supervise,
    with_project_path,
)
from feedsite.server.ports import LOOPBACK, require_free


@dataclass(frozen=True)
class LocalSite:
    url: str
    env: Mapping[str, str]
    supervisors: list[Supervisor]

    def token(self, account: str) -> str:
        return _run("token", account, env=self.env)

    def run_forever(self) -> None:
        while True:
            time.sleep(0.5)
            for supervisor in self.supervisors:
                supervisor.require_alive()


@contextmanager
def start_site(
    folder: Path, *, port: int, with_worker: bool, demo_password: str = ""
) -> Iterator[LocalSite]:
    """Run the site from when it answers until the block ends. The roles stop before the stores.

    Given a password for the demo's moderator, it runs as the demo.
    """
    url = f"http://{LOOPBACK}:{port}"
    # Set even when empty, so that neither the environment nor the env file can turn the demo on.
    own = {"FEEDSITE_DATA": str(folder), "FEEDSITE_DEMO_PASSWORD": demo_password}
    own["FEEDSITE_LOG_FORMAT"] = environment.text("FEEDSITE_LOG_FORMAT", "text")
    roles = [_role("web", f"--port={port}"), _role("scheduler")]
    if with_worker:
        roles.append(_role("worker"))
    with claim(folder):
        stop_leftovers(folder)  # They may hold the port.
        require_free(LOOPBACK, port)
        with open_stores(folder, os.environ) as stores:
            env = with_project_path({**os.environ, **stores.env, **own})
            _run("migrate", "--no-input", "--skip-checks", env=env)
            if demo_password:
                # It refuses a real site's database, which the account picker must never serve.
                _run("load_demo", env={**env, "FEEDSITE_PUBLIC_URL": url})
            with supervise("roles", roles, folder=folder, env=env) as supervisor:
                supervisor.wait_until(lambda: _is_ready(port), what="The site")
                supervisors = list(filter(None, [stores.supervisor, supervisor]))
                yield LocalSite(url, env, supervisors)


def _role(name: str, *arguments: str) -> Program:
    return Program(name, python_module("feedsite", name, *arguments), echo=True)


def _run(name: str, *arguments: str, env: Mapping[str, str]) -> str:
    """Run a command in a new process, as this one's settings were read before they were whole."""
    command = python_module("feedsite", name, *arguments)
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise CommandError(f"`feedsite {name}` failed.")
    return done.stdout.strip()


def _is_ready(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=5)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
