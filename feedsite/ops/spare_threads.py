"""Keeping granian's spare threads asleep until they are needed.

granian ties a thread to a request until its last byte, so it is given many. It uses its idle
threads in turn, and they must not all serve pages, which would be slower and take a PostgreSQL
connection each. So one stays awake for each lane, and one more to queue what arrives meanwhile.
"""

import atexit
import threading
import time
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import connections

MAX_AWAKE: int = settings.FEEDSITE_WEB_THREADS + 1
NAP_SECONDS = 0.1


class _Life:
    """Lasts as long as its thread, which granian may retire without a word."""


class _Thread(threading.local):
    def __init__(self) -> None:
        self.life = _Life()


_thread = _Thread()
_awake: WeakValueDictionary[int, _Life] = WeakValueDictionary()
_room = threading.Condition()
_nap = threading.Lock()
# A thread of granian's that woke while Python was ending would abort the process.
atexit.register(_nap.acquire)


def rest(*, is_needed: bool) -> None:
    """Hold this thread back from its next request for as long as others can do without it."""
    if threading.get_ident() not in _awake:
        _sleep()
    # Until there is a queue, the extra thread would only cool the others' caches.
    elif not is_needed and len(_awake) == MAX_AWAKE and _nap.acquire(blocking=False):
        time.sleep(NAP_SECONDS)
        _nap.release()


def replace(thread: int) -> None:
    """Wake a thread in place of one that will be busy for long."""
    with _room:
        _awake.pop(thread, None)
        _room.notify()


def _sleep() -> None:
    with _room:
        while len(_awake) >= MAX_AWAKE:
            connections.close_all()
            _room.wait()
        _awake[threading.get_ident()] = _thread.life
