"""Waking a worker to look at the outbox.

The Celery task carries nothing, so it can be lost, repeated or late.
"""

from contextlib import suppress

from celery import current_app
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import RedisError

from core.concurrency import USES_GREENLETS, spawn
from core.outages import Outage
from core.redis.store import store_at

TASK = "core.tasks.drain_outbox"


def send() -> None:
    """Leave one task waiting. If the broker will not take it, the scheduler tries again."""
    if USES_GREENLETS:
        spawn(_send)  # The reply does not wait for it.
    else:
        _send()


def _send() -> None:
    queue = settings.OUTBOX_QUEUE
    with suppress(Outage, RedisError, OperationalError):
        # This also fails at once while the broker is known to be down.
        if not store_at(settings.FEEDSITE_BROKER_URL).call(b"LLEN", queue):
            current_app.send_task(TASK, queue=queue, retry=False, ignore_result=True)
