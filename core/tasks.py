from contextlib import suppress

from celery import shared_task
from django.conf import settings

from core import outbox
from core.outages import Outage
from core.redis import store_at


@shared_task(name=outbox.DRAIN_TASK)
def drain_outbox() -> None:
    # An outage leaves the jobs as they were, and the sweeper prompts again.
    with suppress(Outage):
        if outbox.drain(seconds=2):
            outbox.prompt()


def sweep_outbox() -> None:
    """Prompt a worker for jobs whose own prompt was lost, unless one is already waiting."""
    if not outbox.is_overdue():
        return
    if not store_at(settings.FEEDSITE_BROKER_URL).call(b"LLEN", settings.CELERY_TASK_DEFAULT_QUEUE):
        outbox.prompt()
