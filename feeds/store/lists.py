"""The lists in Redis: home feeds, and the posts of each pulled author.

A list is one Redis list, so Redis keeps or evicts it as a whole:

    header | floor | chunk ... chunk | entry ... entry

An entry is a post id and its author, 12 bytes. The author is marked, by being negative, if the post
needs the gate's rules for groups, quotes or aggregates. Delivery appends single entries. When there
are enough for a chunk, it packs them, drops the oldest chunk, and raises the floor to the highest
id dropped. Every list has the same number of chunks, empty ones first, so its length shows when to
pack. Entries are in order of arrival and may repeat. An absent list is unknown, not empty.
"""

import secrets
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from core.redis.store import Argument, Script, ScriptCall
from feeds.store.keys import WATERMARK_KEY, by_watermark, is_cluster, keys_for, list_store

ENTRY = np.dtype([("id", ">i8"), ("author", ">i4")])
Entries = NDArray[np.void]

LIFETIME = int(timedelta(days=30).total_seconds())
RENEW_AFTER = int(timedelta(hours=1).total_seconds())
CLAIM_SECONDS = 10

_READY = b"L"
"""The first byte of a header. A list in another release's format has another, and is rebuilt."""
_HEADER = msgspec.msgpack.Decoder(tuple[int, int, int, dict[int, int], list[int]])
_PUSH, _READ, _CLAIM, _FILL = (
    Script(Path(__file__).parent / "lua" / f"{name}.lua")
    for name in ("push", "read", "claim", "fill")
)


@dataclass(slots=True)
class CachedList:
    entries: Entries
    floor: int
    """The list may lack posts at or below this id."""
    watermark: int
    """No post is missing between the floor and this id. Later posts may not be delivered yet."""
    generation: int
    graph_version: int = 0
    pulled: Mapping[int, int] = field(default_factory=dict)
    """For a home feed, the timelines whose own lists must be merged with it, and their versions."""
    heads: Sequence[int] = ()
    """The list lacks the other posts of these posts' aggregates, so each must still be a head."""
    pulled_version: object = None
    """If it is set and equal in two reads, no pulled author's post was delivered between them."""

    def can_pull(self, timeline: int, own: "CachedList") -> bool:
        """Return whether a pulled timeline's list has all the history that this feed should."""
        return own.generation >= self.generation and own.graph_version >= self.pulled[timeline]


feed_keys = partial(keys_for, b"feed")
author_keys = partial(keys_for, b"by")


def entries_of(ids: NDArray[np.int64], marked_authors: NDArray[np.int32]) -> Entries:
    entries = np.empty(len(ids), ENTRY)
    entries["id"], entries["author"] = ids, marked_authors
    return entries


def _run_on(keys: Sequence[bytes], script: Script, *arguments: Argument) -> list[Any]:
    return list_store().run_each(
        script, [(group, arguments) for group in by_watermark(keys).values()]
    )


def _shape() -> tuple[int, int]:
    """Return the number of chunks in a list and the number of entries in a chunk."""
    # With chunks of 24, a list of 400 always fits the 5 KB size class of Redis's allocator.
    chunk_size = max(1, min(24, settings.FEEDSITE_FEED_CAP // 4))
    return settings.FEEDSITE_FEED_CAP // chunk_size, chunk_size


def pack_entry(*, post: int, author: int) -> bytes:
    """`author` is marked."""
    return struct.pack(">qi", post, author)


def push(keys: Sequence[bytes], entries: Sequence[bytes]) -> None:
    """Add to each list that exists. `entries` has joined entries for each list, or once for all."""
    if len(entries) == 1:
        _run_on(keys, _PUSH, *_shape(), *entries)
        return
    entries_for = dict(zip(keys, entries, strict=True))
    calls: list[ScriptCall] = [
        (group, [*_shape(), *map(entries_for.__getitem__, group)])
        for group in by_watermark(keys).values()
    ]
    list_store().run_each(_PUSH, calls)


def note_pulled_post(post: int) -> None:
    """Tell readers that a pulled author has a new post. A cluster has no shared key for this."""
    if not is_cluster():
        list_store().call(b"HSET", WATERMARK_KEY, b"pulled", post)


def read(keys: Sequence[bytes], *, renew: bool = True) -> list[CachedList | None]:
    lifetimes = LIFETIME, LIFETIME - RENEW_AFTER if renew else 0
    groups = by_watermark(keys)
    replies = list_store().run_each(
        _READ, [([watermark, *groups[watermark]], lifetimes) for watermark in groups]
    )
    found = {
        key: _decode(
            elements,
            int(watermark or 0),
            (watermark, pulled) if watermark and at == WATERMARK_KEY else None,
        )
        for at, ((watermark, pulled), *lists) in zip(groups, replies, strict=True)
        for key, elements in zip(groups[at], lists, strict=True)
        if elements
    }
    return [found.get(key) for key in keys]


def claim(keys: Sequence[bytes]) -> bytes | None:
    """Empty and lock the lists for a rebuild. Return the lock's token, or None if one is held."""
    token = b"B" + secrets.token_bytes(12)
    return token if all(_run_on(keys, _CLAIM, token, CLAIM_SECONDS)) else None


def fill(built: dict[bytes, CachedList], *, claim: bytes) -> None:
    calls: list[ScriptCall] = [
        ([key], [claim, LIFETIME, *reversed(_encode(built[key]))]) for key in built
    ]
    list_store().run_each(_FILL, calls)


def drop(keys: Sequence[bytes]) -> None:
    list_store().pipeline([(b"DEL", key) for key in keys])


def _encode(built: CachedList) -> list[bytes]:
    chunk_count, chunk_size = _shape()
    entries = np.sort(built.entries, order="id").astype(ENTRY)
    packed = len(entries) // chunk_size * chunk_size
    chunks = [chunk.tobytes() for chunk in entries[:packed].reshape(-1, chunk_size)]
    header = built.watermark, built.generation, built.graph_version, built.pulled, built.heads
    return [
        _READY + msgspec.msgpack.encode(header),
        built.floor.to_bytes(8),
        *[b""] * (chunk_count - len(chunks)),
        *chunks,
        *[entry.tobytes() for entry in entries[packed:].reshape(-1, 1)],
    ]


def _decode(elements: list[bytes], delivered: int, pulled_version: object) -> CachedList:
    header, floor, *chunks = elements
    built_at, generation, version, pulled, heads = _HEADER.decode(header[1:])
    entries = np.frombuffer(b"".join(chunks), ENTRY)
    watermark = max(built_at, delivered)
    return CachedList(
        entries,
        int.from_bytes(floor),
        watermark,
        generation,
        version,
        pulled,
        heads,
        pulled_version,
    )
