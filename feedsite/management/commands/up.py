import secrets
import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from feedsite.demo import community, moderator
from feedsite.local.up import LocalSite, start_site

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Command(BaseCommand):
    help = "Migrate, then run web, worker and scheduler, with private servers unless given yours."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="add a community and a web client")
        parser.add_argument("--no-worker", action="store_true", help="run no Celery worker")

    def handle(self, *, port: int, demo: bool, no_worker: bool, **options: Any) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        password = secrets.token_hex(12) if demo else ""
        with (
            suppress(KeyboardInterrupt),
            start_site(
                settings.FEEDSITE_DATA, port=port, with_worker=not no_worker, demo_password=password
            ) as site,
        ):
            ready = f"feedsite is ready at {site.url}. Press Ctrl-C to stop it.\n"
            self.stdout.write(ready + (_demo_guide(site, password) if demo else ""))
            self.stdout.flush()
            site.run_forever()


def _demo_guide(site: LocalSite, password: str) -> str:
    return f"""
Open the demo:

  {site.url}/

Moderate it, until it stops:

  {site.url}/admin/
  Username: {moderator.USERNAME}
  Password: {password}

See a home feed:

  curl -H 'Authorization: Bearer {site.token(community.READER)}' {site.url}/v1/me/feed
"""


def _interrupt_once(*_: object) -> None:
    # A second signal must not cut the shutdown short.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
