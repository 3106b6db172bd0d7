"""The lists of pulled authors, which a process shares among its readers while none has changed."""

import time
from dataclasses import dataclass, field

from feeds import lists, metrics, rebuild
from feeds.lists import CachedList

MOST_SECONDS = 1
"""An edition ends sooner, when the mark moves, unless the scheduler has stopped."""


@dataclass
class _Shelf:
    edition: object = None
    expires_at: float = 0
    lists: dict[int, CachedList | None] = field(default_factory=dict)


_shelf = _Shelf()


def lists_for(feed: CachedList) -> list[CachedList] | None:
    """Return the lists that complete a feed, or None if some cannot be built just now."""
    known = _known_at(feed.edition)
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


def _known_at(edition: object) -> dict[int, CachedList | None]:
    global _shelf
    shelf = _shelf
    if edition is None:
        return {}
    if shelf.edition != edition or shelf.expires_at < time.monotonic():
        shelf = _shelf = _Shelf(edition, time.monotonic() + MOST_SECONDS)
    return shelf.lists
