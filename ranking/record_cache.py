"""A bounded in-process cache from ids to numpy records, read and written a batch at a time."""

import threading

import numpy as np
from numpy.typing import NDArray

from ranking.signals import Records

WAYS = 8
_BLANK = -1
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.

Ids = NDArray[np.int64]


class RecordCache:
    """An id hashes to a bucket of a few slots, in which the oldest record gives way.

    With one slot per id, some pair among a page's hundreds would collide, and so miss, every time.
    """

    def __init__(self, shape: np.dtype[np.void], *, bucket_bits: int) -> None:
        self._shift = np.uint64(64 - bucket_bits)
        self._ids = np.zeros((2**bucket_bits, WAYS), dtype=np.int64)
        # A record lies beside its time, to cost one trip to memory. The extra slot stays blank.
        self._slots = np.zeros(self._ids.size + 1, [("stored_at", "f8"), ("record", shape)])
        self._lock = threading.Lock()

    def get(self, ids: Ids) -> tuple[Records, NDArray[np.float64]]:
        """Return the records and when each was stored. At time 0, a record means nothing."""
        with self._lock:
            found = self._slots.take(self._find(ids, self._buckets(ids)))
        return found["record"], found["stored_at"]

    def put(self, ids: Ids, records: Records, *, now: float) -> None:
        stored_at = self._slots["stored_at"]
        with self._lock:
            # Two new ids may choose one slot. The loser chooses again.
            while len(ids):
                buckets = self._buckets(ids)
                slots = self._find(ids, buckets)
                stored_at[slots[slots != _BLANK]] = now
                oldest = buckets * WAYS + stored_at[:_BLANK].reshape(-1, WAYS)[buckets].argmin(1)
                slots = np.where(slots == _BLANK, oldest, slots)
                self._ids.put(slots, ids)
                won = self._ids.take(slots) == ids
                self._slots["record"][slots[won]] = records[won]
                stored_at[slots] = now
                ids, records = ids[~won], records[~won]

    def _buckets(self, ids: Ids) -> Ids:
        return (ids.view(np.uint64) * _SCATTER >> self._shift).view(np.int64)

    def _find(self, ids: Ids, buckets: Ids) -> Ids:
        [matches] = (self._ids.take(buckets, axis=0).ravel() == ids.repeat(WAYS)).nonzero()
        found = matches // WAYS
        slots = np.full(len(ids), _BLANK)
        slots[found] = (buckets.take(found) - found) * WAYS + matches
        return slots
