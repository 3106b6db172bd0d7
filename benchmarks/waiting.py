"""Waiting for another process, in benchmarks and tests."""

import time
from collections.abc import Callable
from contextlib import suppress

from benchmarks.checks import expect


def wait_for(
    is_done: Callable[[], object],
    otherwise: str = "It did not happen in time.",
    *,
    seconds: float = 30,
    every: float = 0.05,
    despite: tuple[type[Exception], ...] = (),
) -> None:
    """Call `is_done` until it returns true. An error in `despite` counts as false."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(*despite):
            if is_done():
                return
        expect(time.monotonic() < deadline, otherwise)
        time.sleep(every)
