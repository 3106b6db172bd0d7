"""Periodic work. Each function is safe to run twice at once, so schedulers need no leader."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

from core.outages import Outage, is_database_outage

TICK_SECONDS = 0.5

logger = logging.getLogger(__name__)
intervals: dict[Callable[[], object], float] = {}


def every(seconds: float, work: Callable[[], object]) -> None:
    """Have the scheduler call a short function. Apps call this in their `tasks` module."""
    intervals[work] = seconds


def run(stop: threading.Event) -> None:
    # It runs in the scheduler, because in a worker it would wait behind a backlog.
    due = dict.fromkeys(intervals, 0.0)
    while not stop.is_set():
        for work, seconds in intervals.items():
            if due[work] <= time.monotonic():
                due[work] = time.monotonic() + seconds
                _attempt(work)
        stop.wait(TICK_SECONDS)


def _attempt(work: Callable[[], object]) -> None:
    try:
        work()
    except Outage:
        pass  # The store has logged it.
    except Exception as error:
        if is_database_outage(error):
            logger.warning("PostgreSQL is unavailable: %s", error)
        else:
            logger.exception("%s.%s failed", work.__module__, work.__name__)
    close_old_connections()
