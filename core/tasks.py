"""The one Celery task, and the periodic work of the outbox and the event log."""

from celery import shared_task

from core import events, rate_limits
from core.jobs import backlog, draining, outbox, wakeup
from core.jobs.periodic import every


@shared_task(name=wakeup.TASK)
def drain_outbox() -> None:
    """After an outage, `outbox.sweep` sends a new wake-up."""
    if draining.drain():
        wakeup.send()


every(1, outbox.sweep)
every(5, backlog.log_stall)
every(5, events.prune)
every(60, rate_limits.prune)
