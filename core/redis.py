"""Redis as something that may vanish: short waits, no retries, and one error for every outage."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, cast

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

TIMEOUT_SECONDS = 0.5

logger = logging.getLogger(__name__)

Argument = bytes | str | int
Command = tuple[Argument, ...]

_pack = cast("Callable[[Command], bytes]", hiredis.pack_command)  # Its stub allows one argument.


class Outage(Exception):
    """A server cannot be used just now. That is no fault of the work that needed it."""


class WritesRefused(Outage):
    """The server answers reads but takes no writes: it is full, read-only or cannot save."""


class Breaker:
    """Remembers for a moment that a server is down, so that few callers wait to find out."""

    def __init__(self, name: str, *, pause_seconds: float = 1.0) -> None:
        self._name = name
        self._pause_seconds = pause_seconds
        self._down_until = 0.0

    @property
    def is_open(self) -> bool:
        return time.monotonic() < self._down_until

    def trip(self, error: Exception) -> None:
        logger.warning("%s is unavailable: %s", self._name, error)
        self._down_until = time.monotonic() + self._pause_seconds


class Script:
    def __init__(self, path: Path) -> None:
        self.source = path.read_bytes()
        self.digest = sha1(self.source, usedforsecurity=False).hexdigest().encode()


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.connection: Any = None
        self.riders: Sequence[Command] = ()
        self.fetched: dict[Command, Any] = {}


class Store:
    """One Redis server, through a bare connection per thread.

    redis-py's client and pool cost more per call than Redis takes to read a feed.
    """

    def __init__(self, url: str) -> None:
        self._pool = redis.ConnectionPool.from_url(
            url,
            protocol=2,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self._breaker = Breaker("Redis")
        self._local = _ThreadState()

    def call(self, *command: Argument) -> Any:
        if self._local.fetched and command in self._local.fetched:
            return self._local.fetched.pop(command)
        riders, self._local.riders = self._local.riders, ()
        *replies, reply = self.pipeline([*riders, command])
        self._local.fetched.update(zip(riders, replies, strict=True))
        return reply

    @contextmanager
    def expecting(self, *reads: Command) -> Iterator[None]:
        """Send reads that the block is going to make along with its first, to save round trips."""
        self._local.riders = reads
        try:
            yield
        finally:
            self._local.riders, self._local.fetched = (), {}

    def run(self, script: Script, keys: Sequence[bytes], *arguments: Argument) -> Any:
        try:
            return self.call(b"EVALSHA", script.digest, len(keys), *keys, *arguments)
        except NoScriptError:
            return self.call(b"EVAL", script.source, len(keys), *keys, *arguments)

    def pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands in one round trip and return their replies."""
        if self._breaker.is_open:
            raise Outage("Redis is unavailable")
        connection = self._connection()
        try:
            packed = b"".join(map(_pack, commands))
            connection.send_packed_command([packed], check_health=False)
            return [connection.read_response() for _ in commands]
        except redis.RedisError as error:
            connection.disconnect()  # Unread replies would answer the next caller.
            outage = _outage_of(error)
            if outage is None:
                raise
            self._breaker.trip(error)
            raise outage from error

    def _connection(self) -> Any:
        connection = self._local.connection
        if connection is None or connection.pid != os.getpid():
            connection = self._pool.connection_class(**self._pool.connection_kwargs)
            self._local.connection = connection
        return connection


def _outage_of(error: redis.RedisError) -> Outage | None:
    cause = str(error)
    if isinstance(error, OutOfMemoryError | ReadOnlyError) or cause.startswith(
        ("MISCONF", "NOREPLICAS")
    ):
        return WritesRefused(cause)
    if isinstance(error, redis.ConnectionError | redis.TimeoutError) or cause.startswith("BUSY"):
        return Outage(cause)
    return None


@cache
def store_at(url: str) -> Store:
    return Store(url)
