"""Replacing a connection that PostgreSQL closed while it lay idle, so that no request pays."""

import select
from collections.abc import Callable
from typing import TypeVar

from django.db import Error, connection

from core import standbys
from core.outages import is_database_outage

T = TypeVar("T")


def read(reader: Callable[[], T], /) -> T:
    """A read can be repeated, so it spends nothing on looking first."""
    try:
        return standbys.read(reader)
    except Error as error:
        if not (is_database_outage(error) and _drop_if_closed()):
            raise
    return standbys.read(reader)


def write(writer: Callable[[], T], /) -> T:
    """A write that fails may have committed, so it looks first."""
    _drop_if_closed()
    return standbys.write(writer)


def _drop_if_closed() -> bool:
    held = connection.connection
    if held is None:
        return False
    if not held.closed:
        # All that a server says unasked is goodbye.
        socket = select.poll()
        socket.register(held, select.POLLIN)
        if not socket.poll(0):
            return False
    connection.close()
    return True
