"""A TCP proxy on loopback, in front of the tests' site, that can lose what the site sends."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Relay(BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        with socket.create_connection(proxy.site) as site, suppress(OSError):
            proxy.clients.append(client)
            while True:
                [source, *_] = select.select([client, site], [], [])[0]
                if not (data := source.recv(65536)):
                    return
                if source is client:
                    site.sendall(data)
                elif proxy.answers_to_lose:
                    proxy.answers_to_lose -= 1
                    return
                elif client not in proxy.silenced:
                    client.sendall(data)


class Proxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, site_url):
        super().__init__(("127.0.0.1", 0), Relay)
        self.site = ("127.0.0.1", urlsplit(site_url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.clients, self.silenced = [], []
        self.answers_to_lose = 0

    def drop_connections(self):
        for client in list(self.clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def silence_connections(self):
        """The present connections stay open, and get nothing more."""
        self.silenced = list(self.clients)


@contextmanager
def proxying(site_url):
    with Proxy(site_url) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
            proxy.drop_connections()
