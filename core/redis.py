"""Redis as something that may vanish: short waits, no retries, and one error for every outage."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, cast

import hiredis
import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError, NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from core.conf import from_settings
from core.outages import Breaker, Outage, WritesRefused
from core.turns import giving_way

TIMEOUT_SECONDS = 0.5
IDLE_SECONDS = 0.5
"""A connection unused for longer may have been closed. Redis's shortest `timeout` is a second."""
CONNECTION_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": TIMEOUT_SECONDS,
    "retry": Retry(NoBackoff(), 0),
}

Argument = bytes | str | int
Command = tuple[Argument, ...]
ScriptCall = tuple[Sequence[bytes], Sequence[Argument]]
"""Keys and arguments."""

_THIS_MACHINE = (None, "localhost", "127.0.0.1", "::1")
# Enough keys to reach every shard of a cluster.
_PROBE: list[Command] = [(b"EXISTS", number) for number in range(64)]
# Only NOPERM has an error class. A command that is switched off, or refused in a script, has not.
_REFUSALS = (
    "unknown command",
    "unknown redis command",
    "can't run this command",
    "acl failure",
    "is not allowed",
)
_pack = cast("Callable[[Command], bytes]", hiredis.pack_command)  # Its stub allows one argument.


def is_refusal(error: object) -> bool:
    """Return whether the server forbids a command, or does not have it."""
    return isinstance(error, NoPermissionError) or (
        isinstance(error, redis.ResponseError)
        and any(words in str(error).lower() for words in _REFUSALS)
    )


class Script:
    def __init__(self, path: Path) -> None:
        self.source = path.read_bytes()
        self.digest = sha1(self.source, usedforsecurity=False).hexdigest().encode()


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.connection: Any = None
        self.used_at = 0.0
        self.riders: Sequence[Command] = ()
        self.fetched: dict[Command, Any] = {}


class Store:
    """One Redis server, through a bare connection per thread.

    redis-py's client and pool cost more per call than Redis takes to read a feed.
    """

    def __init__(self, url: str) -> None:
        self._pool = redis.ConnectionPool.from_url(url, **CONNECTION_OPTIONS)
        self._is_local = self._pool.connection_kwargs.get("host") in _THIS_MACHINE
        self._breaker = Breaker("Redis", probe=lambda: self._exchange(_PROBE))
        self._thread = _ThreadState()
        self.connection_epoch = object()
        """Replaced whenever a connection is made, which may be to another server than before."""

    def check(self) -> None:
        """Raise `Outage` if the server is known to be down."""
        self._breaker.check()

    def call(self, *command: Argument) -> Any:
        if command in self._thread.riders:
            self._with_riders([])
        if self._thread.fetched and command in self._thread.fetched:
            return self._thread.fetched.pop(command)
        return self._with_riders([command])[0]

    def _with_riders(self, commands: list[Command]) -> list[Any]:
        riders, self._thread.riders = self._thread.riders, ()
        replies = self.pipeline([*riders, *commands])
        self._thread.fetched.update(zip(riders, replies, strict=False))
        return replies[len(riders) :]

    @contextmanager
    def expecting(self, *reads: Command) -> Iterator[None]:
        """Send reads that the block is going to make along with its first, to save round trips."""
        self._thread.riders = reads
        try:
            yield
        finally:
            self._thread.riders, self._thread.fetched = (), {}

    def run(self, script: Script, keys: Sequence[bytes], *arguments: Argument) -> Any:
        return self.run_each(script, [(keys, arguments)])[0]

    def run_each(self, script: Script, calls: Sequence[ScriptCall]) -> list[Any]:
        """Make the calls in one round trip. If a server lacks the script, all are repeated."""
        operands = [(len(keys), *keys, *arguments) for keys, arguments in calls]
        try:
            return self._with_riders([(b"EVALSHA", script.digest, *rest) for rest in operands])
        except NoScriptError:
            return self.pipeline([(b"EVAL", script.source, *rest) for rest in operands])

    def pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands in one round trip and return their replies."""
        self._breaker.check()
        try:
            if self._is_local:  # It answers sooner than two threads could swap and swap back.
                return self._exchange(commands)
            return giving_way(lambda: self._exchange(commands))
        except redis.RedisError as error:
            outage = self._outage_of(error)
            if outage is None:
                raise
            raise self._breaker.trip(outage) from error

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        connection = self._connection()
        try:
            connection.send_packed_command([b"".join(map(_pack, commands))], check_health=False)
            return [connection.read_response() for _ in commands]
        except redis.RedisError:
            connection.disconnect()  # Unread replies would answer the next caller.
            raise

    def _connection(self) -> Any:
        thread, now = self._thread, time.monotonic()
        connection = thread.connection
        if connection is None or connection.pid != os.getpid():
            connection = self._pool.connection_class(**self._pool.connection_kwargs)
            connection.register_connect_callback(self._on_connect)
            thread.connection = connection
        elif now - thread.used_at > IDLE_SECONDS:
            _disconnect_if_closed(connection)
        thread.used_at = now
        return connection

    def _on_connect(self, _connection: object) -> None:
        self.connection_epoch = object()

    def _outage_of(self, error: redis.RedisError) -> Outage | None:
        cause = str(error)
        if is_refusal(error):
            return WritesRefused(f"it refuses a command that feedsite needs: {cause}")
        if isinstance(error, OutOfMemoryError | ReadOnlyError) or cause.startswith(
            ("MISCONF", "NOREPLICAS")
        ):
            return WritesRefused(cause)
        if isinstance(error, redis.ConnectionError | redis.TimeoutError) or cause.startswith(
            "BUSY"
        ):
            return Outage(cause)
        return None


def _disconnect_if_closed(connection: Any) -> None:
    """Poll the socket before sending: after a failed send, the command may or may not have run."""
    with suppress(redis.ConnectionError):
        # An idle socket that is readable has been closed by the server.
        if connection.is_connected and not connection.can_read():
            return
    connection.disconnect()


@cache
def store_at(url: str) -> Store:
    return Store(url)


@from_settings
def cache_store() -> Store:
    """Return the server that holds every cache but the lists."""
    return store_at(settings.FEEDSITE_CACHE_URL)
