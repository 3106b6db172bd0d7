"""Extending a window that a few authors have filled, so that it holds the other authors too.

The crowd's older posts stay for later windows. Those leave out what this one has taken early.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from core.ids import MAX_ID
from core.outages import Outage
from core.redis.cache import cache_store
from feeds import metrics, queries
from feeds.read.candidates import Candidates, merge
from feeds.read.cursors import Floors, LatestCursor
from feeds.read.viewer import Viewer
from feeds.store.keys import keys_for
from feeds.store.lists import ENTRY, Entries, entries_of

MIN_POSTS = 40
"""An author with fewer posts in a window is never in its crowd."""
MAX_AUTHORS = 10
MAX_QUERIES = 3
"""Behind one crowd there may be another, which takes one more query."""
CACHE_SECONDS = 3_600


class _Extension(msgspec.Struct, array_like=True):
    """The feed without a crowd, from a watermark down to its floors."""

    source: list[int]
    """What it depends on. It is used only for a window of the same source."""
    watermark: int
    floors: Floors
    entries: bytes


def crowd_of(marked_authors: NDArray[np.int32]) -> tuple[int, ...]:
    """Return the authors who each wrote a tenth of the posts, if together they wrote most."""
    fewest = min(MIN_POSTS, settings.FEEDSITE_FEED_CAP // 2 + 1)
    fewest = max(fewest, len(marked_authors) // MAX_AUTHORS, 2)
    authors = np.sort(abs(marked_authors))
    later = authors[fewest - 1 :]
    beyond_fewest = later[later == authors[: len(later)]]
    crowd = set(beyond_fewest.tolist())
    posts = len(beyond_fewest) + len(crowd) * (fewest - 1)
    return tuple(sorted(crowd)) if 2 * posts > len(authors) else ()


def extended(
    viewer: Viewer, at: LatestCursor, window: Candidates
) -> tuple[Candidates, Floors | None]:
    """Add the posts that a crowd has pushed below the floor. Return how far down that went."""
    if at.taken or not (window.crowd and window.floor):
        return window, at.taken
    is_cacheable = bool(window.generation) and at.before == MAX_ID
    found = _cached(viewer, window) if is_cacheable else _load(viewer, window, to_cache=False)
    entries = np.frombuffer(found.entries, ENTRY)
    entries = entries[entries["id"] <= window.floor]
    ids = np.concatenate([window.ids, entries["id"]])
    authors = np.concatenate([window.authors, entries["author"]])
    by_author = {**found.floors.by_author, **dict.fromkeys(window.crowd, window.floor)}
    floors = Floors(found.floors.of_others, by_author) if len(entries) else None
    return replace(window, ids=ids, authors=authors, crowd=tuple(by_author)), floors


def drop(viewer: int) -> None:
    cache_store().call(b"DEL", *keys_for(b"uncrowded", [viewer]))


def _cached(viewer: Viewer, window: Candidates) -> _Extension:
    store, [key] = cache_store(), keys_for(b"uncrowded", [viewer.id])
    if packed := store.call(b"GET", key):
        found = msgspec.msgpack.decode(packed, type=_Extension)
        if found.source == _source(window) and window.floor <= found.watermark:
            return found
    found = _load(viewer, window, to_cache=True)
    if window.floor <= window.watermark:  # Or a post below the floor may not be committed yet.
        with suppress(Outage):
            store.call(b"SETEX", key, CACHE_SECONDS, msgspec.msgpack.encode(found))
    return found


def _source(window: Candidates) -> list[int]:
    return [window.generation, window.graph_version, *window.crowd, *window.heads]


def _load(viewer: Viewer, window: Candidates, *, to_cache: bool) -> _Extension:
    """It includes the window's own posts, so that it stays complete while the floor rises."""
    part, floors, parts = window, {}, [_without(window.crowd, window)]
    cap = settings.FEEDSITE_FEED_CAP
    for _ in range(MAX_QUERIES):
        if not (part.floor and (crowd := crowd_of(part.authors))):
            break
        floors.update(dict.fromkeys(crowd, part.floor))
        metrics.used_sql.set(True)
        found = queries.feed_without(
            list(floors),
            viewer.id,
            count=max(cap - sum(map(len, parts)), cap // 2),
            before=part.floor + 1,
            only=viewer.only,
            heads=window.heads if to_cache else viewer.heads,
            to_cache=to_cache,
        )
        part = merge([found], after=0, before=part.floor + 1, versions=None)
        parts.append(entries_of(part.ids, part.authors))
    entries = b"".join(entries.tobytes() for entries in parts)
    return _Extension(_source(window), window.watermark, Floors(part.floor, floors), entries)


def _without(authors: Sequence[int], window: Candidates) -> Entries:
    others = window.where(~np.isin(abs(window.authors), authors))
    return entries_of(others.ids, others.authors)
