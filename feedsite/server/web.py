"""The web role: granian, with a greenlet for each request."""

import os
import pkgutil
import resource
from contextlib import suppress
from copy import deepcopy

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces, PyRuntimes
from granian.http import HTTP1Settings
from granian.log import LogLevels

from feedsite.server.ports import LOOPBACK, require_free

OPEN_FILES = 65_536
IDLE_SECONDS = 620
"""A load balancer must close an idle connection first, or it may send a request as we close it.

Many keep theirs for 60 seconds, and Google Cloud's for 600.
"""


def serve(*, host: str, port: int) -> None:
    require_free(host, port)
    _allow_open_files(OPEN_FILES)
    _default_public_url(host, port)
    server = Granian(
        "feedsite.server.web_process:application",
        interface=Interfaces.WSGI,
        address=host,
        port=port,
        backlog=4_096,
        workers=settings.FEEDSITE_WEB_WORKERS,
        py_runtime=PyRuntimes.gevent,
        backpressure=OPEN_FILES,  # `core.db.pool` refuses first, and says why.
        # The wait for a request's headers starts when the previous response ends.
        http1_settings=HTTP1Settings(header_read_timeout=IDLE_SECONDS * 1000),
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
        log_dictconfig=deepcopy(settings.LOGGING),
    )
    # granian's own loader looks in the current folder first, which may hold another project.
    server.serve(target_loader=pkgutil.resolve_name)


def _default_public_url(host: str, port: int) -> None:
    if os.environ.get("FEEDSITE_PUBLIC_URL"):
        return
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    os.environ["FEEDSITE_PUBLIC_URL"] = url  # For the processes that granian spawns.


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
