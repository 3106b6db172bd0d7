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
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from core.conf import from_settings
from core.redis import Argument, Script, ScriptCall, Store, store_at
from core.redis_cluster import Cluster, cluster_at

ENTRY = np.dtype([("id", ">i8"), ("author", ">i4")])
Entries = NDArray[np.void]

LIFETIME = int(timedelta(days=30).total_seconds())
RENEW_AFTER = int(timedelta(hours=1).total_seconds())
CLAIM_SECONDS = 10
BUCKETS = 64
"""Lists share this many hash tags, so that on a cluster one script call can still serve many."""

_ONLY_MARK = b"settled"
_BUCKET_MARKS = [b"settled:{%d}" % bucket for bucket in range(BUCKETS)]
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
    edition: object = None
    """If set, it is the same for two reads only if no pulled author's post came in between."""


@dataclass(frozen=True, slots=True)
class MarkState:
    mark: int
    """The lowest of the marks."""
    lost_above: int | None
    """Set if a server may have lost writes since it was marked: to the mark that it still has."""
    histories: dict[bytes, bytes]
    """For each mark, its server's replication id, which a restart or a failover changes."""


def keys_for(kind: bytes, accounts: Iterable[int]) -> list[bytes]:
    pattern = kind + b":{%d}:%d"
    return [pattern % (account % BUCKETS, account) for account in accounts]


feed_keys = partial(keys_for, b"feed")
author_keys = partial(keys_for, b"by")


@from_settings
def _store() -> Store:
    seeds = settings.FEEDSITE_CLUSTER_URLS
    return cluster_at(seeds) if seeds else store_at(settings.REDIS_URL)


def _is_cluster() -> bool:
    return isinstance(_store(), Cluster)


def _by_mark(keys: Sequence[bytes]) -> dict[bytes, Sequence[bytes]]:
    """Group the keys that one script call can serve, under the key of their settled mark."""
    if not _is_cluster():
        return {_ONLY_MARK: keys}
    groups = defaultdict(list)
    for key in keys:
        groups[_BUCKET_MARKS[int(key.rpartition(b":")[2]) % BUCKETS]].append(key)
    return dict(groups)


def _run_on(keys: Sequence[bytes], script: Script, *arguments: Argument) -> list[Any]:
    return _store().run_each(script, [(group, arguments) for group in _by_mark(keys).values()])


def _shape() -> tuple[int, int]:
    """Return the chunks in a list and the entries in a chunk."""
    # With 24, a list of 400 always fits the allocator's 5 KB size class.
    chunk_size = max(1, min(24, settings.FEEDSITE_FEED_CAP // 4))
    return settings.FEEDSITE_FEED_CAP // chunk_size, chunk_size


def push(keys: Sequence[bytes], *, post: int, author: int) -> None:
    """Add a post to those of the lists that exist."""
    _run_on(keys, _PUSH, struct.pack(">qi", post, author), *_shape())


def new_edition(post: int) -> None:
    """Tell readers that a pulled author's list has a new post. A cluster has no one place to."""
    if not _is_cluster():
        _store().call(b"HSET", _ONLY_MARK, b"pulled", post)


def read(keys: Sequence[bytes], *, renew: bool = True) -> list[CachedList | None]:
    lifetimes = LIFETIME, LIFETIME - RENEW_AFTER if renew else 0
    groups = _by_mark(keys)
    replies = _store().run_each(_READ, [([mark, *groups[mark]], lifetimes) for mark in groups])
    found = {
        key: _decode(
            elements, int(mark or 0), (mark, pulled) if mark and at == _ONLY_MARK else None
        )
        for at, ((mark, pulled), *lists) in zip(groups, replies, strict=True)
        for key, elements in zip(groups[at], lists, strict=True)
        if elements
    }
    return [found.get(key) for key in keys]


def claim(keys: Sequence[bytes]) -> bytes | None:
    """Empty the lists for a rebuild and return its claim, or None if another is under way."""
    token = b"B" + secrets.token_bytes(12)
    return token if all(_run_on(keys, _CLAIM, token, CLAIM_SECONDS)) else None


def fill(built: dict[bytes, CachedList], *, claim: bytes) -> None:
    calls: list[ScriptCall] = [
        ([key], [claim, LIFETIME, *reversed(_encode(built[key]))]) for key in built
    ]
    _store().run_each(_FILL, calls)


def drop(keys: Sequence[bytes]) -> None:
    _store().pipeline([(b"DEL", key) for key in keys])


def mark_state() -> MarkState:
    keys = _BUCKET_MARKS if _is_cluster() else [_ONLY_MARK]
    states = _store().run_each(_MARK, [([key], ()) for key in keys])
    doubtful = (int(mark) for history, marked_history, mark in states if history != marked_history)
    return MarkState(
        mark=min(int(mark) for *_, mark in states),
        lost_above=min(doubtful, default=None),
        histories={key: history for key, (history, *_) in zip(keys, states, strict=True)},
    )


def set_mark(mark: int, *, unless_changed: MarkState) -> None:
    """Say that every post up to `mark` is delivered, but not where writes have since been lost."""
    calls = [([key], (history, mark)) for key, history in unless_changed.histories.items()]
    _store().run_each(_MARK, calls)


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


def _decode(elements: list[bytes], settled: int, edition: object) -> CachedList:
    header, floor, *chunks = elements
    _, built_at, generation, graph_version = _HEADER.unpack_from(header)
    pulled = struct.unpack_from(f">{(len(header) - _HEADER.size) // 4}i", header, _HEADER.size)
    entries = np.frombuffer(b"".join(chunks), ENTRY)
    mark = max(built_at, settled)
    return CachedList(
        entries, int.from_bytes(floor), mark, generation, graph_version, pulled, edition
    )
