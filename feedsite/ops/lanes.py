"""Deciding when a web process serves a request: now, in its turn, or not at all.

`FEEDSITE_WEB_THREADS` requests are served at once, each in a lane. The rest wait here and not in
granian, which tells nobody how long its queue is and refuses with an empty body. A request that
begins a transfer steps aside for the next, and so does one that is stuck.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO, Any
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.db import connections
from granian.wsgi.impl import ThreadingWSGIApp

from core.errors import Unavailable
from core.metrics import Counter
from feedsite.ops import spare_threads

LANES: int = settings.FEEDSITE_WEB_THREADS
MAX_QUEUED = 256
MAX_WAIT_SECONDS = 1
"""For a place in that queue."""
MAX_ASIDE = 32
STUCK_SECONDS = 2
WATCH_EVERY_SECONDS = 0.1
OVERLOADED = "feedsite.overloaded"
"""The key that marks the WSGI environment of a request to turn away."""
TURNED_AWAY = Counter("overloaded_requests", "Requests that a web process had no room for.")

logger = logging.getLogger(__name__)

_call_application: Any = ThreadingWSGIApp.on_request


class _Request:
    """Any thread can answer it."""

    __slots__ = ("app", "environ", "protocol", "since", "thread")

    def __init__(self, app: object, protocol: object, environ: WSGIEnvironment) -> None:
        self.app, self.protocol, self.environ = app, protocol, environ
        self.since = time.monotonic()  # When it arrived, and later when it got a lane.
        self.thread = 0

    def answer(self) -> None:
        try:
            _call_application(self.app, self.protocol, self.environ)
        except Exception:  # granian has answered 500, and the thread has others to serve.
            logger.exception("A request failed")


class _Thread(threading.local):
    request: _Request | None = None


_thread = _Thread()
_lock = threading.Lock()
_waiting: deque[_Request] = deque()
_in_lanes: set[_Request] = set()
_aside: set[_Request] = set()


def install() -> None:
    """Stand between granian and WSGI, in which a request cannot be put down and taken up later."""
    ThreadingWSGIApp.on_request = _on_request  # type: ignore[method-assign]
    threading.Thread(target=_watch, name="lanes", daemon=True).start()


def _on_request(app: object, protocol: object, environ: WSGIEnvironment) -> None:
    request = _Request(app, protocol, environ)
    with _lock:
        if has_lane := len(_in_lanes) < LANES:
            _in_lanes.add(request)
        else:
            _waiting.append(request)
    if has_lane:
        _serve(request)
    spare_threads.rest(is_needed=not has_lane)


def _serve(request: _Request | None) -> None:
    """Answer a request, and each one that its lane passes to."""
    while request:
        request.thread, _thread.request = threading.get_ident(), request
        request.answer()
        with _lock:
            _aside.discard(request)
            request = _pass_lane(request) if request in _in_lanes else None
    _thread.request = None


def _pass_lane(request: _Request) -> _Request | None:
    _in_lanes.remove(request)
    if not _waiting:
        return None
    heir = _waiting.popleft()
    heir.since = time.monotonic()
    _in_lanes.add(heir)
    return heir


def _put_aside(request: _Request) -> bool:
    """Free the lane of a request that is still under way, unless too many are aside already."""
    with _lock:
        if request not in _in_lanes:
            return True
        if len(_aside) >= MAX_ASIDE:
            return False
        _aside.add(request)
        spare_threads.replace(request.thread)
        heir = _pass_lane(request)
    if heir:  # granian's idle threads wake only for a new request.
        threading.Thread(target=_serve_and_close, args=[heir], daemon=True).start()
    return True


def _serve_and_close(request: _Request) -> None:
    _serve(request)
    connections.close_all()


def _watch() -> None:
    while True:
        time.sleep(WATCH_EVERY_SECONDS)
        for request in _in_lanes.copy():
            if time.monotonic() - request.since > STUCK_SECONDS:
                _put_aside(request)
        while overdue := _next_overdue():
            overdue.environ[OVERLOADED] = True
            overdue.answer()


def _next_overdue() -> _Request | None:
    with _lock:
        if len(_waiting) <= MAX_QUEUED:
            return None
        request = _waiting[MAX_QUEUED]
        if time.monotonic() - request.since < MAX_WAIT_SECONDS:
            return None
        del _waiting[MAX_QUEUED]
        return request


def turn_away() -> Unavailable:
    TURNED_AWAY.add()
    detail = "The server has too much to do, and has not begun this call."
    return Unavailable("overloaded", detail, retry_after=1)


def step_aside() -> None:
    """Give up the lane and the database, before waiting on a client that may be slow."""
    if _thread.request is None:
        return  # granian is not the server.
    if not _put_aside(_thread.request):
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
