"""Gathering a page's candidates from the cheapest source that proves to be current."""

from collections.abc import Callable
from typing import TypeVar

from core.outages import Outage
from feeds import metrics, queries
from feeds.read import gate, pulling, rebuild
from feeds.read.candidates import Candidates, merge
from feeds.read.cursors import MAX_KNOWN, LatestCursor
from feeds.store import lists

T = TypeVar("T")


def with_candidates(
    viewer: int, position: LatestCursor, use: Callable[[Candidates], T], *, count: int
) -> T:
    """Call `use`, and again with better candidates if the gate finds fault with the first.

    `count` is how many to ask of PostgreSQL, should it come to that.
    """
    candidates = _from_redis(viewer, position, rebuilding=False)
    while True:
        if candidates is None or not _reaches(candidates, position):
            candidates = _instead_of_redis(viewer, position, count=count)
        try:
            result = use(candidates)
        except gate.Outdated:
            candidates = _from_redis(viewer, position, rebuilding=True)
        except gate.OwnPostMissing:
            candidates = None
        else:
            metrics.FEED_LISTS.note(candidates.versions is not None)
            return result


def from_database(viewer: int, position: LatestCursor, *, count: int) -> Candidates:
    metrics.page.used_sql = True
    found = queries.feed(viewer, after=position.after, before=position.before, count=count)
    return merge([found], after=position.after, before=position.before, versions=None)


def _from_redis(viewer: int, position: LatestCursor, *, rebuilding: bool) -> Candidates | None:
    """Return what Redis holds, building what it lacks, or None if that cannot be done now."""
    try:
        cached = None if rebuilding else lists.read(lists.feed_keys([viewer]))[0]
        feed = cached or rebuild.feed(viewer)
        if feed is None:
            return None
        pulled = pulling.lists_for(feed) if feed.pulled else []
    except Outage:
        return None
    if pulled is None:
        return None
    versions = (feed.generation, feed.graph_version) if cached else None
    return merge([feed, *pulled], after=position.after, before=position.before, versions=versions)


def _reaches(candidates: Candidates, position: LatestCursor) -> bool:
    # The first page's since_token may vouch for posts that Redis has not received yet, so a later
    # page trusts Redis only where it is known to be complete.
    return (
        position.since_token is None
        or candidates.floor < position.before - 1 <= candidates.watermark
    )


def _instead_of_redis(viewer: int, position: LatestCursor, *, count: int) -> Candidates:
    candidates = from_database(viewer, position, count=count)
    # A since_token must list the posts above its watermark, or the next poll would repeat them.
    is_short = count < MAX_KNOWN and candidates.floor > max(candidates.watermark, position.after)
    if position.since_token is None and is_short:
        return from_database(viewer, position, count=MAX_KNOWN)
    return candidates
