"""Choosing where a page's candidates come from: the cheapest source that proves to be current."""

from collections.abc import Callable
from typing import TypeVar

from feeds import candidates as gather
from feeds import gate, metrics
from feeds.candidates import Candidates
from feeds.cursors import MAX_KNOWN, Position

T = TypeVar("T")


def consume(viewer: int, position: Position, use: Callable[[Candidates], T], *, count: int) -> T:
    """Call `use`, and again with a better source if the gate finds fault with the first.

    `count` is how many candidates to ask of PostgreSQL, should it come to that.
    """
    after, before = position.after, position.before
    candidates = gather.cached(viewer, after=after, before=before)
    while True:
        if candidates is None or not _reaches(candidates, position):
            candidates = _from_database(viewer, position, count=count)
        try:
            result = use(candidates)
        except gate.Outdated:
            candidates = gather.rebuilt(viewer, after=after, before=before)
        except gate.OwnPostMissing:
            candidates = None
        else:
            metrics.FEED_LISTS.note(candidates.built_at is not None)
            return result


def _reaches(candidates: Candidates, position: Position) -> bool:
    # The first page's checkpoint may vouch for posts that Redis has not received yet, so a later
    # page trusts Redis only where it is known to be complete.
    return position.checkpoint is None or candidates.floor < position.before - 1 <= candidates.mark


def _from_database(viewer: int, position: Position, *, count: int) -> Candidates:
    after, before = position.after, position.before
    candidates = gather.from_database(viewer, after=after, before=before, count=count)
    # A checkpoint must list the posts above its mark, or the next poll would repeat them.
    is_short = count < MAX_KNOWN and candidates.floor > max(candidates.mark, after)
    if position.checkpoint is None and is_short:
        return gather.from_database(viewer, after=after, before=before, count=MAX_KNOWN)
    return candidates
