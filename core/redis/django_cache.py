"""Django's cache API on the site's cache store, which may be a cluster.

Values are JSON. While Redis is down, every key is absent and nothing is stored.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.serializers.json import DjangoJSONEncoder

from core.outages import Outage
from core.redis.cache import cache_store
from core.redis.store import Command


class StoreCache(BaseCache):
    def __init__(self, _location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return self.get_many([key], version).get(key, default)

    def get_many(self, keys: Iterable[str], version: int | None = None) -> dict[str, Any]:
        keys = list(keys)
        replies = _send(*((b"GET", self.make_and_validate_key(key, version)) for key in keys))
        return {key: json.loads(reply) for key, reply in zip(keys, replies, strict=True) if reply}

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self.set_many({key: value}, timeout, version)

    def set_many(
        self, data: dict[str, Any], timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> list[str]:
        replies = _send(*(self._set(key, value, timeout, version) for key, value in data.items()))
        return [key for key, reply in zip(data, replies, strict=True) if not reply]

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        return any(_send((*self._set(key, value, timeout, version), b"NX")))

    def touch(self, key: str, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        name, lifetime = self.make_and_validate_key(key, version), self._milliseconds(timeout)
        if lifetime is None:
            return any(_send((b"PERSIST", name), (b"EXISTS", name)))
        return any(_send((b"PEXPIRE", name, lifetime)))

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        name = self.make_and_validate_key(key, version)
        [count] = _send((b"INCRBY", name, delta)) if any(_send((b"EXISTS", name))) else [None]
        if count is None:
            raise ValueError(f"Key {key!r} not found.")
        return int(count)

    def delete(self, key: str, version: int | None = None) -> bool:
        return any(_send((b"DEL", self.make_and_validate_key(key, version))))

    def delete_many(self, keys: Iterable[str], version: int | None = None) -> None:
        _send(*((b"DEL", self.make_and_validate_key(key, version)) for key in keys))

    def clear(self) -> None:
        """Delete only this cache's keys, because the database may also hold the feeds."""
        with cache_store().client() as client:
            for name in client.scan_iter(f"{self.key_prefix}:*", count=1_000):
                client.delete(name)

    def _set(self, key: str, value: Any, timeout: Any, version: int | None) -> Command:
        name, lifetime = self.make_and_validate_key(key, version), self._milliseconds(timeout)
        command = (b"SET", name, json.dumps(value, cls=DjangoJSONEncoder))
        if lifetime is None:
            return command
        # A value with no lifetime is stored with an expiry time in the past.
        return (*command, b"PX", lifetime) if lifetime > 0 else (*command, b"PXAT", 1)

    def _milliseconds(self, timeout: Any) -> int | None:
        seconds = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        return None if seconds is None else int(seconds * 1_000)


def _send(*commands: Command) -> list[Any]:
    with suppress(Outage):
        return cache_store().pipeline(commands)
    return [None] * len(commands)
