"""The `since` of imported follows, likes and the like: an id that holds the row's time.

A row's `base_id` is the first backdated id of its millisecond, or 0 if the row has no time. Such a
row gets an id of the current time. Rows of the same millisecond keep the order of the file.
"""

import numpy as np

from core import ids
from feedsite.transfer.arrays import Numbers
from feedsite.transfer.batch import execute, fetch

_RESERVATION_LOCK = 0x6665656412


def of_base_ids(base_ids: Numbers) -> Numbers:
    count, order = len(base_ids), np.arange(len(base_ids))
    within = (_reserve(count) + order) % ids.BACKDATED_BIT if base_ids.any() else 0
    return np.where(base_ids, base_ids + within, ids.generate(count) + order)


def of_staged_row() -> str:
    """Return SQL for `since`, given the `line` and `base_id` of a row of the table `batch`."""
    [(first, last)] = fetch("SELECT coalesce(min(line), 0), coalesce(max(line), 0) FROM batch")
    count, order = last - first + 1, f"(line - {first})"
    return f"""
        CASE base_id WHEN 0 THEN {ids.generate(count)} + {order}
        ELSE base_id + mod({_reserve(count)} + {order}, {ids.BACKDATED_BIT}) END
    """


def _reserve(count: int) -> int:
    """Reserve consecutive offsets within a millisecond, and return the first. They wrap around."""
    last = f"(nextval('backdated_ids') + {count - 1}) % {ids.BACKDATED_BIT}"
    # A lock held until the transaction ends would make imports wait for each other.
    execute(f"SELECT pg_advisory_lock({_RESERVATION_LOCK})")
    [(reserved,)] = fetch(f"SELECT setval('backdated_ids', {last})")
    execute(f"SELECT pg_advisory_unlock({_RESERVATION_LOCK})")
    return int(reserved - count + 1) % ids.BACKDATED_BIT
