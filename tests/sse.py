"""A client of `GET /v1/me/stream`, which parses server-sent events as the HTML standard says."""

import json
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.remote import Answer, connect

_LINE_END = re.compile(rb"\r\n|\r|\n")


@dataclass
class Event:
    name: str
    """It is `comment` for a comment."""
    data: object = None
    id: str | None = None

    @property
    def ids(self):
        return [item["id"] for item in self.data["items"]]


class Refused(Exception):
    def __init__(self, answer):
        super().__init__(answer.status_code, answer.content)
        self.answer = answer


class Stream:
    """Iterate over it for its events. It raises `TimeoutError` after `seconds` of silence."""

    def __init__(self, site, caller, *, headers=None, seconds=10, **query):
        self._connection = connect(site)
        self._connection.timeout = seconds
        self._connection.request(
            "GET", f"/v1/me/stream?{urlencode(query)}", headers=caller.headers | (headers or {})
        )
        self.socket = self._connection.sock
        self._response = self._connection.getresponse()
        self.headers, self.last_id = self._response.headers, None
        if self._response.status != 200:
            with self:
                raise Refused(Answer(self._response))
        self._events = self._parse()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def __iter__(self):
        return self._events

    def close(self):
        self._response.close()
        self._connection.close()

    def interrupt(self):
        """End the iteration that another thread is waiting in."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def next(self, name):
        """Return the next event of that name, and skip the others."""
        return next(event for event in self if event.name == name)

    def posts_through(self, *awaited):
        """Return the ids of the posts that arrive, until those have."""
        ids = []
        while not set(awaited) <= set(ids):
            ids += self.next("posts").ids
        return ids

    def _lines(self):
        rest = b""
        while block := self._response.read1():
            *lines, rest = _LINE_END.split(rest + block)
            yield from (line.decode() for line in lines)

    def _parse(self):
        fields = {}
        for line in self._lines():
            name, _, value = line.partition(":")
            if not line:
                self.last_id = fields.get("id", self.last_id)
                if "data" in fields:
                    yield Event(fields["event"], json.loads(fields["data"]), fields.get("id"))
                fields = {}
            elif not name:
                yield Event("comment")
            else:
                assert name in {"event", "id", "data"} - fields.keys(), line
                fields[name] = value.removeprefix(" ")
