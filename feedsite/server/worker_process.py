"""Setting up a worker's processes.

Celery imports this module, once Django is set up, in the parent and in each child that it spawns.
A spawned child, as on macOS, is a new interpreter that inherits nothing else from `worker.work`.
"""

from billiard.process import current_process
from celery.signals import setup_logging, worker_process_init, worker_process_shutdown

from core import logs, totals
from core.jobs import draining, outbox
from notifications.webhooks import sender


@setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """Celery adds no handlers of its own if this signal has a receiver."""


@worker_process_init.connect
def start_child(**_: object) -> None:
    logs.capture_unhandled()
    totals.keep_saving()
    outbox.detect_crashes()
    draining.poll_while_broker_is_down()
    # One sender is enough. The child that replaces a dead one gets its index.
    if current_process().index == 0:  # type: ignore[attr-defined]
        sender.start()


@worker_process_shutdown.connect
def stop_child(**_: object) -> None:
    totals.save()  # Celery's children exit without waiting for their threads.
