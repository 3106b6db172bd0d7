"""The clients of a world that the site sends to: open streams, and a webhook's receiver."""

import http.client
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from notifications.stream.streams import COMMENT_SECONDS
from tests.notifications.receiver import Receiver, receiving
from tests.sse import Refused, Stream

AWAY_SECONDS = 0.3


class Listener:
    """A reader's stream, which resumes with `Last-Event-ID` whenever it is closed.

    The client cannot know when the server read an event, only that it was after the connection was
    opened. So one listener `leaves` after each event, and is checked against more recent changes.
    """

    def __init__(self, world, reader, *, leaves=False):
        self.reader, self.posts, self.connections = reader, set(), 0
        self._world, self._leaves = world, leaves
        self._last_id, self._stream = world.first_tokens[reader], None
        self._stop = threading.Event()

    def run(self):
        while not self._stop.is_set():
            try:
                with suppress(OSError, http.client.HTTPException):
                    self._listen()
            except Refused as refused:
                if refused.answer.status_code != 503:
                    raise
            self._stop.wait(AWAY_SECONDS)

    def stop(self):
        self._stop.set()
        if self._stream:
            self._stream.interrupt()

    def _listen(self):
        world, began = self._world, time.monotonic()
        headers = {"Last-Event-ID": self._last_id}
        with Stream(
            world.site, self.reader, headers=headers, seconds=2 * COMMENT_SECONDS
        ) as stream:
            self._stream = stream
            self.connections += 1
            for event in () if self._stop.is_set() else stream:
                self._last_id = event.id or self._last_id
                assert event.name != "end" or event.data["code"] == "server_stopping", event
                if event.name == "posts":
                    world.check_shown(self.reader, event.data["items"], asked_at=began)
                    self.posts.update(event.ids)
                    # The id stays the same until the last event of a long backlog.
                    if self._leaves and event.id != headers["Last-Event-ID"]:
                        return


class Listeners(NamedTuple):
    streams: list[Listener]
    receiver: Receiver


@contextmanager
def listening(world):
    outsider, member, *_, historians_follower = world.steady
    listeners = [
        Listener(world, outsider),
        Listener(world, member, leaves=True),
        Listener(world, historians_follower),
    ]
    with receiving() as receiver, ThreadPoolExecutor(len(listeners)) as pool:
        world.server.put("/v1/webhooks/trial", {"url": receiver.url})
        running = [pool.submit(listener.run) for listener in listeners]
        try:
            yield Listeners(listeners, receiver)
        finally:
            for listener in listeners:
                listener.stop()
            for thread in running:
                thread.result()
            world.server.delete("/v1/webhooks/trial")
