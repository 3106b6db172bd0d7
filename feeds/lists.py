"""The lists in Redis: home feeds, and the posts of each pulled author.

A list is one Redis list, so it is there whole or not at all:

    header | floor | chunk ... chunk | entry ... entry

An entry is a post id and its author, 12 bytes. Delivery appends loose entries; when they make a
chunk it packs them, drops the oldest chunk, and raises the floor to the highest id dropped. Every
list has the same number of chunks, empty ones first, so its length alone says when to do that.
Entries are in order of arrival and may repeat. An absent list means "ask PostgreSQL", not "empty".
"""

import secrets
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from core.redis import Script, Store, store_at

ENTRY = np.dtype([("id", ">i8"), ("author", ">i4")])
Entries = NDArray[np.void]

LIFETIME = int(timedelta(days=30).total_seconds())
RENEW_AFTER = int(timedelta(hours=1).total_seconds())
CLAIM_SECONDS = 10
BUCKETS = 64
"""Lists share this many hash tags, so that on a cluster one script call can still serve many."""

_MARK_KEY = b"settled"
_HEADER = struct.Struct(">cqqq")
_PUSH, _READ, _CLAIM, _FILL, _MARK = (
    Script(Path(__file__).parent / "lua" / f"{name}.lua")
    for name in ("push", "read", "claim", "fill", "mark")
)


@dataclass(slots=True)
class CachedList:
    entries: Entries
    floor: int
    """The list may lack posts at or below this id."""
    mark: int
    """It lacks none between the floor and this id. Later ones may still be on their way."""
    generation: int
    graph_version: int = 0
    pulled: Sequence[int] = field(default_factory=tuple)
    """For a home feed, the followed authors whose own lists complete it."""


@dataclass(frozen=True, slots=True)
class MarkState:
    history: bytes
    """The server's replication id. A restart or a failover changes it, and may lose writes."""
    marked_history: bytes | None
    mark: int


def keys_for(kind: bytes, accounts: Iterable[int]) -> list[bytes]:
    pattern = kind + b":{%d}:%d"
    return [pattern % (account % BUCKETS, account) for account in accounts]


feed_keys = partial(keys_for, b"feed")
author_keys = partial(keys_for, b"by")


def _store() -> Store:
    return store_at(settings.REDIS_URL)


def _shape() -> tuple[int, int]:
    """Return the chunks in a list and the entries in a chunk."""
    # With 24, a list of 400 always fits the allocator's 5 KB size class.
    chunk_size = max(1, min(24, settings.FEEDSITE_FEED_CAP // 4))
    return settings.FEEDSITE_FEED_CAP // chunk_size, chunk_size


def push(keys: Sequence[bytes], *, post: int, author: int) -> None:
    """Add a post to those of the lists that exist."""
    _store().run(_PUSH, keys, struct.pack(">qi", post, author), *_shape())


def read(keys: Sequence[bytes], *, renew: bool = True) -> list[CachedList | None]:
    renew_at = LIFETIME - RENEW_AFTER if renew else 0
    mark, *lists = _store().run(_READ, [_MARK_KEY, *keys], LIFETIME, renew_at)
    settled = int(mark or 0)
    return [_decode(elements, settled) if elements else None for elements in lists]


def claim(keys: Sequence[bytes]) -> bytes | None:
    """Empty the lists for a rebuild and return its claim, or None if another is under way."""
    token = b"B" + secrets.token_bytes(12)
    return token if _store().run(_CLAIM, keys, token, CLAIM_SECONDS) else None


def fill(key: bytes, built: CachedList, *, claim: bytes) -> None:
    _store().run(_FILL, [key], claim, LIFETIME, *reversed(_encode(built)))


def drop(keys: Sequence[bytes]) -> None:
    _store().call(b"DEL", *keys)


def mark_state() -> MarkState:
    history, marked_history, mark = _store().run(_MARK, [_MARK_KEY])
    return MarkState(history, marked_history, int(mark or 0))


def set_mark(mark: int, *, history: bytes) -> None:
    """Say that every post up to `mark` is delivered, unless the server has since lost writes."""
    _store().run(_MARK, [_MARK_KEY], history, mark)


def _encode(built: CachedList) -> list[bytes]:
    chunk_count, chunk_size = _shape()
    entries = np.sort(built.entries, order="id").astype(ENTRY)
    packed = len(entries) // chunk_size * chunk_size
    chunks = [chunk.tobytes() for chunk in entries[:packed].reshape(-1, chunk_size)]
    return [
        _HEADER.pack(b"R", built.mark, built.generation, built.graph_version)
        + struct.pack(f">{len(built.pulled)}i", *built.pulled),
        built.floor.to_bytes(8),
        *[b""] * (chunk_count - len(chunks)),
        *chunks,
        *[entry.tobytes() for entry in entries[packed:].reshape(-1, 1)],
    ]


def _decode(elements: list[bytes], settled: int) -> CachedList:
    header, floor, *chunks = elements
    _, built_at, generation, graph_version = _HEADER.unpack_from(header)
    pulled = struct.unpack_from(f">{(len(header) - _HEADER.size) // 4}i", header, _HEADER.size)
    entries = np.frombuffer(b"".join(chunks), ENTRY)
    mark = max(built_at, settled)
    return CachedList(entries, int.from_bytes(floor), mark, generation, graph_version, pulled)
