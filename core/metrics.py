"""Measurements that are cheap enough to take on every request.

Recording only adds to a dict in this process. `core.totals` sums those of all processes, and a
series is then read from a mapping of such sums.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate

from gevent.monkey import get_original

Readings = Mapping[str, float]
"""The value of each series, by its key. A series with nothing recorded is absent."""

declared: list["Series"] = []

_unsaved: defaultdict[str, float] = defaultdict(float)
_lock = get_original("threading", "Lock")()  # It is faster, and no greenlet waits while holding it.


@contextmanager
def unsaved() -> Iterator[Readings]:
    """Take what has been recorded since the last call. If the block fails, it is kept."""
    with _lock:
        taken = dict(_unsaved)
        _unsaved.clear()
    try:
        yield taken
    except Exception:
        with _lock:
            for key, amount in taken.items():
                _unsaved[key] += amount
        raise


class Series:
    """One combination of a metric's labels. Declare it at import, so that all processes know it."""

    def __init__(self, name: str, meaning: str, /, **labels: str) -> None:
        self.name, self.meaning, self.labels = name, meaning, labels
        self.key = " ".join([name, *labels.values()])
        declared.append(self)

    def value(self, readings: Readings) -> float:
        return readings.get(self.key, 0)


class Gauge(Series):
    """A state of the whole site, which is looked up when it is wanted rather than recorded."""


class Counter(Series):
    def add(self, amount: int = 1) -> None:
        with _lock:
            _unsaved[self.key] += amount


class Histogram(Series):
    """How many observations fell in each bucket. Its own value is their sum."""

    def __init__(self, name: str, meaning: str, bounds: Sequence[float], /, **labels: str) -> None:
        super().__init__(name, meaning, **labels)
        self.bounds = [*bounds, math.inf]
        self._bucket_keys = [f"{self.key} {bound:g}" for bound in self.bounds]

    def observe(self, amount: float) -> None:
        bucket = self._bucket_keys[bisect_left(self.bounds, amount)]
        with _lock:
            _unsaved[bucket] += 1
            _unsaved[self.key] += amount

    def counts(self, readings: Readings) -> list[float]:
        """Return how many observations were at or below each bound."""
        return list(accumulate(readings.get(key, 0) for key in self._bucket_keys))

    def quantile(self, share: float, readings: Readings) -> float | None:
        """Estimate as Prometheus does: evenly within a bucket, and never past the last bound."""
        bounds, counts = [0, *self.bounds], [0, *self.counts(readings)]
        rank = share * counts[-1]
        if not rank:
            return None
        top = bisect_left(counts, rank)
        low, high = bounds[top - 1], bounds[top]
        if high == math.inf:
            return low
        return low + (high - low) * (rank - counts[top - 1]) / (counts[top] - counts[top - 1])


class HitRate:
    """The lookups in one layer of cache. Those that fail because it is down are misses."""

    def __init__(self, layer: str) -> None:
        self.hits, self.misses = (
            Counter("cache_lookups", "Keys looked for in a cache.", layer=layer, result=result)
            for result in ("hit", "miss")
        )

    def note(self, found: int, *, of: int = 1) -> None:
        if found:
            self.hits.add(found)
        if found < of:
            self.misses.add(of - found)
