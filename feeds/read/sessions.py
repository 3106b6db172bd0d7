"""What Redis remembers of a viewer's ranked reading: the orders being paged, and the posts seen."""

import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.redis.store import Command, Script, cache_store
from feeds import metrics
from feeds.store.keys import keys_for
from feeds.store.lists import ENTRY, Entries

MAX_SESSIONS = 8
"""Per viewer. One more pushes out the one that has gone unused for longest."""
SESSION_SECONDS = int(timedelta(minutes=10).total_seconds())
MAX_SEEN = 2_000
SEEN_SECONDS = int(timedelta(days=3).total_seconds())

_REMEMBER = Script(Path(__file__).with_name("remember.lua"))
_ID = np.dtype("<i8")


def new_name() -> int:
    return time.time_ns()


def load(viewer: int, name: int) -> Entries | None:
    store, order = cache_store(), None
    try:
        order = store.call(b"HGET", *keys_for(b"orders", [viewer]), name)
    finally:
        metrics.SESSIONS.note(bool(order))
    return np.frombuffer(order, ENTRY) if order else None


def seen_command(viewer: int) -> Command:
    return b"GET", *keys_for(b"served", [viewer])


def seen(viewer: int) -> NDArray[np.int64]:
    return np.frombuffer(cache_store().call(*seen_command(viewer)) or b"", _ID)


def remember(viewer: int, *, seen: Sequence[int], session: int, order: Entries | None) -> None:
    """Note posts as seen and a session as used, and save its order if that is given."""
    cache_store().run(
        _REMEMBER,
        _keys(viewer),
        *(np.array(seen, _ID).tobytes(), MAX_SEEN * _ID.itemsize, SEEN_SECONDS),
        *(session, b"" if order is None else order.tobytes(), MAX_SESSIONS, SESSION_SECONDS),
    )


def drop(viewer: int) -> None:
    cache_store().call(b"DEL", *_keys(viewer))


def _keys(viewer: int) -> list[bytes]:
    return [key for kind in (b"served", b"orders", b"sessions") for key in keys_for(kind, [viewer])]
