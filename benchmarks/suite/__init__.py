"""The benchmarks. To add one, write a module with a `measure` and list it here."""

from collections.abc import Callable, Iterable

from benchmarks.figures import Figure
from benchmarks.run import Run
from benchmarks.suite import (
    admin,
    extremes,
    fanout,
    graphs,
    imports,
    likes,
    memory,
    read,
    stuck_scorer,
)

BENCHMARKS: dict[str, Callable[[Run], Iterable[Figure]]] = {
    "read": read.measure,
    "extremes": extremes.measure,
    "stuck_scorer": stuck_scorer.measure,
    "likes": likes.measure,
    "fanout": fanout.measure,
    "memory": memory.measure,
    "graphs": graphs.measure,
    "imports": imports.measure,
    "admin": admin.measure,
}
