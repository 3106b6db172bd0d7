"""Whether a process's memory keeps growing, judged from samples taken throughout a run."""

from collections import defaultdict
from contextlib import suppress
from statistics import median

import psutil

MB = 2**20
GROWTH_MB = 4
LEAST_OPERATIONS = 20_000
LEAST_SHARE = 0.3
"""A process is judged if it has lived through that many operations, and that share of the run."""
MOST_SAMPLES = 400


def quarters(sizes):
    """Return the median size in each quarter of a life, which ignores brief peaks."""
    return [median(sizes[len(sizes) * n // 4 : len(sizes) * (n + 1) // 4]) for n in range(4)]


def keeps_growing(sizes):
    """A cache may fill until the third quarter, and a size may step up once after that."""
    _, second, third, fourth = quarters(sizes)
    return min(third - second, fourth - third) > GROWTH_MB


class Life:
    def __init__(self, kind, born_at):
        self.kind, self.born_at, self.operations = kind, born_at, 0
        self.sizes, self._every = [], 25

    def add(self, size, *, operations):
        """Keep samples evenly spaced in operations, and a bounded number of them."""
        self.operations = operations - self.born_at
        if self.operations >= len(self.sizes) * self._every:
            self.sizes += [size] * (self.operations // self._every + 1 - len(self.sizes))
        while len(self.sizes) > MOST_SAMPLES:
            self.sizes, self._every = self.sizes[::2], 2 * self._every


class Memory:
    def __init__(self):
        self._lives, self._operations = {}, 0
        self.peaks = defaultdict(float)

    def sample(self, processes, *, operations):
        """Take pairs of a kind and a process. Only the memory that it shares with none counts."""
        self._operations, alive = operations, set()
        for kind, process in processes:
            with suppress(psutil.NoSuchProcess):
                info = process.memory_info()
                if size := (info.rss - info.shared) / MB:
                    life = self._lives.setdefault(process, Life(kind, operations))
                    life.add(size, operations=operations)
                    self.peaks[kind] = max(self.peaks[kind], size)
                    alive.add(process)
        kept = alive | self.judged().keys()
        self._lives = {process: life for process, life in self._lives.items() if process in kept}

    def judged(self):
        least = max(LEAST_OPERATIONS, LEAST_SHARE * self._operations)
        return {process: life for process, life in self._lives.items() if life.operations >= least}

    def growing(self):
        return [
            f"{life.kind} {process.pid}: {_describe(life)}"
            for process, life in self.judged().items()
            if keeps_growing(life.sizes)
        ]

    def summary(self):
        """Give for each kind its peak, and the life of the process that grew most."""

        def growth(life):
            return quarters(life.sizes)[3] - quarters(life.sizes)[1]

        for kind, peak in sorted(self.peaks.items()):
            lives = [life for life in self.judged().values() if life.kind == kind]
            worst = _describe(max(lives, key=growth)) if lives else "none lived long enough"
            yield f"{kind}: at most {peak:.0f} MB; {worst}"


def _describe(life):
    sizes = ", ".join(f"{size:.1f}" for size in quarters(life.sizes))
    return f"{sizes} MB in the quarters of {life.operations:,} operations"
