"""Keeping slow transfers from holding the threads that serve pages.

granian ties a thread to a request until its last byte, so it is given spare threads. They must not
all serve pages, which would be slower and take a PostgreSQL connection each. So there are only
`FEEDSITE_WEB_THREADS` lanes: a thread that has none sleeps after its request until one is free,
and a thread that begins a transfer gives its own up. One that is stuck, on a client or on a commit,
has its lane taken by those that wait.
"""

import atexit
import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, Any
from weakref import WeakSet

from django.conf import settings
from django.db import connections
from granian.wsgi._impl._threading import ThreadingWSGIApp

from core.errors import Unavailable

MAX_TRANSFERS = 32
"""In each process."""
STUCK_SECONDS = 2


class _Place:
    """A share of a semaphore. It goes back when it is dropped, as by a thread that retires."""

    def __init__(self, among: threading.Semaphore) -> None:
        self.among = [among]
        self.busy_since = math.inf

    def give_up(self) -> None:
        with suppress(IndexError):  # Another thread has done it.
            self.among.pop().release()

    __del__ = give_up


class _Thread(threading.local):
    place: _Place | None = None


_thread = _Thread()
_places: WeakSet[_Place] = WeakSet()
_listing = threading.Lock()
_lanes = threading.Semaphore(settings.FEEDSITE_WEB_THREADS)
_transfers = threading.Semaphore(MAX_TRANSFERS)
# A new thread comes with a request in hand. They take turns, to need only one more connection.
_newcomers = threading.Semaphore(1)


def install() -> None:
    """Wrap granian's call, as WSGI has no hook that runs once the whole answer is on its way."""
    serve: Any = ThreadingWSGIApp.on_request

    def on_request(app: Any, protocol: Any, scope: Any) -> None:
        if _thread.place is None and not _take(_lanes, wait=False):
            _take(_newcomers, wait=True)
        try:
            _note_busy_since(time.monotonic())
            serve(app, protocol, scope)
        finally:
            _note_busy_since(math.inf)
            if not _holds(_lanes) and not _take(_lanes, wait=False):
                connections.close_all()
                _thread.place = None
                _take(_lanes, wait=True)

    ThreadingWSGIApp.on_request = on_request  # type: ignore[method-assign]
    atexit.register(_dismiss)


def _dismiss() -> None:
    """Let the sleepers go. One that woke while Python was ending would abort the process."""
    _lanes.release(MAX_TRANSFERS)
    time.sleep(0.05)


def step_aside() -> None:
    """Give up the lane and the database, before waiting on a client that may be slow."""
    if _thread.place is None:
        return  # granian is not the server.
    if not _holds(_transfers) and not _take(_transfers, wait=False):
        detail = "Too many uploads and downloads are under way."
        raise Unavailable("too_many_transfers", detail, retry_after=1)
    connections.close_all()


def sent_aside(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Step aside for a body, even if making it takes the database."""
    step_aside()

    def send() -> Iterator[bytes]:
        for chunk in chunks:
            step_aside()
            yield chunk

    return send()


class ReadAside:
    """A request's body, for which the thread steps aside."""

    def __init__(self, body: IO[bytes]) -> None:
        self._body = body

    def read(self, size: int) -> bytes:
        step_aside()
        return self._body.read(size)


def _holds(among: threading.Semaphore) -> bool:
    place = _thread.place
    return place is not None and among in place.among


def _note_busy_since(moment: float) -> None:
    if place := _thread.place:
        place.busy_since = moment


def _take(among: threading.Semaphore, *, wait: bool) -> bool:
    while not among.acquire(timeout=STUCK_SECONDS / 4 if wait else 0):
        if not wait:
            return False
        _free_the_stuck()
    _thread.place = _Place(among)
    with _listing:
        _places.add(_thread.place)
    return True


def _free_the_stuck() -> None:
    with _listing:
        for place in _places:
            if time.monotonic() - place.busy_since > STUCK_SECONDS:
                place.give_up()
