"""The web role: granian, serving the WSGI application."""

import resource
from contextlib import suppress

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from feedsite.ops.ports import require_free

# Far more than the threads, so that idle keep-alive connections never shut out a new client.
CLIENTS_PER_PROCESS = 4096


def serve(*, host: str, port: int) -> None:
    require_free(host, port)
    _allow_open_files(2 * CLIENTS_PER_PROCESS)
    Granian(
        "feedsite.wsgi:application",
        interface=Interfaces.WSGI,
        address=host,
        port=port,
        workers=settings.FEEDSITE_WEB_WORKERS,
        blocking_threads=settings.FEEDSITE_WEB_THREADS,
        # A thread that retires takes its connections and prepared statements with it.
        blocking_threads_idle_timeout=600,
        backpressure=CLIENTS_PER_PROCESS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
    ).serve()


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
