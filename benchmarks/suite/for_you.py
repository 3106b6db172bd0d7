"""A For You page, against a ranked home page of the same viewers."""

from collections.abc import Iterator
from typing import Any

from benchmarks.client import FEED, PAGE_SIZE
from benchmarks.figures import Figure, Rival, Target
from benchmarks.rankers import with_models
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make, time_in_turn

FOR_YOU = "/v1/me/for-you"
VIEWERS = 20
CALLS_EACH = 10


def measure(run: Run) -> Iterator[Figure]:
    dataset = run.datasets[0]
    site, viewers = dataset.driver.site, dataset.users(run.scaled(VIEWERS, least=2))
    cases = [
        (site, [Call("GET", path, one, check=_is_ranked) for one in viewers * CALLS_EACH])
        for path in (FEED, FOR_YOU)
    ]
    with with_models(dataset.driver):
        make(site, [Call("GET", path, one) for one in viewers * 3 for path in (FEED, FOR_YOU)])
        home, for_you = time_in_turn(cases, repeatable=True, scale=run.scale)
    yield Figure("ranked home page with a model, ms", home.milliseconds, None, None, home.cpu)
    rival, target = Rival("a ranked home page", home.milliseconds), Target("at most", 1.5)
    yield Figure("For You with a model, ms", for_you.milliseconds, rival, target, for_you.cpu)


def _is_ranked(page: dict[str, Any]) -> bool:
    return page["ranked"] and len(page["items"]) == PAGE_SIZE
