"""The worker role: Celery's prefork pool.

A spawned child imports this module before Django is set up, so it must import no models.
"""

import logging
import os
import sys
import warnings
from itertools import count
from typing import Any

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from feedsite.celery import app

NICENESS = 5
"""A third of a web process's share of a core: reads come first, but delivery never stops."""

logger = logging.getLogger(__name__)


class EagerConsumer(Consumer):
    """Tries a lost broker every second, where Celery would back off to half a minute."""

    def ensure_connected(self, conn: Any) -> Any:
        # Celery turns this on as it starts. It advises on an option that is not offered here.
        warnings.simplefilter("ignore", CPendingDeprecationWarning)
        failures = count()

        def log_first(error: Exception, _interval: float) -> None:
            if not next(failures):
                logger.warning("The broker is unavailable: %s", error)

        connected = conn.ensure_connection(
            errback=log_first, callback=maybe_shutdown, interval_start=1, interval_step=0
        )
        if next(failures):
            logger.warning("The broker answers again.")
        return connected


def work(*, concurrency: int) -> None:
    os.nice(NICENESS)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They load the whole API, which no task needs.
    warnings.simplefilter("ignore", SecurityWarning)  # Its `--uid` option is not offered here.
    # Celery says that it is stopping straight to this descriptor, in no log format.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    app.conf.worker_consumer = EagerConsumer
    app.start(
        [
            "--quiet",
            "worker",
            "--pool=prefork",
            f"--concurrency={concurrency}",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )
