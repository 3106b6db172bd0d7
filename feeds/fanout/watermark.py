"""The delivery watermark: the id up to which every post is committed and delivered."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Greatest
from redis import RedisError

from core import ids
from core.db.sql import Statement
from core.jobs import outbox, wakeup
from core.outages import Outage, WritesRefused
from feeds import actions
from feeds.models import Site
from feeds.store import watermarks
from posts.actions import DELIVER_POST
from posts.timelines import ON_TIMELINE

MAX_REDELIVERED = 10_000
"""If more posts than this are lost, it is cheaper to rebuild feeds as they are opened."""
MAX_STALL = timedelta(seconds=10)

logger = logging.getLogger(__name__)

_DELIVERED_UP_TO = Statement(
    f"""
    SELECT least(commit_watermark, (
        SELECT min(subject) - 1 FROM core_job WHERE kind = '{DELIVER_POST}' AND NOT set_aside
    )) FROM feeds_site
    """
)
_REDELIVER = Statement(
    f"""
    WITH lost AS (
        SELECT id FROM posts_post WHERE id > $watermark AND {ON_TIMELINE} AND NOT imported
        ORDER BY id LIMIT $limit + 1
    ), queued AS (
        INSERT INTO core_job (kind, subject, priority)
        SELECT '{DELIVER_POST}', id, {outbox.BACKGROUND} FROM lost
        WHERE (SELECT count(*) FROM lost) <= $limit
    )
    SELECT count(*) <= $limit FROM lost
    """,
    watermark="bigint",
    limit="int",
)


def advance_watermarks() -> None:
    """Advance the commit and delivery watermarks. Safe to run at any time, and concurrently."""
    if commit_watermark := ids.generate_commit_watermark():
        Site.objects.update(commit_watermark=Greatest("commit_watermark", commit_watermark))
    # Read this before checking Redis for lost writes, so that the check covers these deliveries.
    delivered = _DELIVERED_UP_TO.value()
    try:
        state = watermarks.watermark_state()
    except WritesRefused:
        # The lists can still be read, so they would look current although they lack new posts.
        if commit_watermark and commit_watermark - delivered > ids.span(MAX_STALL):
            actions.bump_generation()
        raise
    if state.lost_above is not None:
        _recover(state.lost_above)
        delivered = min(delivered, _DELIVERED_UP_TO.value())
    watermarks.set_watermark(delivered, unless_changed=state)


@transaction.atomic
def _recover(watermark: int) -> None:
    """Deliver again the posts that Redis may have lost: those above the watermark that it has."""
    if watermark and _REDELIVER.value(watermark=watermark, limit=MAX_REDELIVERED):
        transaction.on_commit(wakeup.send)
    else:
        actions.bump_generation()


def discard_later_lists() -> None:
    """Have lists rebuilt if PostgreSQL was restored: they may lack posts that came back.

    It must run before a scheduler starts, because that advances the commit watermark again.
    """
    with suppress(Outage, RedisError):
        # The delivery watermark is read first. It is never set above the commit watermark.
        if watermarks.lowest_watermark() > Site.objects.get().commit_watermark:
            logger.warning(
                "PostgreSQL is older than Redis. Feeds will be rebuilt as they are read."
            )
            actions.bump_generation()
