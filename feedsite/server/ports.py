"""Finding out which TCP ports can be listened on."""

import os
import socket

from django.core.management import CommandError

LOOPBACK = "127.0.0.1"


def free_port(preferred: int | None = None) -> int:
    """A free loopback port: the preferred one, unless it is taken."""
    try:
        return _bind(LOOPBACK, preferred or 0)
    except OSError:
        return _bind(LOOPBACK, 0)


def require_free(host: str, port: int) -> None:
    """Refuse a taken address, which granian would otherwise share with another granian."""
    if not 1 <= port <= 65535:
        raise CommandError(f"--port must be between 1 and 65535, not {port}.")
    try:
        _bind(host, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise CommandError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port."
        ) from None


def _bind(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        if not port:
            # This leaves the port in TIME_WAIT: it is not chosen again, but a server can bind it.
            with socket.create_connection(listener.getsockname()):
                listener.accept()[0].close()
        return int(listener.getsockname()[1])
