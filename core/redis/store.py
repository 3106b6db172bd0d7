"""A Redis client with short timeouts, no retries, and one exception for every kind of outage."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError, NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from core.outages import Breaker, Outage, WritesRefused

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


@dataclass(slots=True)
class _Prefetch:
    unsent: Sequence[Command]
    replies: dict[Command, Any] = field(default_factory=dict)


class Store:
    """One Redis server, used through redis-py's connection objects.

    redis-py's client and pool cost more per call than Redis takes to read a feed.
    """

    name = "Redis"

    def __init__(self, url: str) -> None:
        self._url = url
        self._pool = redis.ConnectionPool.from_url(url, **CONNECTION_OPTIONS)
        place = urlsplit(url).netloc.rpartition("@")[2] or urlsplit(url).path
        self._breaker = Breaker(f"{self.name} at {place}", probe=lambda: self._exchange(_PROBE))
        self._idle: list[tuple[Any, float]] = []
        """Connections, and when each was last used."""
        self._prefetch: ContextVar[_Prefetch | None] = ContextVar("prefetch", default=None)
        self.connection_epoch = object()
        """Replaced whenever a connection is made, which may be to another server than before."""

    def check(self) -> None:
        """Raise `Outage` if the server is known to be down."""
        self._breaker.check()

    def call(self, *command: Argument) -> Any:
        if prefetch := self._prefetch.get():
            if command in prefetch.unsent:
                self._with_prefetch([])
            if command in prefetch.replies:
                return prefetch.replies.pop(command)
        return self._with_prefetch([command])[0]

    def get_many(self, keys: Sequence[Argument]) -> list[Any]:
        """Return the values of strings in one round trip, whatever their hash slots."""
        values: list[Any] = self.call(b"MGET", *keys)
        return values

    def client(self) -> redis.Redis | redis.RedisCluster:
        """Return a new client of redis-py's own, for rare commands that concern all keys."""
        return redis.Redis.from_url(self._url, **CONNECTION_OPTIONS)

    def _with_prefetch(self, commands: list[Command]) -> list[Any]:
        prefetch = self._prefetch.get()
        if not (prefetch and prefetch.unsent):
            return self.pipeline(commands)
        reads, prefetch.unsent = prefetch.unsent, ()
        replies = self.pipeline([*reads, *commands])
        prefetch.replies.update(zip(reads, replies, strict=False))
        return replies[len(reads) :]

    @contextmanager
    def prefetching(self, *reads: Command) -> Iterator[None]:
        """Send reads that the block is going to make along with its first, to save round trips."""
        token = self._prefetch.set(_Prefetch(reads))
        try:
            yield
        finally:
            self._prefetch.reset(token)

    def run(self, script: Script, keys: Sequence[bytes], *arguments: Argument) -> Any:
        return self.run_each(script, [(keys, arguments)])[0]

    def run_each(self, script: Script, calls: Sequence[ScriptCall]) -> list[Any]:
        """Make the calls in one round trip. If a server lacks the script, all are repeated."""
        operands = [(len(keys), *keys, *arguments) for keys, arguments in calls]
        try:
            return self._with_prefetch([(b"EVALSHA", script.digest, *rest) for rest in operands])
        except NoScriptError:
            return self.pipeline([(b"EVAL", script.source, *rest) for rest in operands])

    def pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands in one round trip and return their replies."""
        self._breaker.check()
        try:
            return self._exchange(commands)
        except redis.RedisError as error:
            outage = self._outage_of(error)
            if outage is None:
                raise
            raise self._breaker.trip(outage) from error

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        connection = self._connection()
        try:
            send(connection, commands)
            return [connection.read_response() for _ in commands]
        except BaseException:
            connection.disconnect()  # Unread replies would answer the next caller.
            raise
        finally:
            self._idle.append((connection, time.monotonic()))

    def _connection(self) -> Any:
        with suppress(IndexError):
            connection, used_at = self._idle.pop()
            if connection.pid == os.getpid():
                if time.monotonic() - used_at > IDLE_SECONDS:
                    _disconnect_if_closed(connection)
                return connection
        connection = self._pool.connection_class(**self._pool.connection_kwargs)
        connection.register_connect_callback(self._on_connect)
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


def send(connection: Any, commands: Sequence[Command]) -> None:
    connection.send_packed_command([b"".join(map(_pack, commands))], check_health=False)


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
