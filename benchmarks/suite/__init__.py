"""The benchmarks. To add one, write a module with a `measure` and list it here."""

from collections.abc import Callable, Iterable

from benchmarks.figures import Figure
from benchmarks.run import Run
from benchmarks.suite import (
    admin,
    burst,
    calls,
    commands,
    extremes,
    fanout,
    graphs,
    imports,
    likes,
    memory,
    mix,
    pages,
    read,
    stalls,
    stuck_scorer,
)

BENCHMARKS: dict[str, Callable[[Run], Iterable[Figure]]] = {
    "read": read.measure,
    "extremes": extremes.measure,
    "stuck_scorer": stuck_scorer.measure,
    "stalls": stalls.measure,
    "likes": likes.measure,
    "fanout": fanout.measure,
    "burst": burst.measure,
    "memory": memory.measure,
    "graphs": graphs.measure,
    "imports": imports.measure,
    "admin": admin.measure,
    # These share two sites, and no peer may run once they are up.
    "pages": pages.measure,
    "mix": mix.measure,
    "calls": calls.measure,  # It leaves jobs for later, which would land in the mix.
    "commands": commands.measure,
}
