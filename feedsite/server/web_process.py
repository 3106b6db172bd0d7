"""Setting up a web process. granian imports this in each one, and serves its `application`."""

from gevent import monkey

# Before any other import, so that waiting for a socket or a lock lets other greenlets run.
monkey.patch_all()

import gc

gc.disable()  # Until everything is loaded.

import socket

import gevent
import psutil
from django.core.cache import close_caches
from django.core.handlers.base import reset_urlconf
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.urls import resolve

from feedsite.wsgi import application

# isort: split
from core import logs, totals
from core.concurrency import spawn
from core.db import pool, routing
from core.http.clients import BLOCK_BYTES, BLOCK_SECONDS
from ranking import deadline, post_store

__all__ = ["application"]

# granian never closes a connection whose client has stopped reading, so the kernel must.
_TCP_OPTIONS = {"TCP_USER_TIMEOUT": 2 * BLOCK_SECONDS * 1000, "TCP_NOTSENT_LOWAT": BLOCK_BYTES}


def _set_tcp_options() -> None:
    """Set them on the listening socket, once granian has made it. Connections inherit them."""
    own = psutil.Process()
    while not (found := [c.fd for c in own.net_connections() if c.status == psutil.CONN_LISTEN]):
        gevent.sleep(0.05)
    with socket.fromfd(found[0], socket.AF_INET, socket.SOCK_STREAM) as listener:
        for name in _TCP_OPTIONS.keys() & dir(socket):  # macOS lacks the first.
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _TCP_OPTIONS[name])


# These reset a thread for its next request. A greenlet has no next one, so they only cost time.
for receiver in (reset_queries, close_old_connections, close_caches, reset_urlconf):
    request_started.disconnect(receiver)
    request_finished.disconnect(receiver)
gevent.config.track_greenlet_tree = False
logs.capture_unhandled()
deadline.start()
post_store.allocate()
totals.keep_saving()
routing.start_watching()
spawn(pool.enforce_deadlines)
spawn(_set_tcp_options)
resolve("/v1/me/feed")  # It loads every view.
# What is loaded now is never freed, and a garbage collection over it would delay requests.
gc.freeze()
gc.set_threshold(5_000)
gc.enable()
