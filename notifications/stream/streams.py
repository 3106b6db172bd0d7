"""Open streams, and the few greenlets that poll for all of them."""

import itertools
import logging
import time
from collections.abc import Iterator
from enum import IntFlag
from functools import cache

import gevent
from django.conf import settings
from django.db import Error
from gevent.event import Event
from gevent.queue import PriorityQueue

from core.concurrency import spawn
from core.db import pool, routing
from core.errors import Problem, Unauthorized, Unavailable
from feeds.read.viewer import ViewerGone
from notifications import metrics
from notifications.stream.polling import Subscription, event

COMMENT_SECONDS = 20
POLL_SECONDS = 1
POLLS_AT_ONCE = 3
"""A stream is polled once in `POLL_SECONDS`, after a burst of this many."""
RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


class Due(IntFlag):
    NOTHING = 0
    FEED = 1
    STATE = 2
    """The unread count and the watched posts."""
    ALL = FEED | STATE


_queue: "PriorityQueue[tuple[bool, int, Stream]]" = PriorityQueue()
_order = itertools.count()


class Stream:
    """It is polled only when all that it had is sent, so a slow client uses no more memory."""

    __slots__ = ("_due", "_free_at", "_is_busy", "_output", "_ready", "_turn", "is_open", "wants")

    def __init__(self, subscription: Subscription) -> None:
        self.wants = subscription
        self.is_open = True
        self._due = Due.NOTHING
        self._is_busy = False
        """It is being polled, sending, or waiting until it may be polled again."""
        self._turn: tuple[bool, int] | None = None
        """Its place in the queue, if it is there."""
        self._free_at = 0.0
        self._output = b""
        self._ready = Event()

    def wake(self, due: Due, *, can_wait: bool = False) -> None:
        """With `can_wait`, it goes behind the others, as when thousands are woken together."""
        self._due |= due
        if self._due and not self._is_busy and not (self._turn and self._turn[0] <= can_wait):
            self._turn = can_wait, next(_order)
            _queue.put((*self._turn, self))

    def probe(self) -> None:
        """Send a comment now. Only sending shows that a client has gone."""
        self._ready.set()

    def chunks(self) -> Iterator[bytes]:
        comment_at = time.monotonic() + COMMENT_SECONDS
        while self.is_open:
            token_seconds = self.wants.credential.expires_at - time.time()
            if token_seconds <= 0:
                self.end(Unauthorized("token_expired", "This token has expired."))
            self._ready.wait(min(comment_at - time.monotonic(), token_seconds))
            self._ready.clear()
            output, self._output = self._output, b""
            if output:
                yield output
                self._rest()
            else:
                comment_at = time.monotonic() + COMMENT_SECONDS
                yield b":\n\n"
        if self._output:
            yield self._output

    def take_turn(self, turn: tuple[bool, int]) -> None:
        if turn != self._turn or not self.is_open:
            return
        due, self._due, self._turn, self._is_busy = self._due, Due.NOTHING, None, True
        now = time.monotonic()
        self._free_at = max(self._free_at, now - (POLLS_AT_ONCE - 1) * POLL_SECONDS) + POLL_SECONDS
        output = self._poll(due)
        if not self.is_open:
            return
        if output:
            self._output = output
            self._ready.set()
        else:
            self._rest()

    def _poll(self, due: Due) -> bytes:
        wants, output = self.wants, b""
        polls = [wants.poll_unread, wants.poll_watched] if Due.STATE in due else []
        polls += [wants.poll_feed] if Due.FEED in due else []
        was_walking = wants.cursor
        metrics.STREAM_POLLS.add()
        try:
            with pool.Lease(pool.READS):
                for poll in polls:
                    output += routing.read(poll)
        except (Error, Unavailable):
            self._due |= due
            self._free_at = time.monotonic() + RETRY_SECONDS
        except ViewerGone:
            self.end(wants.credential.unknown_account())
        except Problem as problem:
            self.end(problem)
        except Exception:
            logger.exception("A stream's poll failed")
            self.end(Unavailable("internal_error", "The server failed. Connect again."))
        # Later pages have no post that arrived after the first, so one more poll follows them.
        if wants.cursor or was_walking:
            self._due |= Due.FEED
        return output

    def _rest(self) -> None:
        seconds = self._free_at - time.monotonic()
        if seconds > 0:
            gevent.spawn_later(seconds, self._become_free)
        else:
            self._become_free()

    def _become_free(self) -> None:
        self._is_busy = False
        self.wake(Due.NOTHING)

    def end(self, problem: Problem) -> None:
        self._output += event("end", {"code": problem.code, "detail": problem.detail})
        self.is_open = False
        self._ready.set()


@cache
def start_polling() -> None:
    """Streams get at most half of the connections for reads, so that pages always have some."""
    for _ in range(max(1, settings.FEEDSITE_WEB_THREADS // 2)):
        spawn(_poll_for_ever)


def _poll_for_ever() -> None:
    while True:
        can_wait, order, stream = _queue.get()
        stream.take_turn((can_wait, order))
