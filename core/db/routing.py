"""Choosing a working connection for a request: a synchronous standby's, or the primary's.

A thread watches each server, so that no request has to.
"""

import logging
import random
import select
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from django.conf import settings
from django.db import (
    DEFAULT_DB_ALIAS,
    Error,
    InterfaceError,
    OperationalError,
    connection,
    connections,
)
from gevent import monkey

from core.db import pool
from core.db.replication import Primary, Standby, objection
from core.db.sql import routed_to
from core.outages import is_database_outage

CHECK_SECONDS = 0.5
SILENCE_SECONDS = 2
"""A server that has not answered for this long is down."""

T = TypeVar("T")

_poll = monkey.get_original("select", "poll")  # gevent's is slow, and this one never has to wait.

logger = logging.getLogger(__name__)


class _Monitor(ABC):
    def __init__(self, alias: str) -> None:
        self.alias = alias
        self._answered_at = time.monotonic()

    @property
    def is_up(self) -> bool:
        return time.monotonic() - self._answered_at < SILENCE_SECONDS

    def run(self) -> None:
        while True:
            try:
                self._check()
                self._answered_at = time.monotonic()
            except Error as error:
                self._mark_down(error)
            time.sleep(CHECK_SECONDS)

    def _mark_down(self, error: Exception) -> None:
        self._answered_at = -SILENCE_SECONDS
        connections[self.alias].close()

    @abstractmethod
    def _check(self) -> None: ...


class _PrimaryMonitor(_Monitor):
    state: Primary | None = None

    def _check(self) -> None:
        self.state = Primary.at(self.alias)


class _StandbyMonitor(_Monitor):
    unusable_because: str | None = "it has not been checked"
    """Why it is not used, if it is not. While the primary is down, this does not change."""
    _name: str | None = None
    _checked_against: Primary | None = None

    def _mark_down(self, error: Exception) -> None:
        super()._mark_down(error)
        # It may come back from an older backup, so it must be checked again.
        self._name, self._checked_against = None, _primary.state
        self._set_objection(f"it does not answer: {error}")

    def _check(self) -> None:
        primary, standby = _primary.state, Standby.at(self.alias)
        self._name = standby.name or self._name
        if primary is None or primary is self._checked_against:
            return
        self._checked_against = primary
        reason = objection(replace(standby, name=self._name), primary)
        # Commits from before it became synchronous did not wait for it.
        if not reason and self.unusable_because and (standby.replayed or 0) < primary.written:
            reason = "it is catching up"
        self._set_objection(reason)

    def _set_objection(self, reason: str | None) -> None:
        if reason != self.unusable_because:
            place = "{HOST}:{PORT}".format_map(settings.DATABASES[self.alias])
            status = f"not used, because {reason}" if reason else "in use"
            logger.warning("The standby at %s is %s.", place, status)
        self.unusable_because = reason


_primary = _PrimaryMonitor(DEFAULT_DB_ALIAS)
_standbys: list[_StandbyMonitor] = []


def start_watching() -> None:
    """Call this after any fork, because a child process has none of its parent's threads."""
    _standbys.extend(
        _StandbyMonitor(name) for name in settings.DATABASES if name != DEFAULT_DB_ALIAS
    )
    for watch in [_primary, *_standbys] if _standbys else []:
        threading.Thread(target=watch.run, name=watch.alias, daemon=True).start()


def read(reader: Callable[[], T]) -> T:
    """Call `reader`, which must not write. It is called again if its connection was closed."""
    held = connection.connection  # Django replaces it if it fails inside a transaction.
    try:
        return _on_any_server(reader)
    except Error as error:
        # A request that has given back its connection for a while may now have another.
        was_closed = any(one and one.closed for one in (held, connection.connection))
        if pool.is_past_deadline() or not (is_database_outage(error) and was_closed):
            raise
    _drop_if_closed()
    return _on_any_server(reader)


def _on_any_server(reader: Callable[[], T]) -> T:
    if usable := [watch for watch in _standbys if watch.is_up and not watch.unusable_because]:
        alias = random.choice(usable).alias
        try:
            with routed_to(alias):
                return reader()
        except (OperationalError, InterfaceError) as error:
            # Also when the standby is up: it cancels reads that conflict with what it replays.
            logger.warning("A read on a standby failed: %s", error)
            connections[alias].close()
    return on_primary(reader)


def on_primary(work: Callable[[], T]) -> T:
    """Call `work` on the primary. If it is known to be down, fail at once and do not wait."""
    if not _standbys:
        return work()
    if not _primary.is_up:
        raise OperationalError("The primary does not answer.")
    with routed_to(DEFAULT_DB_ALIAS):
        return work()


def write(writer: Callable[[], T]) -> T:
    _drop_if_closed()  # A write that fails may have committed, so it cannot be repeated.
    if _primary.state and not _primary.state.can_commit:
        raise OperationalError("A commit would wait for a synchronous standby that is away.")
    return on_primary(writer)


def wait_for_standbys() -> None:
    """Return once the standbys have applied all that is visible on the primary.

    A commit whose wait was interrupted is visible on the primary alone. A repeat of that write
    changes nothing, and PostgreSQL does not wait for the standbys if nothing was logged.
    """
    if _standbys:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_logical_emit_message(true, 'feedsite', '')")


def _drop_if_closed() -> None:
    held = connection.connection
    if held and not held.closed:
        # An idle socket that is readable has been closed by the server.
        socket = _poll()
        socket.register(held, select.POLLIN)
        if not socket.poll(0):
            return
    connection.close()
