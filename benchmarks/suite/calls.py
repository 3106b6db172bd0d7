"""Every call of the API, and the admin's lists, on a small site and a large one.

Each call of the API is timed over bare HTTP, and through the Python and TypeScript clients.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import median

from benchmarks.cases import all_cases
from benchmarks.datasets import GROUP
from benchmarks.figures import Figure, Rival
from benchmarks.operations import Operations
from benchmarks.run import Run
from benchmarks.sdks import PythonSdk, TypeScriptSdk
from benchmarks.stopwatch import Call, Timer, Timing, time_calls, time_in_turn
from benchmarks.suite.pages import grown

THROUGH_EACH_CLIENT = 25
"""How many of a case's calls. A write is made only once, so bare HTTP gets those that are left."""


def measure(run: Run) -> Iterator[Figure]:
    operations = Operations.of(run.datasets[0].driver.site)
    with closing(PythonSdk(operations)) as python, closing(TypeScriptSdk(operations)) as typescript:
        sdks = {"Python": python, "TypeScript": typescript}
        beside_http: dict[str, list[tuple[float, float]]] = {language: [] for language in sdks}
        cases = (all_cases(one, count=run.scaled(GROUP, least=9)) for one in run.datasets)
        for (name, small), (_, large) in zip(*cases, strict=True):
            is_in_api = operations.note(small[0])
            count = min(run.scaled(THROUGH_EACH_CLIENT, least=2), len(small) // 3) * is_in_api
            first = 0 if small[0].method == "GET" else count * len(sdks)
            bare = _time(run, small[first:], large[first:], time_calls)
            yield grown(name, *bare)
            for place, (language, sdk) in enumerate(sdks.items() if is_in_api else ()):
                share = slice(place * count, (place + 1) * count)
                timings = _time(run, small[share], large[share], sdk.time_calls)
                beside_http[language].append((timings[-1].milliseconds, bare[-1].milliseconds))
                yield grown(f"{name}, from {language}", *timings)
            for dataset in run.datasets:
                dataset.driver.stores.wait_for_delivery()
    operations.expect_all_noted()

    for language, pairs in beside_http.items():
        through_sdk, over_http = map(median, zip(*pairs, strict=True))
        name = f"the median call from {language}, large site, ms"
        yield Figure(name, through_sdk, Rival("bare HTTP", over_http))


def _time(run: Run, small: Sequence[Call], large: Sequence[Call], timer: Timer) -> list[Timing]:
    sites = [dataset.driver.site for dataset in run.datasets]
    cases = list(zip(sites, (small, large), strict=True))
    return time_in_turn(cases, repeatable=small[0].method == "GET", scale=run.scale, timer=timer)
