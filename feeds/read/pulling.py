"""The lists of pulled authors, which a process shares among its readers while none has changed."""

import time
from dataclasses import dataclass, field

from feeds import metrics
from feeds.read import rebuild
from feeds.store import lists
from feeds.store.lists import CachedList

MOST_SECONDS = 1
"""An pulled_version ends sooner, when the watermark moves, unless the scheduler has stopped."""


@dataclass
class _AuthorListCache:
    pulled_version: object = None
    expires_at: float = 0
    lists: dict[int, CachedList | None] = field(default_factory=dict)


_cache = _AuthorListCache()


def lists_for(feed: CachedList) -> list[CachedList] | None:
    """Return the lists that complete a feed, or None if some cannot be built just now."""
    known = _known_at(feed.pulled_version)
    if unread := [author for author in feed.pulled if not known.get(author)]:
        known.update(zip(unread, lists.read(lists.author_keys(unread)), strict=True))
    parts, missing = [], []
    for author in feed.pulled:
        if (part := known.get(author)) and part.generation >= feed.generation:
            parts.append(part)
        else:
            known[author] = None
            missing.append(author)
    metrics.AUTHOR_LISTS.note(len(parts), of=len(feed.pulled))
    built = rebuild.author_lists(missing) if missing else []
    return None if built is None else parts + built


def _known_at(pulled_version: object) -> dict[int, CachedList | None]:
    global _cache
    cache = _cache
    if pulled_version is None:
        return {}
    if cache.pulled_version != pulled_version or cache.expires_at < time.monotonic():
        cache = _cache = _AuthorListCache(pulled_version, time.monotonic() + MOST_SECONDS)
    return cache.lists
