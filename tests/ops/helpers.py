import http.client
import json
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from feedsite.ops.ledger import Ledger

SMALL = {"FEEDSITE_WEB_WORKERS": "1", "FEEDSITE_WORKER_CONCURRENCY": "1"}


def connect(site):
    return http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=10)


def call(site, method, path, body=None, *, account=None):
    headers = {"Authorization": f"Bearer {site.server_key}", "Content-Type": "application/json"}
    if account:
        headers["Feedsite-Account"] = account
    with closing(connect(site)) as connection:
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        return connection.getresponse().status


def is_ready(site):
    with suppress(OSError, http.client.HTTPException):
        return call(site, "GET", "/readyz") == 200
    return False


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def programs(site):
    """The pid of each supervised program, by name."""
    ledgers = map(Ledger.read, Path(site.env["FEEDSITE_DATA"]).glob("*.pids"))
    pids = {name: entry.pid for ledger in ledgers for name, entry in ledger.entries.items()}
    del pids["supervisor"]
    return pids


def descendants(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def survivors(processes):
    return list(filter(_is_alive, processes))


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
