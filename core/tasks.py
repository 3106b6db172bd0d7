"""The one Celery task, and the periodic work of the outbox and the event log."""

import logging

from celery import shared_task
from django.db import Error, connection

from core import events, rate_limits
from core.jobs import backlog, outbox, wakeup
from core.jobs.periodic import every
from core.outages import Outage, is_database_outage

logger = logging.getLogger(__name__)


@shared_task(name=wakeup.TASK)
def drain_outbox() -> None:
    # An outage leaves the jobs as they were, and `outbox.sweep` sends a new wake-up.
    try:
        if outbox.drain(seconds=2):
            wakeup.send()
    except Outage:
        pass  # The store has logged it.
    except Error as error:
        if not is_database_outage(error):
            raise
        logger.warning("PostgreSQL is unavailable: %s", error)
        connection.close()


every(1, outbox.sweep)
every(5, backlog.log_stall)
every(5, events.prune)
every(60, rate_limits.prune)
