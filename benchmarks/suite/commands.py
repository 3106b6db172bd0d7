"""The commands, with their start-up, on a small site and a large one."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.towns import Town

ROWS = 200


def measure(run: Run) -> Iterator[Figure]:
    small, large = map(_commands, run.towns)
    for name, (arguments, reads_all) in small.items():
        on_small = Rival("small site", _seconds(run.towns[0], arguments))
        on_large = _seconds(run.towns[1], large[name][0])
        target = None if reads_all else Target("at most", 1.5)
        yield Figure(f"{name}, large site, s", on_large, on_small, target)


def _commands(town: Town) -> dict[str, tuple[list[str | Path], bool]]:
    """Return each command's arguments, and whether its job is to go through the whole site."""
    edges, people = town.driver.scratch / "edges.txt", town.users(ROWS)
    edges.write_text("".join(f"newcomer {other}\n" for other in people))
    return {
        "token": (["token", people[0]], False),
        "migrate": (["migrate"], False),
        f"import of {ROWS} follows": (["import", "follows", edges], False),
        "audit": (["audit"], True),
        "export": (["export", town.driver.scratch / "export"], True),
        "ranker refresh": (["ranker", "refresh"], True),
        "ranker train": (["ranker", "train"], True),
    }


def _seconds(town: Town, arguments: list[str | Path]) -> float:
    started = time.perf_counter()
    town.driver.site.run(*arguments)
    return time.perf_counter() - started
