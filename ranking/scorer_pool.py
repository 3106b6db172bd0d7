"""Runs a site's own scorer in child processes.

A thread that hangs cannot be stopped, and one in a busy loop holds the GIL and slows every request.
A process can be killed.
"""

import os
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Empty, LifoQueue
from typing import Any

import django
import numpy as np
from django.core.exceptions import ImproperlyConfigured
from django.db import close_old_connections
from django.utils.module_loading import import_string

from ranking import child_process, time_limit

START_SECONDS = 60
GRACE_SECONDS = 1
"""How long a late scorer has to answer before it is killed."""
MAX_PAUSE_SECONDS = 30


class ScorerError(Exception):
    """Holds the traceback of what the scorer raised."""


class ScorerPool:
    def __init__(self, scorer: str, *, processes: int, timeout: float) -> None:
        self._scorer = scorer
        self._timeout = timeout
        self._pause = 1.0
        self._closed = threading.Event()
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in [_Child(scorer) for _ in range(processes)]:
            try:
                child.reply(within=START_SECONDS)
            except (ScorerError, OSError, EOFError) as error:
                raise ImproperlyConfigured(f"FEEDSITE_SCORER did not start: {error}") from None
            self._idle.put(child)

    def score(self, features: object) -> Any:
        timeout = min(self._timeout, time_limit.seconds_left())
        try:
            child = self._idle.get_nowait()
        except Empty:
            raise TimeoutError("Every process of the scorer is stuck or starting.") from None
        try:
            child.pipe.send(features)
            scores = child.reply(within=timeout)
        except ScorerError:
            self._idle.put(child)
            raise
        except (OSError, EOFError):
            threading.Thread(target=self._recover, args=[child], daemon=True).start()
            raise
        self._pause = 1
        self._idle.put(child)
        return scores

    def close(self) -> None:
        self._closed.set()
        while not self._idle.empty():
            self._idle.get().kill()

    def _recover(self, child: "_Child") -> None:
        """Return a late child to the pool when it answers. If it does not answer, replace it."""
        within = GRACE_SECONDS
        while not child.answers(within=within):
            child.kill()
            # Starting a process is costly, so the pause doubles while the scorer keeps hanging.
            self._pause = min(2 * self._pause, MAX_PAUSE_SECONDS)
            if self._closed.wait(self._pause / 2):
                return
            with suppress(OSError):  # With no memory for a process now, try again later.
                child, within = _Child(self._scorer), START_SECONDS
        self._idle.put(child)


class _Child:
    def __init__(self, scorer: str) -> None:
        self.pipe, child_end = Pipe()
        for end in (self.pipe, child_end):
            os.set_blocking(end.fileno(), True)  # gevent makes sockets that do not block.
        with child_end:
            descriptor = child_end.fileno()
            self._process = child_process.start(
                __name__, scorer, str(descriptor), pass_fds=[descriptor]
            )

    def reply(self, *, within: float) -> Any:
        if not self.pipe.poll(within):
            raise TimeoutError(f"The scorer did not answer within {within} s.")
        result, error = self.pipe.recv()
        if error:
            raise ScorerError(error)
        return result

    def answers(self, *, within: float) -> bool:
        try:
            self.reply(within=within)
        except (ScorerError, OSError, EOFError):
            return False
        return True

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self.pipe.close()


def _serve(name: str, pipe: "Connection[Any, Any]") -> None:
    child_process.exit_with_parent()
    try:
        django.setup()
        scorer = import_string(name)()
    except Exception:
        pipe.send((None, traceback.format_exc()))
        return
    pipe.send((None, None))
    while True:
        features = pipe.recv()
        try:
            pipe.send((np.asarray(scorer.score(features), np.float64), None))
        except Exception:
            pipe.send((None, traceback.format_exc()))
            close_old_connections()


if __name__ == "__main__":
    with suppress(EOFError, KeyboardInterrupt):
        _serve(sys.argv[1], Connection(int(sys.argv[2])))
