"""Noticing that PostgreSQL has been put back to an earlier state than Redis remembers."""

import logging
from contextlib import suppress

from redis import RedisError

from core.outages import Outage
from feeds import actions
from feeds.models import Site
from feeds.store import watermarks

logger = logging.getLogger(__name__)


def discard_later_lists() -> None:
    """Have lists rebuilt if they may lack posts that a restore has brought back.

    It must run before a scheduler does, which moves the commit_watermark past the mark again.
    """
    with suppress(Outage, RedisError):
        # The mark is read first, and is never set above the commit_watermark.
        if watermarks.lowest_watermark() > Site.objects.get().commit_watermark:
            logger.warning(
                "PostgreSQL is older than Redis. Feeds will be rebuilt as they are read."
            )
            actions.bump_generation()
