"""A webhook receiver on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def items(self):
        return json.loads(self.body)["items"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.received = Received(self.path, dict(self.headers), body)
        self.server.requests.append(self.received)
        with suppress(ConnectionError):
            self.server.answer(self)

    def reply(self, status, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Records each request. Set `answer` to a function of the handler to change what it does."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self.answer_with(204)

    def answer_with(self, status, **headers):
        self.answer = lambda handler: handler.reply(status, **headers)

    def never_answer(self):
        self.answer = lambda _: self.closing.wait()

    @property
    def events(self):
        return [event for request in self.requests for event in request.items]

    def wait_for(self, *, requests, seconds=30):
        deadline = time.monotonic() + seconds
        while len(self.requests) < requests:
            assert time.monotonic() < deadline, f"Only {len(self.requests)} requests arrived."
            time.sleep(0.02)


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.closing.set()
            receiver.shutdown()
