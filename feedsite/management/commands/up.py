import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from feedsite.ops.up import start_site

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Command(BaseCommand):
    help = "Migrate, then run web, worker and scheduler, with private servers unless given yours."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="load a generated community")
        parser.add_argument("--no-worker", action="store_true", help="run no Celery worker")

    def handle(self, *, port: int, demo: bool, no_worker: bool, **options: Any) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        with (
            suppress(KeyboardInterrupt),
            start_site(settings.FEEDSITE_DATA, port=port, with_worker=not no_worker) as site,
        ):
            lines = [f"feedsite is ready at {site.url}. Press Ctrl-C to stop it."]
            if demo:
                lines += ["", "See a home feed:", "", f"  {site.demo_request()}"]
            self.stdout.write("\n".join(lines))
            self.stdout.flush()
            site.run_forever()


def _interrupt_once(*_: object) -> None:
    # A second signal must not cut the shutdown short.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
