"""Noticing that the web process has been told to stop."""

import signal
from collections.abc import Callable
from functools import partial
from types import FrameType

from core.concurrency import USES_GREENLETS, spawn

_Handler = Callable[[int, FrameType | None], object]


def on_stop(work: Callable[[], object]) -> None:
    """Run `work` too when a stop signal comes. Call this once the server has set its handlers.

    granian waits for every reply to end before it stops, and has no hook for a WSGI application.
    """

    def handle(servers: _Handler, number: int, frame: FrameType | None) -> None:
        servers(number, frame)
        spawn(work)

    for number in (signal.SIGINT, signal.SIGTERM):
        if USES_GREENLETS and callable(servers := signal.getsignal(number)):
            signal.signal(number, partial(handle, servers))
