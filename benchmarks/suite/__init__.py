"""The benchmarks. To add one, write a module with a `measure` and list it here."""

from collections.abc import Callable, Iterable

from benchmarks.figures import Figure
from benchmarks.run import Run
from benchmarks.suite import (
    admin,
    burst,
    calls,
    commands,
    discovery,
    extremes,
    fanout,
    for_you,
    graphs,
    headline,
    imports,
    inbox,
    likes,
    memory,
    mix,
    pages,
    rates,
    read,
    stalls,
    streams,
    stuck_scorer,
    suggestions,
    timelines,
    webhooks,
    writes,
)

BENCHMARKS: dict[str, Callable[[Run], Iterable[Figure]]] = {
    "headline": headline.measure,
    "read": read.measure,
    "extremes": extremes.measure,
    "timelines": timelines.measure,
    "stuck_scorer": stuck_scorer.measure,
    "stalls": stalls.measure,
    "inbox": inbox.measure,
    "streams": streams.measure,
    "writes": writes.measure,
    "likes": likes.measure,
    "webhooks": webhooks.measure,
    "fanout": fanout.measure,
    "burst": burst.measure,
    "rates": rates.measure,
    "memory": memory.measure,
    "graphs": graphs.measure,
    "suggestions": suggestions.measure,
    "imports": imports.measure,
    "admin": admin.measure,
    # These share two sites, and no peer may run once they are up.
    "pages": pages.measure,
    "for_you": for_you.measure,
    "mix": mix.measure,
    "calls": calls.measure,  # It leaves jobs for later, which would land in the mix.
    "discovery": discovery.measure,
    "commands": commands.measure,
}
