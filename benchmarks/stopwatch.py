"""Timing single calls, with a client so simple that nearly all of the time is the server's."""

import re
import socket
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import msgspec

from benchmarks.checks import expect
from benchmarks.client import authorization
from benchmarks.cpu import cpu_seconds, format_cpu, per_request
from benchmarks.site import Site

ROUNDS = 5

_LENGTH = re.compile(rb"(?i)content-length: (\d+)|chunked")


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    account: str | None = None
    """None is the server key."""
    body: object = None
    check: Callable[[Any], object] | None = None
    """Says whether the answer, as JSON if it is that, is right."""
    headers: dict[str, str] = field(default_factory=dict)
    by_server: bool = False
    """If true, the server key acts as the account."""

    def token(self, site: Site) -> str:
        if self.account is None or self.by_server:
            return site.server_key
        return authorization(site, self.account).removeprefix("Bearer ")

    def encode(self, site: Site) -> bytes:
        body = self.body if isinstance(self.body, bytes) else msgspec.json.encode(self.body)
        body = b"" if self.body is None else body
        bearer = f"Bearer {self.token(site)}"
        headers = {"Host": "localhost", "Authorization": bearer, "Content-Length": str(len(body))}
        headers |= {"Content-Type": "application/json"} | self.headers
        if self.account and self.by_server:
            headers["Feedsite-Account"] = self.account
        lines = [f"{self.method} {self.path} HTTP/1.1", *map(": ".join, headers.items()), "", ""]
        return "\r\n".join(lines).encode() + body

    def answer_in(self, response: bytes) -> Any:
        head, _, body = response.partition(b"\r\n\r\n")
        is_json = b"application/json" in head and b"chunked" not in head
        answer = msgspec.json.decode(body) if is_json else body
        is_right = head.startswith(b"HTTP/1.1 2") and (not self.check or self.check(answer))
        expect(is_right, f"{self.method} {self.path} as {self.account} gave {response[:900]!r}")
        return answer


@dataclass
class Timing:
    seconds: list[float] = field(default_factory=list)
    spent: Counter[str] = field(default_factory=Counter)

    @property
    def milliseconds(self) -> float:
        return median(self.seconds) * 1_000

    @property
    def cpu(self) -> str:
        """The mean, with any background work that the calls caused meanwhile."""
        return format_cpu(per_request(self.spent, len(self.seconds)))


class Connection:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._socket = self._connect()

    def _connect(self) -> socket.socket:
        address = urlsplit(self._site.url)
        return socket.create_connection((address.hostname, address.port))

    def close(self) -> None:
        self._socket.close()

    def call(self, call: Call) -> Any:
        return call.answer_in(self.exchange(call.encode(self._site)))

    def exchange(self, request: bytes) -> bytes:
        self._socket.sendall(request)
        response = bytearray()
        while not _is_whole(response):
            expect(block := self._socket.recv(1 << 18), "The server closed the connection.")
            response += block
        if _is_stream(response):  # Only closing the connection ends it.
            self.close()
            self._socket = self._connect()
        return bytes(response)


def _is_stream(response: bytearray) -> bool:
    return response.find(b"text/event-stream", 0, response.find(b"\r\n\r\n")) >= 0


def _is_whole(response: bytearray) -> bool:
    end = response.find(b"\r\n\r\n")
    if end < 0 or not (length := _LENGTH.search(response, 0, end)):
        return end >= 0
    if length[1] is None and _is_stream(response):
        return b"\nevent: " in response
    if length[1] is None:
        return response.endswith(b"\r\n0\r\n\r\n")
    return len(response) >= end + 4 + int(length[1])


def make(site: Site, calls: Sequence[Call]) -> list[Any]:
    """Make the calls untimed, and return their answers."""
    with closing(Connection(site)) as connection:
        return [connection.call(call) for call in calls]


def time_calls(site: Site, calls: Sequence[Call], timing: Timing | None = None) -> Timing:
    """Make the calls one after another, and check the answers once the clock has stopped."""
    requests, responses, timing = [call.encode(site) for call in calls], [], timing or Timing()
    with closing(Connection(site)) as connection, cpu_seconds(site) as spent:
        for request in requests:
            started = time.perf_counter()
            responses.append(connection.exchange(request))
            timing.seconds.append(time.perf_counter() - started)
    timing.spent.update(spent)
    for call, response in zip(calls, responses, strict=True):
        call.answer_in(response)
    return timing


Timer = Callable[[Site, Sequence[Call], Timing], object]


def time_in_turn(
    cases: Sequence[tuple[Site, Sequence[Call]]],
    *,
    repeatable: bool,
    scale: float = 1,
    timer: Timer = time_calls,
) -> list[Timing]:
    """Time the cases in alternating rounds, so that other load on the machine slows all equally."""
    timings = [Timing() for _ in cases]
    for site, calls in cases if repeatable else ():
        make(site, calls)
    rounds = ROUNDS if scale >= 1 else 1
    for number in range(rounds):
        for (site, calls), timing in zip(cases, timings, strict=True):
            timer(site, calls if repeatable else calls[number::rounds], timing)
    return timings
