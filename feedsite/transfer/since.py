"""The `since` of imported follows, likes and the like: an id that holds the row's time.

A row with a slot gets an id in that millisecond, and one whose slot is 0 gets an id of this
moment. Rows of one millisecond are in file order.
"""

import numpy as np

from core import ids
from feedsite.transfer.arrays import Numbers
from feedsite.transfer.batch import execute, fetch

_ONE_RESERVATION_AT_A_TIME = 0x6665656412


def of_slots(slots: Numbers) -> Numbers:
    count, order = len(slots), np.arange(len(slots))
    within = (_reserve(count) + order) % ids.BACKDATED_BIT if slots.any() else 0
    return np.where(slots, slots + within, ids.draw(count) + order)


def of_staged_row() -> str:
    """Return SQL for it, given the `line` and `slot` of a row of the table `batch`."""
    [(first, last)] = fetch("SELECT coalesce(min(line), 0), coalesce(max(line), 0) FROM batch")
    count, order = last - first + 1, f"(line - {first})"
    return f"""
        CASE slot WHEN 0 THEN {ids.draw(count)} + {order}
        ELSE slot + mod({_reserve(count)} + {order}, {ids.BACKDATED_BIT}) END
    """


def _reserve(count: int) -> int:
    """Reserve consecutive places within a millisecond, and return the first. They wrap around."""
    last = f"(nextval('backdated_ids') + {count - 1}) % {ids.BACKDATED_BIT}"
    # Not held to the end of the transaction, which would make imports wait for each other.
    execute(f"SELECT pg_advisory_lock({_ONE_RESERVATION_AT_A_TIME})")
    [(reserved,)] = fetch(f"SELECT setval('backdated_ids', {last})")
    execute(f"SELECT pg_advisory_unlock({_ONE_RESERVATION_AT_A_TIME})")
    return int(reserved - count + 1) % ids.BACKDATED_BIT
