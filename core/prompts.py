"""Prompting a worker to look at the outbox.

The Celery message carries nothing, so it can be lost, repeated or late. It is written here, in
Celery's protocol, since `send_task` would add half as much again to the Python of a publish.
Prompts have a queue of their own, so trimming it drops no other task.
"""

from contextlib import suppress
from uuid import uuid4

import msgspec
from django.conf import settings
from redis import RedisError

from core.outages import Outage
from core.redis import store_at

TASK = "core.tasks.drain_outbox"


def send() -> None:
    """Leave one prompt waiting. If the broker will not take it, the scheduler tries again."""
    queue, id_ = settings.OUTBOX_QUEUE, str(uuid4())
    message = {
        "body": "[[], {}, {}]",
        "content-type": "application/json",
        "content-encoding": "utf-8",
        "headers": {"task": TASK, "id": id_},
        "properties": {
            "delivery_tag": id_,
            "delivery_info": {"exchange": "", "routing_key": queue},
        },
    }
    with suppress(Outage, RedisError):
        store_at(settings.FEEDSITE_BROKER_URL).pipeline(
            [(b"LPUSH", queue, msgspec.json.encode(message)), (b"LTRIM", queue, 0, 0)]
        )
