"""The soak's HTTP client, which repeats a call until it is answered, and counts what it does."""

import http.client
import re
import threading
import time
from collections import Counter, deque

from tests.remote import Remote, connect

PATIENCE_SECONDS = 180
"""Far longer than any faults last. A call or a job that takes longer is stuck."""

_ID = re.compile(r"(?<=/)(?!v1/)[^/]*\d[^/]*")


class Stopped(BaseException):
    """The run is over. It is not an `Exception`, which Hypothesis would catch."""


class Traffic:
    """What all clients of a run share."""

    def __init__(self):
        self.operations, self.refusals, self.unserved = Counter(), Counter(), Counter()
        self.total, self.aborted = 0, threading.Event()
        self.thread = _PerThread()
        self._lock = threading.Lock()

    def note(self, kind, answer):
        with self._lock:
            if isinstance(answer, Exception):
                self.unserved[type(answer).__name__] += 1
            elif answer.status_code == 503:
                self.unserved[answer.json()["code"]] += 1
            else:
                self.operations[kind] += 1
                self.total += 1
                if answer.status_code >= 400:
                    self.refusals[answer.json()["code"]] += 1

    def pause(self, seconds):
        if self.aborted.wait(seconds):
            raise Stopped


class _PerThread(threading.local):
    def __init__(self):
        self.connection, self.calls, self.was_repeated = None, deque(maxlen=1_000), False


class Client(Remote):
    def __init__(self, traffic, site, account=None):
        super().__init__(site, account)
        self._traffic = traffic

    def call(self, method, path, body=None, **options):
        traffic, thread = self._traffic, self._traffic.thread
        deadline, thread.was_repeated = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            traffic.pause(0.25 if thread.was_repeated else 0)
            try:
                answer = self._call_once(method, path, body, **options)
                outcome = answer.status_code
            except (OSError, http.client.HTTPException) as error:
                thread.connection.close()
                answer, outcome = error, repr(error)
            call = (time.time(), self.id, method, path, body, options, outcome)
            if thread.was_repeated and thread.calls[-1][-1] == outcome:
                thread.calls.pop()
            thread.calls.append(call)
            assert outcome != 500, f"{method} {path}: 500, request {answer['X-Request-Id']}"
            traffic.note(_kind(method, path, body, options), answer)
            if isinstance(outcome, int) and outcome != 503:
                return answer
            assert time.monotonic() < deadline, f"{method} {path} was never answered."
            thread.was_repeated = True

    def _call_once(self, *call, **options):
        thread = self._traffic.thread
        if not thread.connection:
            thread.connection = connect(self._site)
            # A write that the client gave up on could still be made, after later ones.
            thread.connection.timeout = PATIENCE_SECONDS
        return self.call_on(thread.connection, *call, **options)


def _kind(method, path, body, query):
    given = query | (body or {})
    marks = ("since", "cursor", "reply_to", "quote_of", "created_at", "private")
    details = [name for name in marks if given.get(name) is not None] or [query.get("order", "")]
    return f"{method} {_ID.sub('*', path)} {details[0]}".strip()
