from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from feedsite.server.ports import LOOPBACK
from feedsite.server.web import serve


class Command(BaseCommand):
    help = "Serve the HTTP API with FEEDSITE_WEB_WORKERS processes."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=LOOPBACK, help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        serve(host=host, port=port)
