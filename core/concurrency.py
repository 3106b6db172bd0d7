"""A web process runs each request in a gevent greenlet. Other processes use plain threads."""

import select
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from gevent import Greenlet, get_hub, monkey, socket

USES_GREENLETS = monkey.is_module_patched("socket")

P = ParamSpec("P")
T = TypeVar("T")


def in_thread(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Do what would stop every greenlet, such as waiting for a disk. It must use no database."""
    if not USES_GREENLETS:
        return work(*args, **kwargs)

    def outcome() -> tuple[T, None] | tuple[None, Exception]:
        try:
            return work(*args, **kwargs), None
        except Exception as error:  # gevent would print it, with what it quotes.
            return None, error

    result, error = get_hub().threadpool.apply(outcome)
    if error:
        raise error
    return result  # type: ignore[return-value]


def spawn(work: Callable[[], object]) -> None:
    """Run it in a new greenlet. gevent would print a crash with its values, so this logs it."""

    def run() -> None:
        try:
            work()
        except Exception:
            sys.excepthook(*sys.exc_info())

    Greenlet.spawn(run)


def wait_for_socket(descriptor: int, *, to_write: bool = False) -> None:
    if USES_GREENLETS:
        (socket.wait_write if to_write else socket.wait_read)(descriptor)
    else:
        poll = select.poll()
        poll.register(descriptor, select.POLLOUT if to_write else select.POLLIN)
        poll.poll()
