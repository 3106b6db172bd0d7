"""Keeping one author from taking over a page."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MAX_RUN = 2


def arrange(
    authors: NDArray[np.int32], *, count: int, shown: Sequence[int], on_page: int, page_size: int
) -> list[int]:
    """Return the indices of the next `count` posts to show, out of those waiting, best first.

    `shown` holds the authors shown so far, the last `on_page` of them on this page. While another
    author waits, none gets three posts in a row, nor more than half of the page.
    """
    head: list[int] = authors[:count].tolist()
    share = max(1, page_size // 2)
    run = list(shown[-MAX_RUN:])
    used = Counter(shown[len(shown) - on_page :])
    free = np.ones(len(authors), np.bool_)
    chosen, best = [], 0
    for _ in head:
        while not free[best]:
            best += 1
        index, author = best, head[best]
        if used[author] >= share or _ends_in_run(run, author):
            index = _stand_in(authors, free, run, [a for a, n in used.items() if n >= share])
            author = int(authors[index])
        free[index] = False
        chosen.append(index)
        run.append(author)
        used[author] += 1
    return chosen


def _ends_in_run(shown: list[int], author: int) -> bool:
    return shown[-MAX_RUN:] == [author] * MAX_RUN


def _stand_in(
    authors: NDArray[np.int32], free: NDArray[np.bool_], shown: list[int], sated: list[int]
) -> int:
    """Return the best post that keeps both rules, or else the rule on runs, or else neither."""
    no_run = free & (authors != shown[-1]) if _ends_in_run(shown, shown[-1]) else free
    within_share = no_run.copy()
    for author in sated:
        within_share &= authors != author
    return next(int(mask.argmax()) for mask in (within_share, no_run, free) if mask.any())
