"""The commands, with their start-up, on a small site and a large one."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets import Dataset
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run

ROWS = 200


def measure(run: Run) -> Iterator[Figure]:
    small, large = map(_commands, run.datasets)
    for name, (arguments, reads_all) in small.items():
        on_small = Rival("small site", _seconds(run.datasets[0], arguments))
        on_large = _seconds(run.datasets[1], large[name][0])
        target = None if reads_all else Target("at most", 1.5)
        yield Figure(f"{name}, large site, s", on_large, on_small, target)


def _commands(dataset: Dataset) -> dict[str, tuple[list[str | Path], bool]]:
    """Return each command's arguments, and whether it has to read the whole site."""
    edges, people = dataset.driver.scratch / "edges.txt", dataset.users(ROWS)
    edges.write_text("".join(f"newcomer {other}\n" for other in people))
    return {
        "token": (["token", people[0]], False),
        "migrate": (["migrate"], False),
        f"import of {ROWS} follows": (["import", "follows", edges], False),
        "audit": (["audit"], True),
        "export": (["export", dataset.driver.scratch / "export"], True),
        "ranker refresh": (["ranker", "refresh"], True),
        "ranker train": (["ranker", "train"], True),
    }


def _seconds(dataset: Dataset, arguments: list[str | Path]) -> float:
    started = time.perf_counter()
    dataset.driver.site.run(*arguments)
    return time.perf_counter() - started
