from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from feedsite.server.worker import work


class Command(BaseCommand):
    help = "Run the background work, such as delivering posts to feeds."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency",
            type=int,
            default=settings.FEEDSITE_WORKER_CONCURRENCY,
            help="how many processes (default: %(default)s)",
        )

    def handle(self, *, concurrency: int, **options: Any) -> None:
        if concurrency < 1:
            raise CommandError(f"--concurrency must be at least 1, not {concurrency}.")
        work(concurrency=concurrency)
