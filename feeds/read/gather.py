"""Gathering a page's candidates from the cheapest source that is up to date."""

import time
from collections.abc import Callable
from typing import TypeVar

from core.outages import Outage
from feeds import metrics, queries
from feeds.read import gate, rebuild
from feeds.read.candidates import Candidates, merge
from feeds.read.cursors import MAX_KNOWN, LatestCursor
from feeds.read.viewer import Viewer
from feeds.store import lists
from feeds.store.lists import CachedList

T = TypeVar("T")

AUTHOR_CACHE_SECONDS = 1
"""Matters only if the scheduler stops. Otherwise each new watermark empties the cache sooner."""

_author_cache: tuple[object, float, dict[int, CachedList | None]] = (None, 0, {})
"""Pulled authors' lists, shared by this process's readers: their version, expiry and content."""


def with_candidates(
    viewer: Viewer, position: LatestCursor, use: Callable[[Candidates], T], *, count: int
) -> T:
    """Call `use` with candidates, and again with newer ones if the gate finds them out of date.

    `count` is how many candidates to read if they must come from PostgreSQL.
    """
    # A cached list does not say which posts a filter wants.
    is_whole = viewer.only == queries.NO_FILTER
    candidates = _from_redis(viewer, position, rebuilding=False) if is_whole else None
    while True:
        if candidates is None or not _covers(candidates, position):
            candidates = _instead_of_redis(viewer, position, count=count)
        try:
            result = use(candidates)
        except gate.Outdated:
            candidates = _from_redis(viewer, position, rebuilding=True)
        except gate.PostMissing:
            candidates = None
        except gate.MostlyRejected as rejected:
            # A list can leave out an aggregate's posts, and then serves later reads too.
            # If it has done so already, they may be in a pulled timeline's list, which cannot.
            is_new = not set(rejected.crowding) <= set(candidates.heads)
            can_compact = rejected.crowding and (is_new or not candidates.is_merged)
            candidates = _from_redis(viewer, position, rebuilding=True) if can_compact else None
        else:
            metrics.FEED_LISTS.note(candidates.versions is not None)
            return result


def from_database(viewer: Viewer, position: LatestCursor, *, count: int) -> Candidates:
    metrics.used_sql.set(True)
    found = queries.feed(
        viewer.id,
        count=count,
        after=position.after,
        before=position.before,
        only=viewer.only,
        heads=viewer.heads,
    )
    return merge([found], after=position.after, before=position.before, versions=None)


def _from_redis(viewer: Viewer, position: LatestCursor, *, rebuilding: bool) -> Candidates | None:
    """Merge the lists in Redis, rebuilding missing ones. Return None if that is not possible."""
    try:
        cached = None if rebuilding else lists.read(lists.feed_keys([viewer.id]))[0]
        feed = cached or rebuild.feed(viewer.id, heads=viewer.heads)
        if feed is None:
            return None
        pulled = _pulled_lists(feed) if feed.pulled else []
    except Outage:
        return None
    if pulled is None:
        return None
    versions = (feed.generation, feed.graph_version) if cached else None
    merged = merge([feed, *pulled], after=position.after, before=position.before, versions=versions)
    merged.generation = feed.generation
    return merged


def _pulled_lists(feed: CachedList) -> list[CachedList] | None:
    """Return the lists of the feed's pulled authors, or None if some cannot be rebuilt now."""
    global _author_cache
    version, expires_at, known = _author_cache
    if feed.pulled_version is None:
        known = {}
    elif version != feed.pulled_version or expires_at < time.monotonic():
        known = {}
        _author_cache = feed.pulled_version, time.monotonic() + AUTHOR_CACHE_SECONDS, known
    if unread := [author for author in feed.pulled if not known.get(author)]:
        known.update(zip(unread, lists.read(lists.author_keys(unread)), strict=True))
    parts, missing = [], []
    for author in feed.pulled:
        if (part := known.get(author)) and feed.can_pull(author, part):
            parts.append(part)
        else:
            known[author] = None
            missing.append(author)
    metrics.AUTHOR_LISTS.note(len(parts), of=len(feed.pulled))
    built = rebuild.author_lists(missing) if missing else []
    return None if built is None else parts + built


def _covers(candidates: Candidates, position: LatestCursor) -> bool:
    # The first page's since token may cover posts that Redis has not received yet, so a later
    # page uses Redis only in the range where it is known to be complete.
    return (
        position.since_token is None
        or candidates.floor < position.before - 1 <= candidates.watermark
    )


def _instead_of_redis(viewer: Viewer, position: LatestCursor, *, count: int) -> Candidates:
    candidates = from_database(viewer, position, count=count)
    # A since token must list the posts above its watermark, or the next poll would repeat them.
    is_short = count < MAX_KNOWN and candidates.floor > max(candidates.watermark, position.after)
    if position.since_token is None and is_short:
        return from_database(viewer, position, count=MAX_KNOWN)
    return candidates
