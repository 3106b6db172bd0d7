"""Measuring the outbox."""

import logging
import time

from core.db.sql import Statement
from core.jobs.outbox import kinds
from core.metrics import Readings

REPEAT_SECONDS = 300

logger = logging.getLogger(__name__)
_warned_at: float | None = None


_MEASURE = Statement(
    """
    SELECT kind, count(*) FILTER (WHERE NOT set_aside),
        greatest(date_part('epoch', now() - min(not_before) FILTER (WHERE NOT set_aside)), 0),
        count(*) FILTER (WHERE set_aside)
    FROM core_job GROUP BY kind
    """
)


def read() -> Readings:
    return {
        gauge.key: value
        for kind, *values in _MEASURE.rows()
        if kind in kinds
        for gauge, value in zip(kinds[kind].gauges.values(), values, strict=True)
    }


def log_stall() -> None:
    """Log when a stall begins, now and then while it lasts, and when it ends."""
    global _warned_at
    stalled = [
        f"{size:,} {kind} (the oldest for {age:,.0f} s)"
        for kind, size, age, _ in _MEASURE.rows()
        if kind in kinds and age > kinds[kind].stall_seconds
    ]
    if not stalled:
        if _warned_at is not None:
            logger.warning("Background work is no longer stalled.")
        _warned_at = None
    elif _warned_at is None or time.monotonic() - _warned_at > REPEAT_SECONDS:
        _warned_at = time.monotonic()
        logger.warning(
            "Background work is stalled. Jobs waiting: %s. "
            "Check that a worker and Redis are running, and read the worker's log.",
            ", ".join(stalled),
        )
