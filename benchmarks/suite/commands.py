"""The commands, with their start-up, and the periodic passes, on a small site and a large one."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.datasets import Dataset
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make

ROWS = 200

_TIME_PASSES = """
import json, timeit
from discovery.passes import ALL_PASSES
from ranking.affinity import PASSES
every = (PASSES, *ALL_PASSES)
print(json.dumps({one.kind: timeit.repeat(one.catch_up, number=1, repeat=10) for one in every}))
"""


def measure(run: Run) -> Iterator[Figure]:
    small, large = map(_commands, run.datasets)
    for name, (arguments, reads_all) in small.items():
        on_small = Rival("small site", _seconds(run.datasets[0], arguments))
        on_large = _seconds(run.datasets[1], large[name][0])
        target = None if reads_all else Target("at most", 1.5)
        yield Figure(f"{name}, large site, s", on_large, on_small, target)
    small_passes, large_passes = map(_pass_milliseconds, run.datasets)
    for name, milliseconds in small_passes.items():
        on_small, flat = Rival("small site", milliseconds), Target("at most", 1.5)
        yield Figure(f"{name}, large site, ms", large_passes[name], on_small, flat)


def _pass_milliseconds(dataset: Dataset) -> dict[str, float]:
    """Run ten passes of each kind after some likes. The first has a change, and the rest none."""
    site = dataset.driver.site

    def run_passes() -> dict[str, list[float]]:
        return dict(json.loads(site.run("shell", "--no-imports", "-c", _TIME_PASSES).stdout))

    run_passes()  # This covers what earlier benchmarks have changed.
    posts = dataset.driver.stores.sql(
        f"SELECT id FROM posts_post WHERE imported ORDER BY id DESC LIMIT {ROWS}"
    )
    likes = zip(dataset.users(ROWS), posts, strict=True)
    make(site, [Call("PUT", f"/v1/me/likes/{post}", account) for account, (post,) in likes])
    figures = {}
    for kind, (first, *idle) in run_passes().items():
        figures[f"{kind} after {ROWS} likes"] = first * 1_000
        figures[f"{kind} with no change"] = median(idle) * 1_000
    return figures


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
