"""Pages under load, while other clients are stuck in a body, in a download or behind a lock."""

import os
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit

import psutil
import psycopg
from PIL import Image

from benchmarks.checks import expect
from benchmarks.client import FEED, Client, authorization
from benchmarks.communities import load_crowd
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.waiting import wait_for
from benchmarks.wrk import Wrk

ACCOUNTS = 1_000
FOLLOWS_EACH = 150
POSTS = 30_000
CONNECTIONS = 16
SECONDS = 25
"""Long enough to include the arrival of the stuck clients, and their end."""


class Stuck(ExitStack):
    """Clients of one account that begin a request and then do nothing."""

    def __init__(self, driver: Driver, account: str) -> None:
        super().__init__()
        self._site, self._account = driver.site, account
        self.connections: list[HTTPConnection] = []

    def begin(self, method: str, url: str, body: bytes = b"", *, missing: int = 0) -> None:
        headers = {
            "Authorization": authorization(self._site, self._account),
            "Content-Type": "application/json",
            "Content-Length": str(len(body) + missing),
        }
        connection = HTTPConnection(urlsplit(self._site.url).netloc, timeout=60)
        self.connections.append(self.enter_context(closing(connection)))
        connection.request(method, urlsplit(url).path, body, headers)

    def expect_answers(self, status: int) -> None:
        found = {connection.getresponse().status for connection in self.connections}
        expect(found == {status}, f"The stuck clients were answered with {found}.")


def wait_until_dropped(connections: list[HTTPConnection]) -> None:
    """A client that has stopped reading cannot tell, so look at the server's sockets."""
    ends = {(each.sock.getpeername(), each.sock.getsockname()) for each in connections}
    wait_for(lambda: ends.isdisjoint((c.laddr, c.raddr) for c in psutil.net_connections()), every=1)


def measure(run: Run) -> Iterator[Figure]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    with run.new_site() as driver, ThreadPoolExecutor(1) as background:
        accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        account, *viewers = driver.model.accounts
        picture = publish_picture(driver, account)
        wrk = Wrk.getting(driver, f"{FEED}?order=latest", viewers=viewers)
        size = {"seconds": run.scaled(SECONDS), "connections": CONNECTIONS}
        usual = Rival("with none", wrk.run(**size).p99_ms)

        def stall_bodies(stuck: Stuck, count: int) -> None:
            for _ in range(count):
                stuck.begin("POST", FEED, b"{", missing=1)
            stuck.expect_answers(408)

        def stall_downloads(stuck: Stuck, count: int) -> None:
            for _ in range(count):
                stuck.begin("GET", picture)
            wait_until_dropped(stuck.connections)

        def block_writes(stuck: Stuck, count: int) -> None:
            with locked(driver, account):
                for _ in range(count):
                    stuck.begin("POST", FEED, b'{"content": "Hello"}')
                stuck.expect_answers(503)

        def time_beside(name: str, stall: Callable[[Stuck, int], None], count: int) -> list[Figure]:
            load, began = background.submit(wrk.run, **size), time.monotonic()
            with Stuck(driver, account) as stuck:
                stall(stuck, run.scaled(count))
                seconds = time.monotonic() - began
            p99 = load.result().p99_ms
            return [
                Figure(f"p99 beside {count:,} {name}, ms", p99, usual, Target("at most", 2)),
                Figure(f"until all the {name} ended, s", seconds),
            ]

        cases = [
            ("stalled bodies", stall_bodies, 1_000),
            ("stalled downloads", stall_downloads, 500),
            ("writes behind a lock", block_writes, 200),
        ]
        # Each waits for a fixed timeout. A run that is not judged waits for all of them at once.
        with ThreadPoolExecutor(1 if run.scale >= 1 else len(cases)) as runner:
            for figures in runner.map(lambda case: time_beside(*case), cases):
                yield from figures


def publish_picture(driver: Driver, account: str) -> str:
    """Return the URL of a picture that is too large for the sockets' buffers."""
    Image.frombytes("RGB", (1700, 1700), os.urandom(3 * 1700**2)).save(file := BytesIO(), "PNG")
    with closing(Client(driver.site)) as client, Stuck(driver, account) as uploader:
        wanted = {"content_type": "image/png", "size": file.tell()}
        ticket = client.call("POST", "/v1/media", account=account, body=wanted, status=201)
        uploader.begin("PUT", ticket["upload"]["url"], file.getvalue())
        uploader.expect_answers(204)
        body = {"content": "A picture", "media_ids": [ticket["media_id"]]}
        post = client.call("POST", FEED, account=account, body=body, status=202)["post_id"]
        return str(client.call("GET", f"/v1/posts/{post}", account=account)["media"][0]["url"])


@contextmanager
def locked(driver: Driver, account: str) -> Iterator[None]:
    with psycopg.connect(driver.site.env["DATABASE_URL"]) as database:
        database.execute("SELECT FROM accounts_account WHERE handle = %s FOR UPDATE", [account])
        yield
