"""Detecting that a server is down, without making every caller wait for a timeout."""

import logging
import os
import threading
import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError

PAUSE_SECONDS = 0.5

# SQLSTATEs, or their beginnings: a failed connection; a shutdown, crash or start-up; a full disk;
# too many connections.
_DATABASE_UNAVAILABLE = ("08", "57P", "53100", "53300")

logger = logging.getLogger(__name__)


class Outage(Exception):
    """A server cannot be used just now. This does not count as a failure of the job or call."""


class WritesRefused(Outage):
    """Reads may work but writes do not: a server is full, read-only or forbids a command."""


def is_database_outage(error: BaseException) -> bool:
    """Return whether PostgreSQL cannot be used, as opposed to one statement having failed.

    A timeout, a deadlock and a limit on one statement's resources are `OperationalError`s too.
    """
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    # An error has no SQLSTATE if no server sent it: the connection failed or is closed.
    sqlstate: str | None = getattr(error.__cause__, "sqlstate", None)
    return sqlstate is None or sqlstate.startswith(_DATABASE_UNAVAILABLE)


class Breaker:
    """A circuit breaker: the server counts as down until `probe` succeeds in the background."""

    def __init__(self, name: str, *, probe: Callable[[], object]) -> None:
        self._name = name
        self._probe = probe
        self._outage: Outage | None = None
        self._next_probe = 0.0
        self._probing_in = 0  # A process id, because a forked child has no such thread.

    def check(self) -> None:
        """Raise the outage, if there is one."""
        if outage := self._outage:
            if time.monotonic() > self._next_probe and self._probing_in != os.getpid():
                self._probing_in = os.getpid()
                threading.Thread(target=self._try_again, daemon=True).start()
            raise type(outage)(*outage.args)

    def trip(self, outage: Outage) -> Outage:
        if self._outage is None:
            logger.warning("%s is unavailable: %s", self._name, outage)
        self._outage, self._next_probe = outage, time.monotonic() + PAUSE_SECONDS
        return outage

    def _try_again(self) -> None:
        try:
            self._probe()
        except Exception:
            self._next_probe = time.monotonic() + PAUSE_SECONDS
        else:
            logger.warning("%s answers again.", self._name)
            self._outage = None
        finally:
            self._probing_in = 0
