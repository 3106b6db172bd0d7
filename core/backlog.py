"""Measuring the outbox."""

from core.metrics import Gauge, Readings
from core.outbox import Kind
from core.sql import Statement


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
