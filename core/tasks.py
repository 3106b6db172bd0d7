"""The one Celery task."""

import logging

from celery import shared_task
from django.db import Error, connection

from core import outbox, prompts
from core.outages import Outage, is_database_outage

logger = logging.getLogger(__name__)


@shared_task(name=prompts.TASK)
def drain_outbox() -> None:
    # An outage leaves the jobs as they were, and the sweeper prompts again.
    try:
        if outbox.drain(seconds=2):
            prompts.send()
    except Outage:
        pass  # The store has logged it.
    except Error as error:
        if not is_database_outage(error):
            raise
        logger.warning("PostgreSQL is unavailable: %s", error)
        connection.close()
