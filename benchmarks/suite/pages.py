"""Home feeds of every shape, on a small site and on one ten times larger."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.client import FEED, MAX_PAGE_SIZE, PAGE_SIZE
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, Timing, make, time_calls
from benchmarks.towns import Town

ROUNDS = 4
CHECKED = 3
"""Viewers in each case whose pages are compared with the plain definition of their feeds."""
PAST_THE_CAP = 600
LATEST = f"{FEED}?order=latest"

WARM = "warm, 150 follows"
TARGETS = {
    "warm, 5,000 follows": 1.3,
    "an empty poll": 0.6,
    "cold, 150 follows": 5,
}
"""Against a warm page on the same site."""


def measure(run: Run) -> Iterator[Figure]:
    small, large = run.towns
    timings = {name: [case(small), case(large)] for name, case in _CASES.items()}
    for name, (on_small, on_large) in timings.items():
        target = Target("at most", TARGETS[name]) if name in TARGETS else None
        warm = Rival("a warm page", timings[WARM][0].milliseconds)
        yield Figure(f"{name}, ms", on_small.milliseconds, warm, target, on_small.cpu)
        yield grown(name, on_small, on_large, bound=1.3 if name == WARM else 1.5)


def grown(name: str, small: Timing, large: Timing, *, bound: float = 1.5) -> Figure:
    rival, target = Rival("small site", small.milliseconds), Target("at most", bound)
    return Figure(f"{name}, large site, ms", large.milliseconds, rival, target, large.cpu)


def time_warm(town: Town, calls: list[Call]) -> Timing:
    make(town.driver.site, calls)
    return time_calls(town.driver.site, calls * ROUNDS)


def _latest(town: Town, group: str, *, skip: int = 0) -> list[Call]:
    """Return a call for each viewer's page that starts that far down."""
    viewers = town.group(group)
    paths = dict.fromkeys(viewers, LATEST)
    for start in range(0, skip, MAX_PAGE_SIZE):
        limit = min(MAX_PAGE_SIZE, skip - start)
        calls = [Call("GET", f"{path}&limit={limit}", viewer) for viewer, path in paths.items()]
        pages = zip(viewers, make(town.driver.site, calls), strict=True)
        paths = {viewer: f"{FEED}?cursor={page['next']}" for viewer, page in pages}
    due = {one: town.feed(one, depth=skip + PAGE_SIZE)[skip:] for one in viewers[:CHECKED]}
    return [Call("GET", paths[one], one, check=partial(_holds, due.get(one))) for one in viewers]


def _holds(due: list[str] | None, page: dict[str, Any]) -> bool:
    served = [item["id"] for item in page["items"]]
    return served == due if due else len(served) == PAGE_SIZE


def _warm(group: str, *, skip: int = 0) -> Callable[[Town], Timing]:
    return lambda town: time_warm(town, _latest(town, group, skip=skip))


def _ranked(group: str, *, second: bool = False) -> Callable[[Town], Timing]:
    def is_ranked(page: dict[str, Any]) -> bool:
        return page["ranked"] and _holds(None, page)

    def case(town: Town) -> Timing:
        calls = [Call("GET", FEED, one, check=is_ranked) for one in town.group(group)]
        if second:
            pages = zip(calls, make(town.driver.site, calls), strict=True)
            calls = [
                Call("GET", f"{FEED}?cursor={page['next']}", call.account, check=is_ranked)
                for call, page in pages
            ]
        return time_warm(town, calls)

    return case


def _polls(path: str, check: Callable[[Any], bool]) -> Callable[[Town], Timing]:
    def case(town: Town) -> Timing:
        first = _latest(town, "usual")
        pages = zip(first, make(town.driver.site, first), strict=True)
        calls = [
            Call("GET", f"{path}?since={p['since']}", c.account, check=check) for c, p in pages
        ]
        return time_warm(town, calls)

    return case


def _after_a_follow(town: Town) -> Timing:
    site, viewers = town.driver.site, town.group("changing")
    make(site, _latest(town, "changing"))
    pairs = zip(viewers, town.users(), strict=True)
    make(site, [Call("PUT", f"/v1/me/following/{other}", viewer) for viewer, other in pairs])
    return time_calls(site, _latest(town, "changing"))


_CASES: dict[str, Callable[[Town], Timing]] = {
    WARM: _warm("usual"),
    "warm, 5,000 follows": _warm("many"),
    "warm, 5 follows": _warm("few"),
    "warm, 200 pulled authors": _warm("pulling"),
    "an empty poll": _polls(FEED, lambda page: page["items"] == []),
    "an empty count of new posts": _polls(f"{FEED}/new", lambda answer: answer["count"] == 0),
    "cold, 150 follows": lambda town: time_calls(town.driver.site, _latest(town, "cold")),
    "the read after a follow": _after_a_follow,
    "page 10": _warm("usual", skip=9 * PAGE_SIZE),
    "a page past the cap": _warm("usual", skip=PAST_THE_CAP),
    "a page past the cap, 5,000 follows": _warm("many", skip=PAST_THE_CAP),
    "ranked": _ranked("usual"),
    "ranked, page 2": _ranked("usual", second=True),
    "ranked, 5,000 follows": _ranked("many"),
    "ranked, 200 pulled authors": _ranked("pulling"),
}
