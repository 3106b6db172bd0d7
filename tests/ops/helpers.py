import http.client
from contextlib import suppress
from pathlib import Path

import psutil

from feedsite.local.pidfile import PidFile
from tests.remote import Remote

SMALL = {
    "FEEDSITE_WEB_WORKERS": "1",
    "FEEDSITE_WORKER_CONCURRENCY": "1",
    "FEEDSITE_RANKING_LIMIT_MS": "4000",  # A busy machine must not decide whether a page is ranked.
}


def call(site, method, path, body=None, *, account=None):
    """Return the status of a call with the server key."""
    return Remote(site, account).call(method, path, body).status_code


def is_ready(site):
    with suppress(OSError, http.client.HTTPException):
        return call(site, "GET", "/readyz") == 200
    return False


def programs(site):
    """The pid of each supervised program, by name."""
    pidfiles = map(PidFile.read, Path(site.env["FEEDSITE_DATA"]).glob("*.pids"))
    pids = {name: entry.pid for pidfile in pidfiles for name, entry in pidfile.entries.items()}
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
