"""A viewer's ranking state in Redis: its impressions, and the sessions (saved window orders)."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np

from core.redis.cache import cache_store
from core.redis.store import Command, Script
from feeds import metrics
from feeds.store.keys import keys_for
from feeds.store.lists import ENTRY, Entries
from ranking.impressions import RECORD, History

MAX_SESSIONS = 8
"""The limit per viewer. A new session evicts the least recently used one."""
SESSION_SECONDS = int(timedelta(minutes=10).total_seconds())
MAX_SEEN = 2_000
SEEN_SECONDS = int(timedelta(days=3).total_seconds())

_REMEMBER = Script(Path(__file__).with_name("remember.lua"))


def load(viewer: int, session: int) -> Entries | None:
    store, order = cache_store(), None
    try:
        order = store.call(b"HGET", *keys_for(b"orders", [viewer]), session)
    finally:
        metrics.SESSIONS.note(bool(order))
    return np.frombuffer(order, ENTRY) if order else None


def seen_command(viewer: int) -> Command:
    return b"GET", *keys_for(b"served", [viewer])


def seen(viewer: int) -> History:
    return np.frombuffer(cache_store().call(*seen_command(viewer)) or b"", RECORD)


def remember(viewer: int, *, seen: Sequence[int], session: int, order: Entries | None) -> None:
    """Add `impressions.records` and mark the session as used. Save its order if given."""
    cache_store().run(
        _REMEMBER,
        _keys(viewer),
        *(np.array(seen, RECORD).tobytes(), MAX_SEEN * RECORD.itemsize, SEEN_SECONDS),
        *(session, b"" if order is None else order.tobytes(), MAX_SESSIONS, SESSION_SECONDS),
    )


def drop(viewer: int) -> None:
    cache_store().call(b"DEL", *_keys(viewer))


def _keys(viewer: int) -> list[bytes]:
    return [key for kind in (b"served", b"orders", b"sessions") for key in keys_for(kind, [viewer])]
