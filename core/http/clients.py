"""Reading from and writing to clients that may be slow. No client is waited for without limit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO

import gevent
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, StreamingHttpResponse

from core.errors import Malformed, RequestTimeout, TooLarge, Unavailable

BLOCK_BYTES = 64 * 1024
BLOCK_SECONDS = 10
"""How long a client may take to send or to receive each block."""
MAX_BODY_BYTES = 256 * 1024
MAX_TRANSFERS = 2_000
"""Uploads and streamed replies in one process, each of which holds a file and some buffers."""

_transfers = 0


def has_body(request: HttpRequest) -> bool:
    meta = request.META
    return meta.get("CONTENT_LENGTH", "") not in ("", "0") or "HTTP_TRANSFER_ENCODING" in meta


class Body:
    """A request's body. Django reads nothing of one that is sent in chunks, with no length."""

    def __init__(self, request: HttpRequest) -> None:
        length = request.META.get("CONTENT_LENGTH", "")
        self.length = int(length) if length.isdecimal() else None
        self._stream: IO[bytes] | HttpRequest = request if length else request.META["wsgi.input"]
        self._has_timed_out = False

    def read(self, size: int) -> bytes:
        """Return that many bytes, or fewer at the end."""
        found = bytearray()
        while len(found) < size and not self._has_timed_out:
            with self.deadline():
                block = self._stream.read(min(size - len(found), BLOCK_BYTES))
            if not block:
                break
            found += block
        return bytes(found)

    @contextmanager
    def deadline(self) -> Iterator[None]:
        with gevent.Timeout(BLOCK_SECONDS, False):
            yield
            return
        self._has_timed_out = True
        detail = f"Each {BLOCK_BYTES:,} bytes of a body must arrive within {BLOCK_SECONDS} s."
        raise RequestTimeout("request_timeout", detail)

    def discard(self, *, most: int) -> None:
        """A client that is cut off while it sends gets a broken pipe, and not the reason."""
        while most > 0 and (block := self.read(BLOCK_BYTES)):
            most -= len(block)


def with_whole_body(request: HttpRequest) -> HttpRequest:
    """Return the request with its body in memory, where a view can read it more than once."""
    body = Body(request)
    if body.length is None or body.length > BLOCK_BYTES:
        whole = body.read(MAX_BODY_BYTES + 1)
        if len(whole) > MAX_BODY_BYTES:
            body.discard(most=64 * MAX_BODY_BYTES)
            raise TooLarge("body_too_large", f"A body may have at most {MAX_BODY_BYTES:,} bytes.")
        buffered = {"wsgi.input": BytesIO(whole), "CONTENT_LENGTH": str(len(whole))}
        request = WSGIRequest(request.META | buffered)
    with body.deadline():
        if len(request.body) < (body.length or 0):
            raise Malformed("bad_request", "The body ended before its `Content-Length`.")
    return request


def check_room_for_transfer() -> None:
    if _transfers >= MAX_TRANSFERS:
        detail = "Too many uploads and downloads are under way."
        raise Unavailable("too_many_transfers", detail, retry_after=1)


@contextmanager
def transfer() -> Iterator[None]:
    global _transfers
    _transfers += 1
    try:
        yield
    finally:
        _transfers -= 1


def send_in_time(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield a reply in blocks, and end the request if the server cannot send one in time."""
    for chunk in chunks:
        for start in range(0, len(chunk), BLOCK_BYTES):
            # The server sends from this greenlet, so the timeout interrupts it.
            with gevent.Timeout(BLOCK_SECONDS, gevent.GreenletExit()):
                yield chunk[start : start + BLOCK_BYTES]


def as_transfer(chunks: Iterable[bytes]) -> Iterator[bytes]:
    with transfer():
        yield from send_in_time(chunks)


class EventStream(StreamingHttpResponse):
    """Server-sent events. They are mostly idle, so they have limits apart from transfers."""

    MEDIA_TYPE = "text/event-stream"

    def __init__(self, chunks: Iterator[bytes]) -> None:
        # The header keeps nginx from holding events back.
        super().__init__(chunks, self.MEDIA_TYPE, headers={"X-Accel-Buffering": "no"})
        self.streaming_content = send_in_time(chunks)
