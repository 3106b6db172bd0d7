"""The connections of a web process: few, divided by the kind of work, and each with a deadline.

A request borrows one as Django's connection for as long as its view runs. Every other kind of
process keeps Django's usual connection for each thread, and borrowing does nothing there.
"""

import math
import os
import socket
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import deepcopy
from functools import partial
from threading import Semaphore

import gevent
import psycopg
from django.conf import settings
from django.db import connections
from gevent.event import AsyncResult

from core.concurrency import USES_GREENLETS, spawn
from core.errors import Unavailable
from core.metrics import Counter

QUEUE_SECONDS = 5
MAX_QUEUED = 256
FULL_QUEUE_SECONDS = 1
"""The wait behind a full queue. An instant refusal would be retried so fast as to add load."""
REFUSED = Counter("overloaded_requests", "Requests that a web process had no room for.")


def _overloaded() -> Unavailable:
    REFUSED.add()
    detail = "The server has too much to do, and has changed nothing for this call."
    return Unavailable("overloaded", detail, retry_after=1)


class _Slot:
    """A connection to each database. Each is opened when it is first used."""

    def __init__(self, lock_timeout: str | None) -> None:
        self.databases = [connections.create_connection(alias) for alias in connections]
        self.deadline = math.inf
        for database in self.databases:
            database.inc_thread_sharing()
            if lock_timeout and not settings.FEEDSITE_PGBOUNCER:  # It refuses session settings.
                database.settings_dict = deepcopy(database.settings_dict)
                database.settings_dict["OPTIONS"]["options"] += f" -c lock_timeout={lock_timeout}"


class Pool:
    """Lends its connections in order of arrival, but first to requests that have begun."""

    def __init__(self, size: int, *, seconds: float, lock_timeout: str | None = None) -> None:
        self.seconds = seconds
        self._idle = [_Slot(lock_timeout) for _ in range(size if USES_GREENLETS else 0)]
        self._queue: deque[AsyncResult[_Slot]] = deque()
        _slots.extend(self._idle)

    def take(self, *, first: bool) -> _Slot:
        if self._idle:
            return self._idle.pop()
        waiter: AsyncResult[_Slot] = AsyncResult()
        (self._queue.appendleft if first else self._queue.append)(waiter)
        is_full = len(self._queue) > MAX_QUEUED and not first
        waiter.wait(FULL_QUEUE_SECONDS if is_full else QUEUE_SECONDS)
        if waiter.value:
            return waiter.value
        self._queue.remove(waiter)
        raise _overloaded()

    def give_back(self, slot: _Slot) -> None:
        if self._queue:
            self._queue.popleft().set(slot)
        else:
            self._idle.append(slot)


_slots: list[_Slot] = []

READS = Pool(settings.FEEDSITE_WEB_THREADS, seconds=5)
WRITES = Pool(settings.FEEDSITE_WEB_THREADS, seconds=10, lock_timeout="25ms")
BLOCKED_WRITES = Pool(1, seconds=5)
"""For a write that found a row locked. It waits here, where it holds up no other write."""
ADMIN_AND_EXPORTS = Pool(2, seconds=30)


class Lease:
    """A `with` block in which Django's connections are one of a pool's."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._slot: _Slot | None = None
        self.deadline = math.inf

    def __enter__(self) -> None:
        self.begin()

    def begin(self, *, again: bool = False, deadline: float | None = None) -> None:
        if USES_GREENLETS:
            self._slot = slot = self._pool.take(first=again)
            self.deadline = slot.deadline = deadline or time.monotonic() + self._pool.seconds
            for database in slot.databases:
                connections[database.alias] = database
            _lease.set(self)

    def __exit__(self, *_: object) -> None:
        if slot := self._slot:
            for database in slot.databases:
                del connections[database.alias]
                if database.errors_occurred:
                    database.close_if_unusable_or_obsolete()
            self._slot, slot.deadline = None, math.inf
            self._pool.give_back(slot)


_lease: ContextVar[Lease | None] = ContextVar("lease", default=None)
_downloads = Semaphore(settings.FEEDSITE_WEB_THREADS)


@contextmanager
def lease_for_download() -> Iterator[None]:
    """Few downloads join the queue of reads at once, so that a burst does not delay every page."""
    if not _downloads.acquire(timeout=QUEUE_SECONDS):
        raise _overloaded()
    try:
        with Lease(READS):
            yield
    finally:
        _downloads.release()


def is_past_deadline() -> bool:
    """Return whether this request's last lease has run out of time."""
    lease = _lease.get()
    return lease is not None and time.monotonic() > lease.deadline


@contextmanager
def released(*, keeps_deadline: bool = False) -> Iterator[None]:
    """Give back the connection during slow work that needs none. Use it outside transactions."""
    lease = _lease.get()
    if lease is None:
        yield
        return
    lease.__exit__()
    try:
        yield
    finally:
        lease.begin(again=True, deadline=lease.deadline if keeps_deadline else None)


def enforce_deadlines() -> None:
    """Run for ever, and break the connections of any request that is past its deadline.

    Unlike `statement_timeout`, this covers a commit, a frozen server and PgBouncer.
    """
    while True:
        gevent.sleep(0.1)
        for slot in _slots:
            if time.monotonic() > slot.deadline:
                for database in slot.databases:
                    if database.connection and not database.connection.closed:
                        spawn(partial(_break, database.connection))


def _break(connection: psycopg.Connection[object]) -> None:
    with suppress(OSError, psycopg.Error):
        # Close the socket first. PostgreSQL reports success if a commit's wait is cancelled.
        with socket.socket(fileno=os.dup(connection.fileno())) as duplicate:
            duplicate.shutdown(socket.SHUT_RDWR)
        connection.cancel_safe(timeout=2)  # Or the server's process would go on waiting.
