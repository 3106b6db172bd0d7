"""A bounded in-process cache from ids to numpy records, read and written a batch at a time."""

import threading

import numpy as np
from numpy.typing import NDArray

from ranking.signals import Records

WAYS = 8
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.

Ids = NDArray[np.int64]


class RecordCache:
    """An id hashes to a bucket of a few slots, in which the oldest record gives way.

    With one slot per id, some pair among a page's hundreds would collide, and so miss, every time.
    """

    def __init__(self, shape: np.dtype[np.void], *, bucket_bits: int) -> None:
        self._shift = np.uint64(64 - bucket_bits)
        self._ids = np.zeros((2**bucket_bits, WAYS), dtype=np.int64)
        self._stored_at = np.zeros(self._ids.shape)
        self._records = np.zeros(self._ids.size, dtype=shape)
        self._lock = threading.Lock()

    def get(self, ids: Ids) -> tuple[Records, NDArray[np.float64]]:
        """Return the records and when each was stored. At time 0, a record means nothing."""
        with self._lock:
            slots, found = self._find(ids)
            return self._records.take(slots), self._stored_at.take(slots) * found

    def put(self, ids: Ids, records: Records, *, now: float) -> None:
        with self._lock:
            # Two new ids may choose one slot. The loser chooses again.
            while len(ids):
                slots, found = self._find(ids)
                self._stored_at.put(slots[found], now)
                buckets = slots // WAYS
                oldest = buckets * WAYS + self._stored_at[buckets].argmin(axis=1)
                slots = np.where(found, slots, oldest)
                self._ids.put(slots, ids)
                won = self._ids.take(slots) == ids
                self._records.put(slots[won], records[won])
                self._stored_at.put(slots, now)
                ids, records = ids[~won], records[~won]

    def _find(self, ids: Ids) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        buckets = (ids.view(np.uint64) * _SCATTER >> self._shift).view(np.int64)
        slots = buckets * WAYS + (self._ids.take(buckets, axis=0) == ids[:, None]).argmax(axis=1)
        return slots, self._ids.take(slots) == ids
