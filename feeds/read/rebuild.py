"""Rebuilding lists on demand. A reader never waits for another's rebuild: it reads PostgreSQL."""

import logging
import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from core.db import routing
from core.metrics import Counter
from core.outages import is_database_outage
from feeds import metrics, queries
from feeds.store import lists
from feeds.store.lists import CachedList

MAX_AT_ONCE = 2
"""The limit per process, so that emptying Redis under load does not make every request rebuild."""
MAX_HEADS = 32
"""The gate checks each of a list's heads on every read."""

logger = logging.getLogger(__name__)
_slots = threading.BoundedSemaphore(MAX_AT_ONCE)


def feed(viewer: int, *, heads: Collection[int]) -> CachedList | None:
    newest = sorted(heads)[-MAX_HEADS:]
    built = _rebuild(
        lists.feed_keys([viewer]),
        lambda: [queries.feed_to_cache(viewer, count=settings.FEEDSITE_FEED_CAP, heads=newest)],
        metrics.FEED_REBUILDS,
    )
    return built[0] if built else None


def author_lists(authors: Sequence[int]) -> list[CachedList] | None:
    return _rebuild(
        lists.author_keys(authors),
        lambda: queries.author_lists(authors, count=settings.FEEDSITE_FEED_CAP),
        metrics.AUTHOR_REBUILDS,
    )


def _rebuild(
    keys: list[bytes], load: Callable[[], list[CachedList]], rebuilds: Counter
) -> list[CachedList] | None:
    if not _slots.acquire(blocking=False):
        return None
    try:
        return routing.on_primary(partial(_claim_and_fill, keys, load, rebuilds))
    except (OperationalError, InterfaceError) as error:
        if is_database_outage(error):
            connection.close()
        else:
            logger.warning("A list could not be rebuilt: %s", error)
        return None  # A standby, or the page's own smaller query, may still serve the page.
    finally:
        _slots.release()


def _claim_and_fill(
    keys: list[bytes], load: Callable[[], list[CachedList]], rebuilds: Counter
) -> list[CachedList] | None:
    # Claim first: the load then finds every earlier post, and delivery adds every later one.
    claim = lists.claim(keys)
    if claim is None:
        return None
    built = load()
    lists.fill(dict(zip(keys, built, strict=True)), claim=claim)
    rebuilds.add(len(built))
    return built
