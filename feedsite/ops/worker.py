"""The worker role: Celery's prefork pool."""

import logging
import os
import sys
import warnings
from typing import Any

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging, worker_process_init, worker_process_shutdown
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from core import outbox, totals
from feedsite.celery import app

NICENESS = 5
"""A third of a web process's share of a core: reads come first, but cannot starve delivery."""

logger = logging.getLogger(__name__)


class EagerConsumer(Consumer):
    """Tries a lost broker every second, where Celery would back off to half a minute."""

    def ensure_connected(self, conn: Any) -> Any:
        return conn.ensure_connection(
            errback=lambda error, _: logger.warning("The broker is unavailable: %s", error),
            callback=maybe_shutdown,
            interval_start=1,
            interval_step=0,
        )


def work(*, concurrency: int) -> None:
    os.nice(NICENESS)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They load the whole API, which no task needs.
    for name in ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL"):
        os.environ.pop(name, None)  # Celery would listen there, and prompts go to the setting's.
    # These advise on Celery options that this command does not offer.
    warnings.simplefilter("ignore", SecurityWarning)
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    # Celery says that it is stopping straight to this descriptor, in no log format.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    app.conf.worker_consumer = EagerConsumer
    setup_logging.connect(lambda **_: None, weak=False)  # So Celery adds no handlers of its own.
    worker_process_init.connect(lambda **_: totals.keep_saving(), weak=False)
    worker_process_init.connect(lambda **_: outbox.be_wary(), weak=False)
    # Celery's children exit without waiting for their threads.
    worker_process_shutdown.connect(lambda **_: totals.save(), weak=False)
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
