"""The store of the caches, and a cache of values that never change."""

import threading
import time
from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from datetime import timedelta
from typing import Generic, TypeVar

import msgspec
from django.conf import settings

from core.conf import from_settings
from core.metrics import HitRate
from core.outages import Outage
from core.redis.cluster import cluster_at
from core.redis.store import Store, store_at

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# Python's own overhead for an entry, so that many small ones are bounded too.
_BYTES_PER_ENTRY = 600
_LOCAL_SECONDS = 3_600
_DROPPED_SECONDS = 60


@from_settings
def cache_store() -> Store:
    """Return the server or the cluster that holds every cache but the lists."""
    seeds = settings.FEEDSITE_CACHE_CLUSTER_URLS
    return cluster_at(seeds) if seeds else store_at(settings.FEEDSITE_CACHE_URL)


class TwoLevelCache(Generic[K, V]):
    """Values looked for in this process, then in Redis, and only then loaded.

    A key must hold every version that its value depends on.
    """

    def __init__(
        self,
        shape: type[V],
        *,
        name: Callable[[K], str],
        load: Callable[[list[K]], dict[K, V]],
        lifetime: timedelta,
        local_bytes: int,
        in_process: HitRate,
        in_redis: HitRate,
    ) -> None:
        self._decode = msgspec.json.Decoder(shape).decode
        self._name = name
        self._load = load
        self._seconds = int(lifetime.total_seconds())
        self._capacity = local_bytes
        self._in_process, self._in_redis = in_process, in_redis
        # A plain dict, emptied when full: a hit takes no lock and no bookkeeping, and values
        # that are still in use are soon fetched from Redis again.
        self._local: dict[K, V] = {}
        self._size = 0
        self._empty_at = time.monotonic() + _LOCAL_SECONDS
        self._lock = threading.Lock()

    def get_many(self, keys: list[K]) -> list[V]:
        """Return a value for each key, in order."""
        if time.monotonic() > self._empty_at:
            self._empty()
        local, wanted = self._local, set(keys)
        missing = wanted.difference(local)
        self._in_process.note(len(wanted) - len(missing), of=len(wanted))
        if not missing:
            return list(map(local.__getitem__, keys))
        fetched = self._keep(self._fetch(list(missing)))
        return [fetched[key] if key in fetched else local[key] for key in keys]

    def drop(self, keys: Collection[K]) -> None:
        """Remove values from Redis, for privacy. Copies in processes expire within an hour."""
        if names := [*map(self._name, keys)]:
            # An empty value stops a reader that has already loaded the old one from storing it.
            markers = [(b"SETEX", name, _DROPPED_SECONDS, b"") for name in names]
            # A server that is full refuses the markers, but still deletes.
            cache_store().pipeline([*((b"DEL", name) for name in names), *markers])

    def _fetch(self, keys: list[K]) -> dict[K, bytes]:
        store = cache_store()
        found: dict[K, bytes] = {}
        with suppress(Outage):
            replies = store.get_many([*map(self._name, keys)])
            found = {key: reply for key, reply in zip(keys, replies, strict=True) if reply}
        self._in_redis.note(len(found), of=len(keys))
        if missing := [key for key in keys if key not in found]:
            loaded = {key: msgspec.json.encode(value) for key, value in self._load(missing).items()}
            writes = [
                (b"SET", self._name(key), value, b"NX", b"EX", self._seconds)
                for key, value in loaded.items()
            ]
            with suppress(Outage):
                store.pipeline(writes)
            found |= loaded
        return found

    def _keep(self, fetched: dict[K, bytes]) -> dict[K, V]:
        values = {}
        with self._lock:
            for key, encoded in fetched.items():
                if self._size > self._capacity:
                    self._empty()
                self._local[key] = values[key] = self._decode(encoded)
                self._size += len(encoded) + _BYTES_PER_ENTRY
        return values

    def _empty(self) -> None:
        self._local, self._size = {}, 0
        self._empty_at = time.monotonic() + _LOCAL_SECONDS
