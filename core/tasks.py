import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError, connection

from core import outbox
from core.outages import Outage

logger = logging.getLogger(__name__)


@shared_task(name=outbox.DRAIN_TASK)
def drain_outbox() -> None:
    # An outage leaves the jobs as they were, and the sweeper prompts again.
    try:
        if outbox.drain(seconds=2):
            outbox.prompt()
    except Outage:
        pass  # The store has logged it.
    except (OperationalError, InterfaceError) as error:
        logger.warning("PostgreSQL is unavailable: %s", error)
        connection.close()


def sweep_outbox() -> None:
    """Prompt a worker for jobs whose own prompt was lost."""
    outbox.follow_clock()
    if outbox.is_overdue():
        outbox.prompt()
