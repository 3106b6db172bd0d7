import http.client
import os
import secrets
import signal
import subprocess
import time
from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from feedsite import environment
from feedsite.demo import moderator
from feedsite.local import data_folder
from feedsite.local.migrating import migrate_if_needed
from feedsite.local.pidfile import stop_recorded
from feedsite.local.stores import open_stores
from feedsite.local.supervision import Program, python_module, supervise, with_project_path
from feedsite.server.ports import LOOPBACK, require_free

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
DEMO_GUIDE = """
Open the demo:

  {url}/

Moderate it, with a password that works until the demo stops:

  {url}/admin/
  Username: {username}
  Password: {password}

See a home feed:

  curl -H 'Authorization: Bearer {token}' {url}/v1/me/feed
"""


class Command(BaseCommand):
    help = "Migrate, then run web, worker and scheduler, and PostgreSQL and Redis if needed."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="add a community and a web client")
        parser.add_argument("--no-worker", action="store_true", help="run no Celery worker")

    def handle(self, *, port: int, demo: bool, no_worker: bool, **options: Any) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        roles = [_role("web", f"--port={port}"), _role("scheduler")]
        if not no_worker:
            roles.append(_role("worker"))
        with suppress(KeyboardInterrupt), data_folder.lock(settings.FEEDSITE_DATA):
            # Processes left by a killed run may still be using the port.
            for pidfile in sorted(settings.FEEDSITE_DATA.glob("*.pids")):
                stop_recorded(pidfile)
            require_free(LOOPBACK, port)
            self._run_site(roles, port=port, demo=demo)

    def _run_site(self, roles: list[Program], *, port: int, demo: bool) -> None:
        """Run until a signal arrives. The roles stop before PostgreSQL and Redis do."""
        folder, url = settings.FEEDSITE_DATA, f"http://{LOOPBACK}:{port}"
        password = secrets.token_hex(12) if demo else ""
        # The password is set even if empty, so that no inherited value can turn the demo on.
        own = {"FEEDSITE_DATA": str(folder), "FEEDSITE_DEMO_PASSWORD": password}
        own["FEEDSITE_LOG_FORMAT"] = environment.text("FEEDSITE_LOG_FORMAT", "text")
        with open_stores(folder, os.environ) as stores:
            env = with_project_path({**os.environ, **stores.env, **own})
            migrate_if_needed(
                lambda: _run("migrate", "--no-input", "--skip-checks", env=env),
                folder=folder,
                private_url=stores.env.get("DATABASE_URL", ""),
            )
            if demo:
                # This refuses a real site's database, which the account picker must never serve.
                token = _run("load_demo", env={**env, "FEEDSITE_PUBLIC_URL": url})
            with supervise("roles", roles, folder=folder, env=env) as supervisor:
                supervisor.wait_until(lambda: _is_ready(port), what="The site")
                message = f"feedsite is ready at {url}. Press Ctrl-C to stop it.\n"
                if demo:
                    login = {"username": moderator.USERNAME, "password": password}
                    message += DEMO_GUIDE.format(url=url, token=token, **login)
                self.stdout.write(message)
                self.stdout.flush()
                while True:
                    time.sleep(0.5)
                    for each in filter(None, [stores.supervisor, supervisor]):
                        each.require_alive()


def _role(name: str, *arguments: str) -> Program:
    return Program(name, python_module("feedsite", name, *arguments), echo=True)


def _run(name: str, *arguments: str, env: Mapping[str, str]) -> str:
    """Run a command in a new process, because this one's settings lack the private servers."""
    command = python_module("feedsite", name, *arguments)
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise CommandError(f"`feedsite {name}` failed.")
    return done.stdout.strip()


def _is_ready(port: int) -> bool:
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=5)
    with suppress(OSError, http.client.HTTPException), closing(connection):
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK
    return False


def _interrupt_once(*_: object) -> None:
    # A second signal must not interrupt the shutdown.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
