"""Noticing that PostgreSQL has been put back to an earlier state than Redis remembers."""

import logging
from contextlib import suppress

from redis import RedisError

from core.outages import Outage
from feeds import actions, marks
from feeds.models import Site

logger = logging.getLogger(__name__)


def discard_later_lists() -> None:
    """Have lists rebuilt if they may lack posts that a restore has brought back.

    It must run before a scheduler does, which moves the horizon past the mark again.
    """
    with suppress(Outage, RedisError):
        # The mark is read first, and is never set above the horizon.
        if marks.lowest_mark() > Site.objects.get().horizon:
            logger.warning(
                "PostgreSQL is older than Redis. Feeds will be rebuilt as they are read."
            )
            actions.raise_generation()
