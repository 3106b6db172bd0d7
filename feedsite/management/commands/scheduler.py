import signal
import threading
from typing import Any

from django.core.management.base import BaseCommand

from core.jobs import periodic


class Command(BaseCommand):
    help = "Run the periodic work: advance the watermarks, wake the workers and prune old rows."

    def handle(self, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        periodic.run(stop)
