"""Counting the streams that are open in all web processes.

A killed process closes nothing, so "opened minus closed" would stay too high for ever. Instead
each process reports its own count, and a report that is not renewed stops counting.
"""

import time
from collections.abc import Sized
from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import Error
from django.db.models import Sum
from django.db.models.functions import Now

from core.db import pool
from core.errors import Unavailable
from notifications.models import StreamCount

REPORT_SECONDS = 1
LIFETIME = timedelta(seconds=4)


def keep_reporting(streams: Sized) -> None:
    process, reported = uuid4(), 0
    while True:
        time.sleep(REPORT_SECONDS)
        if streams or reported:
            with suppress(Error, Unavailable), pool.Lease(pool.WRITES):
                reported = report(process, len(streams))


def report(process: UUID, streams: int) -> int:
    StreamCount.objects.bulk_create(
        [StreamCount(process=process, streams=streams, reported_at=Now())],
        update_conflicts=True,
        unique_fields=["process"],
        update_fields=["streams", "reported_at"],
    )
    return streams


def open_now() -> int:
    current = StreamCount.objects.filter(reported_at__gt=Now() - LIFETIME)
    return int(current.aggregate(total=Sum("streams", default=0))["total"])


def prune() -> None:
    StreamCount.objects.filter(reported_at__lt=Now() - LIFETIME).delete()
