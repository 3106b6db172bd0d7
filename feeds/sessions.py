"""What Redis remembers of a viewer's ranked reading: the orders being paged, and the posts seen."""

import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from core.redis import Script, store_at
from feeds.lists import ENTRY, Entries, keys_for

MAX_SESSIONS = 5
"""Per viewer. One more pushes out the oldest."""
SESSION_SECONDS = int(timedelta(minutes=10).total_seconds())
MAX_SEEN = 2_000
SEEN_SECONDS = int(timedelta(days=3).total_seconds())

_REMEMBER = Script(Path(__file__).parent / "lua" / "remember.lua")
_ID = np.dtype("<i8")


def new_name() -> int:
    return time.time_ns()


def load(viewer: int, name: int) -> Entries | None:
    order = store_at(settings.FEEDSITE_CACHE_URL).call(b"HGET", *keys_for(b"order", [viewer]), name)
    return np.frombuffer(order, ENTRY) if order else None


def seen(viewer: int) -> NDArray[np.int64]:
    store = store_at(settings.FEEDSITE_CACHE_URL)
    return np.frombuffer(b"".join(store.call(b"LRANGE", *keys_for(b"seen", [viewer]), 0, -1)), _ID)


def remember(
    viewer: int, *, served: Sequence[int], page_size: int, session: tuple[int, Entries] | None
) -> None:
    """Note a page as seen, keep the viewer's sessions alive, and save a new one if given."""
    store_at(settings.FEEDSITE_CACHE_URL).run(
        _REMEMBER,
        keys_for(b"seen", [viewer]) + keys_for(b"order", [viewer]),
        *(np.array(served, _ID).tobytes(), MAX_SEEN // page_size, SEEN_SECONDS),
        *(MAX_SESSIONS, SESSION_SECONDS),
        *((session[0], session[1].tobytes()) if session else ()),
    )
