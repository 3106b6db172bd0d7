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
    """Ask until the answer is true. The errors in `despite` mean not yet."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(*despite):
            if is_done():
                return
        expect(time.monotonic() < deadline, otherwise)
        time.sleep(every)
