"""Measures the CPU time of each part of a site."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import psutil

from benchmarks.site import Site

_SERVERS = {"postgres": "PostgreSQL", "redis-server": "Redis", "valkey-server": "Redis"}
_PYTHON = "Python"


@contextmanager
def cpu_seconds(site: Site) -> Iterator[dict[str, float]]:
    """Yield a dict, which after the block holds the CPU seconds of Python, PostgreSQL and Redis."""
    before = _spent_so_far(site)
    spent: dict[str, float] = {}
    yield spent
    spent |= {part: seconds - before[part] for part, seconds in _spent_so_far(site).items()}


def per_request(spent: Mapping[str, float], requests: int) -> dict[str, float]:
    """Return milliseconds."""
    return {part: seconds / requests * 1_000 for part, seconds in spent.items()}


def format_cpu(milliseconds: dict[str, float]) -> str:
    return ", ".join(f"{part} {spent:.2f}" for part, spent in milliseconds.items())


def _spent_so_far(site: Site) -> dict[str, float]:
    spent = dict.fromkeys([_PYTHON, *_SERVERS.values()], 0.0)
    for process in psutil.Process(site.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            # The time of a process that has ended is in its parent's `children_*` fields.
            seconds = times.user + times.system + times.children_user + times.children_system
            spent[_SERVERS.get(process.name(), _PYTHON)] += seconds
    return spent
