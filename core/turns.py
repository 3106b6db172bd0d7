"""Letting a process's threads make pages in turn, so that each runs while another's SQL does.

Left to the GIL they would swap at every socket call and every sort, and cool each other's caches.
Nothing depends on a turn for being right, so no thread waits long for one.
"""

import threading
from collections.abc import Callable
from typing import TypeVar

PATIENCE_SECONDS = 0.002

T = TypeVar("T")

_turn = threading.Lock()


class _Thread(threading.local):
    has_turn = False


_thread = _Thread()


def in_turn(work: Callable[[], T]) -> T:
    _take()
    try:
        return work()
    finally:
        _give_up()


def giving_way(wait: Callable[[], T]) -> T:
    """Let another thread have the turn during a long wait, if this one has it."""
    if not _thread.has_turn:
        return wait()
    _give_up()
    try:
        return wait()
    finally:
        _take()


def _take() -> None:
    _thread.has_turn = _turn.acquire(timeout=PATIENCE_SECONDS)


def _give_up() -> None:
    if _thread.has_turn:
        _thread.has_turn = False
        _turn.release()
