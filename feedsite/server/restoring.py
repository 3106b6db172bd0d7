"""Noticing that PostgreSQL has been restored to an earlier state than that of Redis."""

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

    It must run before a scheduler starts, because that advances the commit watermark again.
    """
    with suppress(Outage, RedisError):
        # The delivery watermark is read first. It is never set above the commit watermark.
        if watermarks.lowest_watermark() > Site.objects.get().commit_watermark:
            logger.warning(
                "PostgreSQL is older than Redis. Feeds will be rebuilt as they are read."
            )
            actions.bump_generation()
