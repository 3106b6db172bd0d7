"""Measuring the outbox."""

import logging
import time

from core.metrics import Gauge, Readings
from core.outbox import Kind
from core.sql import Statement

STALLED_SECONDS = dict.fromkeys(Kind, 600) | {Kind.DELIVER_POST: 15}
"""How long a job of each kind may be due before the backlog counts as stalled."""
REPEAT_SECONDS = 300

logger = logging.getLogger(__name__)
_warned_at: float | None = None


def _by_kind(name: str, meaning: str) -> dict[str, Gauge]:
    return {kind: Gauge(name, meaning, kind=kind.value) for kind in Kind}


SIZE = _by_kind("backlog_jobs", "Jobs that are waiting or running.")
AGE = _by_kind("backlog_age_seconds", "How long the oldest unfinished job has been due.")
SET_ASIDE = _by_kind("set_aside_jobs", "Jobs that kept failing and wait for the operator.")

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
        gauges[kind].key: value
        for kind, *values in _MEASURE.rows()
        for gauges, value in zip((SIZE, AGE, SET_ASIDE), values, strict=True)
        if kind in gauges
    }


def log_stall() -> None:
    """Log when a stall begins, now and then while it lasts, and when it ends."""
    global _warned_at
    stalled = [
        f"{size:,} {kind} (the oldest for {age:,.0f} s)"
        for kind, size, age, _ in _MEASURE.rows()
        if kind in STALLED_SECONDS and age > STALLED_SECONDS[Kind(kind)]
    ]
    if not stalled:
        if _warned_at is not None:
            logger.warning("Background work is no longer stalled.")
        _warned_at = None
    elif _warned_at is None or time.monotonic() - _warned_at > REPEAT_SECONDS:
        _warned_at = time.monotonic()
        logger.warning(
            "Background work is stalled. Jobs waiting: %s. "
            "Check that a worker is running, and read its log.",
            ", ".join(stalled),
        )
