"""Keeping heavy jobs from taking the processor that reads need.

A worker's low priority does not extend to the PostgreSQL process that serves it. So the whole site
runs one heavy slice at a time, and on a busy machine each begins with a pause.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import psutil

from core.db.sql import Statement

BUSY_PERCENT = 60
"""More than one heavy job alone uses of two cores."""
PAUSE_TO_WORK_RATIO = 4
MAX_PAUSE_SECONDS = 0.5
SAMPLE_SECONDS = 0.25
"""The system counts processor time in hundredths of a second."""

_LOCK = 0x6665656403
TRY_LOCK = f"(SELECT pg_try_advisory_xact_lock({_LOCK}))"
"""SQL that takes the lock of heavy slices until commit, or is false if another worker has it."""
_WAIT_FOR_LOCK = Statement(f"SELECT FROM pg_advisory_xact_lock({_LOCK})")

_last_seconds = 0.0


@contextmanager
def paced() -> Iterator[None]:
    """Run one heavy slice, in a transaction."""
    global _last_seconds
    _WAIT_FOR_LOCK.run()
    # Pause before the slice. After it, others might be waiting for the rows that it has locked.
    if _cpu_percent(time.monotonic() // SAMPLE_SECONDS) > BUSY_PERCENT:
        time.sleep(min(PAUSE_TO_WORK_RATIO * _last_seconds, MAX_PAUSE_SECONDS))
    began = time.monotonic()
    yield
    _last_seconds = time.monotonic() - began


@lru_cache(maxsize=1)
def _cpu_percent(_sample: float) -> float:
    """Return how busy the machine has been since the sample before."""
    return psutil.cpu_percent()
