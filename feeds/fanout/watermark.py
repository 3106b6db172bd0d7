"""The delivery watermark: the id up to which every post is committed and delivered."""

from datetime import timedelta

from django.db import transaction

from core import ids
from core.db.sql import Statement
from core.jobs import outbox, wakeup
from core.outages import WritesRefused
from feeds import actions
from feeds.store import watermarks
from posts.actions import DELIVER_POST
from posts.queries import ON_TIMELINE

MAX_REDELIVERED = 10_000
"""Past this many lost posts, it is cheaper to rebuild feeds as they are opened."""
MAX_STALL = timedelta(seconds=10)

_RAISE_COMMIT_WATERMARK = Statement(
    "UPDATE feeds_site SET commit_watermark = greatest(commit_watermark, $commit_watermark)",
    commit_watermark="bigint",
)
_SETTLED = Statement(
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
    """Advance the watermark. Safe to run at any time, and twice at once."""
    if commit_watermark := ids.draw_commit_watermark():
        _RAISE_COMMIT_WATERMARK.run(commit_watermark=commit_watermark)
    # Read before the check, which then covers every delivery that this counts on.
    settled = _SETTLED.value()
    try:
        state = watermarks.watermark_state()
    except WritesRefused:
        # The lists can still be read, and would go on looking current without the new posts.
        if commit_watermark and commit_watermark - settled > ids.span(MAX_STALL):
            actions.bump_generation()
        raise
    if state.lost_above is not None:
        _recover(state.lost_above)
        settled = min(settled, _SETTLED.value())
    watermarks.set_watermark(settled, unless_changed=state)


@transaction.atomic
def _recover(watermark: int) -> None:
    """Make up for the writes that Redis may have lost, which are all above the watermark it kept."""
    if watermark and _REDELIVER.value(watermark=watermark, limit=MAX_REDELIVERED):
        transaction.on_commit(wakeup.send)
    else:
        actions.bump_generation()
