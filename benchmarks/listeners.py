"""Thousands of open streams in one thread, with little CPU for each event."""

import resource
import selectors
import socket
import time
from collections.abc import Sequence
from contextlib import ExitStack
from urllib.parse import urlsplit

from benchmarks.checks import expect
from benchmarks.site import Site
from benchmarks.stopwatch import Call

OPENED_AT_ONCE = 100


class Listeners(ExitStack):
    def __init__(self, site: Site) -> None:
        super().__init__()
        self._site = site
        self._selector = self.enter_context(selectors.DefaultSelector())
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))

    def open(self, accounts: Sequence[str]) -> None:
        address = urlsplit(self._site.url)
        for start in range(0, len(accounts), OPENED_AT_ONCE):
            batch = accounts[start : start + OPENED_AT_ONCE]
            for account in batch:
                opened = socket.create_connection((address.hostname, address.port))
                self._selector.register(self.enter_context(opened), selectors.EVENT_READ, account)
                opened.sendall(Call("GET", "/v1/me/stream", account).encode(self._site))
            self.wait_for(b"event: unread", accounts=batch)

    def wait_for(self, text: bytes, *, accounts: Sequence[str]) -> list[float]:
        """Return the `time.perf_counter()` at which each of these accounts received the text."""
        waiting, times = set(accounts), []
        deadline = time.monotonic() + 120
        while waiting:
            expect(time.monotonic() < deadline, f"{len(waiting)} streams did not get {text!r}.")
            for key, _ in self._selector.select(timeout=1):
                block = key.fileobj.recv(1 << 16)  # type: ignore[union-attr]
                expect(block, f"The stream of {key.data} ended.")
                if text in block and key.data in waiting:
                    waiting.remove(key.data)
                    times.append(time.perf_counter())
        return times
