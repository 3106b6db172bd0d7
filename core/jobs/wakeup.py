"""Waking a worker to look at the outbox.

The Celery task carries nothing, so it can be lost, repeated or late.
"""

import time
from contextlib import suppress

from celery import current_app
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import RedisError

from core.concurrency import USES_GREENLETS, spawn
from core.outages import Outage
from core.redis.store import Store, store_at

TASK = "core.tasks.drain_outbox"
FIRST_PAUSE_SECONDS = 0.004
LONGEST_PAUSE_SECONDS = 0.064

_is_wanted = _is_sending = False


def send() -> None:
    """Leave one task waiting. If the broker will not take it, the scheduler tries again."""
    global _is_wanted, _is_sending
    if not USES_GREENLETS:
        _send()
        return
    _is_wanted = True
    if not _is_sending:
        _is_sending = True
        spawn(_send_while_wanted)  # The reply does not wait for it.


def _send_while_wanted() -> None:
    """A task costs more than a post, so a burst of writes shares one. The first does not wait."""
    global _is_wanted, _is_sending
    pause = FIRST_PAUSE_SECONDS
    try:
        while _is_wanted:
            _is_wanted = False
            _send()
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
    finally:
        _is_sending = False


def _send() -> None:
    with suppress(Outage, RedisError, OperationalError):
        if not _broker().call(b"LLEN", settings.OUTBOX_QUEUE):
            current_app.send_task(
                TASK, queue=settings.OUTBOX_QUEUE, retry=False, ignore_result=True
            )


def is_broker_down() -> bool:
    """A broker that is full or read-only is down too. This write changes nothing."""
    with suppress(Outage, RedisError):
        _broker().call(b"RPUSHX", f"{settings.OUTBOX_QUEUE}:absent", b"")
        return False
    return True


def _broker() -> Store:
    """Its calls fail at once while the broker is known to be down."""
    return store_at(settings.FEEDSITE_BROKER_URL)
