"""Keeping heavy jobs from taking the processors that reads need.

A worker's low priority does not extend to the PostgreSQL process that serves it. So heavy slices
take turns in the whole site, and under load each begins with a pause. Only the slices of passes
can run beside each other.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from statistics import fmean

import psutil
from django.conf import settings

from core.db.sql import Statement

BUSY_PERCENT = 60
"""More than one heavy job alone uses of two cores."""
SPARE_PERCENT = 35
"""Low enough that one more heavy job does not make four cores busy."""
PAUSE_TO_WORK_RATIO = 4
MAX_PAUSE_SECONDS = 0.5
SAMPLE_SECONDS = 0.25
"""The system counts processor time in hundredths of a second."""
AVERAGED_SAMPLES = 8
"""A count of sessions is for one instant, so those of the last two seconds are averaged."""

_LOCK = 0x6665656403
TRY_LOCK = f"(SELECT pg_try_advisory_xact_lock({_LOCK}))"
"""SQL that takes the lock of heavy slices until commit, or is false if another worker has it."""
TRY_SHARED_LOCK = f"(SELECT pg_try_advisory_xact_lock_shared({_LOCK}))"
_WAIT_FOR_LOCK = Statement(f"SELECT FROM pg_advisory_xact_lock({_LOCK})")
_WAIT_FOR_SHARED_LOCK = Statement(f"SELECT FROM pg_advisory_xact_lock_shared({_LOCK})")
# Any role sees the state of its own sessions. One that waits for a row or a standby is no load.
_WORKING_SESSIONS = Statement(
    """
    SELECT count(*) FROM pg_stat_activity
    WHERE state = 'active' AND backend_type = 'client backend' AND pid <> pg_backend_pid()
        AND (wait_event_type IS NULL OR wait_event_type IN ('IO', 'LWLock'))
    """
)

_last_seconds = 0.0
_session_counts: deque[tuple[float, int]] = deque(maxlen=AVERAGED_SAMPLES)


@contextmanager
def paced(*, shared: bool = False) -> Iterator[None]:
    """Run one heavy slice, in a transaction."""
    global _last_seconds
    (_WAIT_FOR_SHARED_LOCK if shared else _WAIT_FOR_LOCK).run()
    # Pause before the slice. After it, others might be waiting for the rows that it has locked.
    if is_busy():
        time.sleep(min(PAUSE_TO_WORK_RATIO * _last_seconds, MAX_PAUSE_SECONDS))
    began = time.monotonic()
    yield
    _last_seconds = time.monotonic() - began


def is_busy() -> bool:
    return _load_percent(time.monotonic() // SAMPLE_SECONDS) > BUSY_PERCENT


def has_spare_capacity() -> bool:
    return _load_percent(time.monotonic() // SAMPLE_SECONDS) < SPARE_PERCENT


@lru_cache(maxsize=1)
def _load_percent(sample: float) -> float:
    """Return the load of this machine since the sample before, or of PostgreSQL if it is higher."""
    _session_counts.append((sample, _WORKING_SESSIONS.value()))
    sessions = fmean(count for at, count in _session_counts if at > sample - AVERAGED_SAMPLES)
    return max(psutil.cpu_percent(), 100 * sessions / int(settings.FEEDSITE_DATABASE_CORES))
