"""Limiting how much of a page one author, or one source of posts, fills."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_RUN = 2
"""The most consecutive posts by one author. `arrange` works only for this value."""


class Share(NamedTuple):
    """Some posts, which get at least one in so many places while any of them is left."""

    posts: NDArray[np.bool_]
    one_in: float


def arrange(
    authors: NDArray[np.int32], *, count: int, shown: Sequence[int], on_page: int, page_size: int
) -> list[int]:
    """Return the indices of the next `count` posts to show. `authors` is in ranked order.

    `shown` holds the authors shown so far, the last `on_page` of them on this page. While other
    authors have posts left, no author gets three posts in a row or more than half of the page.
    """
    best: list[int] = authors[:count].tolist()
    share = max(1, page_size // 2)
    before_last, last = [0, 0, *shown][-MAX_RUN:]
    used = dict(Counter(shown[-on_page:])) if on_page else {}
    chosen: dict[int, None] = {}
    first_free = 0
    for _ in best:
        while first_free in chosen:
            first_free += 1
        index, author = first_free, best[first_free]
        if used.get(author, 0) >= share or author == last == before_last:
            at_limit = [one for one, posts in used.items() if posts >= share]
            index = _substitute(authors, list(chosen), last if last == before_last else 0, at_limit)
            author = int(authors[index])
        chosen[index] = None
        used[author] = used.get(author, 0) + 1
        before_last, last = last, author
    return list(chosen)


def promoted(order: NDArray[np.intp], *shares: Share) -> NDArray[np.intp]:
    """Move posts up in the order until they have their shares. A later share takes precedence."""
    for posts, one_in in shares:
        is_other = ~posts.take(order)
        [places] = (~is_other).nonzero()
        if len(places):
            # A post's key is how many of the other posts come before it.
            keys = is_other.cumsum()
            most = (np.arange(1, len(places) + 1) * (one_in - 1)).astype(keys.dtype)
            keys[places] = np.minimum(keys.take(places), most)
            order = order.take((2 * keys - is_other).argsort(kind="stable"))
    return order


def _substitute(
    authors: NDArray[np.int32], taken: list[int], in_run: int, at_limit: list[int]
) -> int:
    """Return the best post that obeys both limits, or else the limit on runs, or else any post."""
    free = np.ones(len(authors), np.bool_)
    free[taken] = False
    no_run = free & (authors != in_run)
    within_share = no_run.copy()
    for author in at_limit:
        within_share &= authors != author
    return next(int(mask.argmax()) for mask in (within_share, no_run, free) if mask.any())
