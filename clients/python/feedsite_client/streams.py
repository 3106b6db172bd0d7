"""Live updates: a stream of server-sent events that reconnects by itself."""

import socket
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Self

import httpx
from httpx_sse import EventSource, ServerSentEvent, SSEError
from msgspec import Struct

from feedsite_client.caller import decode
from feedsite_client.errors import FeedsiteError
from feedsite_client.models import Item
from feedsite_client.transport import TEMPORARY, Credential, Transport, backoff

REMEMBERED_POSTS = 10_000
_INTERRUPTIONS = (
    httpx.NetworkError,
    httpx.RemoteProtocolError,
    httpx.StreamClosed,
    httpx.TimeoutException,
)


class PostsEvent(Struct):
    """New posts have reached the home feed."""

    items: list[Item]
    """Newest first, without those that this stream has already given."""


class UnreadEvent(Struct):
    """The number of unread notifications, on connecting and when it changes."""

    count: int


class ItemsEvent(Struct):
    """The watched posts, on connecting and when they change."""

    items: list[Item]
    gone: list[str]
    """The ids of those that the viewer cannot see."""


StreamEvent = PostsEvent | UnreadEvent | ItemsEvent


class Stream:
    """An open stream. One thread iterates over it, and any thread can close it."""

    def __init__(
        self,
        transport: Transport,
        credential: Credential,
        request: httpx.Request,
        known: Iterable[str],
    ) -> None:
        self.since: str | None = request.url.params.get("since")
        """The place that the stream has reached. Another stream, or a poll, can go on from it."""
        self._credential = credential
        self._request = request
        self._closed = threading.Event()
        self._given = OrderedDict.fromkeys(known)
        # `close` shuts the socket down, so no other call may use it after the stream.
        request.headers["Connection"] = "close"
        self._response = transport.send(request, credential, stream=True)
        self._transport = replace(transport, retries=0)  # `_reconnect` waits, until `close`.
        self._events = self._read_forever()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> StreamEvent:
        if self._closed.is_set():
            raise StopIteration
        return next(self._events)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the stream, and the loop that reads it."""
        self._closed.set()
        response = self._response
        # Closing a socket does not wake a thread that is reading from it.
        if network := response.extensions.get("network_stream"):
            with suppress(OSError):
                network.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
        response.close()

    def _read_forever(self) -> Iterator[StreamEvent]:
        while not self._closed.is_set():
            try:
                with closing(self._response), suppress(*_INTERRUPTIONS):
                    for message in EventSource(self._response).iter_sse():
                        self.since = message.id or self.since
                        if event := self._event_of(message):
                            yield event
            except SSEError as error:
                raise FeedsiteError(f"The answer is not a stream: {error}.") from error
            self._reconnect()
        self._response.close()

    def _event_of(self, message: ServerSentEvent) -> StreamEvent | None:
        match message.event:
            case "posts":
                items = self._without_repeats(decode(message.data, PostsEvent).items)
                return PostsEvent(items) if items else None
            case "unread":
                return decode(message.data, UnreadEvent)
            case "items":
                return decode(message.data, ItemsEvent)
        # After `end` the server closes. Reconnecting then refreshes the token, or raises.
        return None

    def _without_repeats(self, items: list[Item]) -> list[Item]:
        new = [item for item in items if item.id not in self._given]
        self._given.update((item.id, None) for item in new)
        while len(self._given) > REMEMBERED_POSTS:
            self._given.popitem(last=False)
        return new

    def _reconnect(self) -> None:
        if self.since:
            self._request.headers["Last-Event-ID"] = self.since
        failures, retry_after = 1, None
        while not self._closed.wait(backoff(failures, retry_after)):
            try:
                self._response = self._transport.send(self._request, self._credential, stream=True)
                return
            except TEMPORARY as error:
                failures, retry_after = failures + 1, error.retry_after
