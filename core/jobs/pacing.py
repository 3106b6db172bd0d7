"""Keeping heavy jobs from taking the processor that reads need.

A worker's low priority does not extend to the PostgreSQL process that serves it. So the whole site
runs one heavy slice at a time, and on a busy machine each begins with a rest.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import psutil

from core.db.sql import Statement

BUSY_PERCENT = 60
"""Above the share of two cores that a heavy job takes by itself."""
REST_TO_WORK = 4
MAX_REST_SECONDS = 0.5
SAMPLE_SECONDS = 0.25
"""The system counts processor time in hundredths of a second."""

_LOCK = 0x6665656403
GOT_TURN = f"(SELECT pg_try_advisory_xact_lock({_LOCK}))"
"""SQL that takes the turn until commit, or is false if another worker has it."""
_WAIT_FOR_TURN = Statement(f"SELECT FROM pg_advisory_xact_lock({_LOCK})")

_last_seconds = 0.0


@contextmanager
def paced() -> Iterator[None]:
    """Run one heavy slice, in a transaction."""
    global _last_seconds
    _WAIT_FOR_TURN.run()
    # Now and not after the slice, when others might be waiting for the rows that it has locked.
    if _cpu_percent(time.monotonic() // SAMPLE_SECONDS) > BUSY_PERCENT:
        time.sleep(min(REST_TO_WORK * _last_seconds, MAX_REST_SECONDS))
    began = time.monotonic()
    yield
    _last_seconds = time.monotonic() - began


@lru_cache(maxsize=1)
def _cpu_percent(_sample: float) -> float:
    """Return how busy the machine has been since the sample before."""
    return psutil.cpu_percent()
