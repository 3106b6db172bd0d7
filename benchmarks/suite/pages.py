"""Home feeds of every shape, on a small site and on one ten times larger."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.client import FEED, MAX_PAGE_SIZE, PAGE_SIZE
from benchmarks.datasets import Dataset
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, Timing, make, time_in_turn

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
    timings: dict[str, tuple[Timing, Timing]] = {}
    for cases, repeatable in ((_WARM, True), (_COLD, False)):
        calls = [
            (dataset.driver.site, case(dataset))
            for case in cases.values()
            for dataset in run.datasets
        ]
        found = time_in_turn(calls, repeatable=repeatable, scale=run.scale)
        timings |= dict(zip(cases, zip(found[::2], found[1::2], strict=True), strict=True))
    for name, (on_small, on_large) in timings.items():
        target = Target("at most", TARGETS[name]) if name in TARGETS else None
        warm = Rival("a warm page", timings[WARM][0].milliseconds)
        yield Figure(f"{name}, ms", on_small.milliseconds, warm, target, on_small.cpu)
        yield grown(name, on_small, on_large, bound=1.3 if name == WARM else 1.5)


def grown(name: str, small: Timing, large: Timing, *, bound: float = 1.5) -> Figure:
    rival, target = Rival("small site", small.milliseconds), Target("at most", bound)
    return Figure(f"{name}, large site, ms", large.milliseconds, rival, target, large.cpu)


def _latest(dataset: Dataset, group: str, *, skip: int = 0) -> list[Call]:
    """Return a call for each viewer's page that starts after `skip` items."""
    viewers = dataset.group(group)
    paths = dict.fromkeys(viewers, LATEST)
    for start in range(0, skip, MAX_PAGE_SIZE):
        limit = min(MAX_PAGE_SIZE, skip - start)
        calls = [Call("GET", f"{path}&limit={limit}", viewer) for viewer, path in paths.items()]
        pages = zip(viewers, make(dataset.driver.site, calls), strict=True)
        paths = {viewer: f"{FEED}?cursor={page['next']}" for viewer, page in pages}
    expected = {one: dataset.feed(one, depth=skip + PAGE_SIZE)[skip:] for one in viewers[:CHECKED]}
    return [
        Call("GET", paths[one], one, check=partial(_has_items, expected.get(one)))
        for one in viewers
    ]


def _has_items(expected: list[str] | None, page: dict[str, Any]) -> bool:
    served = [item["id"] for item in page["items"]]
    return served == expected if expected else len(served) == PAGE_SIZE


def _is_ranked(page: dict[str, Any]) -> bool:
    return page["ranked"] and _has_items(None, page)


def _ranked(dataset: Dataset, group: str) -> list[Call]:
    return [Call("GET", FEED, viewer, check=_is_ranked) for viewer in dataset.group(group)]


def _warm_ranked(dataset: Dataset, group: str) -> list[Call]:
    """Load the features first. From disk, that can take longer than ranking's time limit."""
    make(dataset.driver.site, [Call("GET", FEED, viewer) for viewer in dataset.group(group)])
    return _ranked(dataset, group)


def _next_calls(
    dataset: Dataset, calls: list[Call], path: str, check: Callable[[Any], object]
) -> list[Call]:
    """Return calls to a path that is filled in from the answers to these."""
    pages = zip(calls, make(dataset.driver.site, calls), strict=True)
    return [Call("GET", path.format_map(page), call.account, check=check) for call, page in pages]


def _polls(dataset: Dataset, path: str, check: Callable[[Any], object]) -> list[Call]:
    return _next_calls(dataset, _latest(dataset, "usual"), f"{path}?since={{since}}", check)


def _after_a_follow(dataset: Dataset) -> list[Call]:
    site, viewers = dataset.driver.site, dataset.group("changing")
    make(site, _latest(dataset, "changing"))
    pairs = zip(viewers, dataset.users(), strict=True)
    make(site, [Call("PUT", f"/v1/me/following/{other}", viewer) for viewer, other in pairs])
    return _latest(dataset, "changing")


_WARM: dict[str, Callable[[Dataset], list[Call]]] = {
    WARM: partial(_latest, group="usual"),
    "warm, 5,000 follows": partial(_latest, group="many"),
    "warm, 5 follows": partial(_latest, group="few"),
    "warm, 200 pulled authors": partial(_latest, group="pulling"),
    "an empty poll": partial(_polls, path=FEED, check=lambda page: page["items"] == []),
    "an empty count": partial(_polls, path=f"{FEED}/new", check=lambda new: new["count"] == 0),
    "page 10": partial(_latest, group="usual", skip=9 * PAGE_SIZE),
    "past the cap": partial(_latest, group="usual", skip=PAST_THE_CAP),
    "past the cap, 5,000 follows": partial(_latest, group="many", skip=PAST_THE_CAP),
    "ranked": partial(_warm_ranked, group="usual"),
    "ranked, 5,000 follows": partial(_warm_ranked, group="many"),
    "ranked, 200 pulled authors": partial(_warm_ranked, group="pulling"),
    "ranked, page 2": lambda dataset: _next_calls(
        dataset, _warm_ranked(dataset, "usual"), f"{FEED}?cursor={{next}}", _is_ranked
    ),
}
_COLD: dict[str, Callable[[Dataset], list[Call]]] = {
    "cold, 150 follows": partial(_latest, group="cold"),
    "cold, ranked": partial(_ranked, group="cold_ranked"),
    "the read after a follow": _after_a_follow,
}
