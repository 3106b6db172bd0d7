"""The settled mark: the id up to which every post is committed and delivered."""

from datetime import timedelta

from django.db import transaction

from core import ids, outbox, prompts
from core.outages import WritesRefused
from core.outbox import Kind
from core.sql import Statement
from feeds import actions, marks
from posts.queries import ON_TIMELINE

MAX_REDELIVERED = 10_000
"""Past this many lost posts, it is cheaper to rebuild feeds as they are opened."""
MAX_STALL = timedelta(seconds=10)

_RAISE_HORIZON = Statement(
    "UPDATE feeds_site SET horizon = greatest(horizon, $horizon)", horizon="bigint"
)
_SETTLED = Statement(
    f"""
    SELECT least(horizon, (
        SELECT min(subject) - 1 FROM core_job WHERE kind = '{Kind.DELIVER_POST}' AND NOT set_aside
    )) FROM feeds_site
    """
)
_REDELIVER = Statement(
    f"""
    WITH lost AS (
        SELECT id FROM posts_post WHERE id > $mark AND {ON_TIMELINE} AND NOT imported
        ORDER BY id LIMIT $limit + 1
    ), queued AS (
        INSERT INTO core_job (kind, subject, priority)
        SELECT '{Kind.DELIVER_POST}', id, {outbox.BACKGROUND} FROM lost
        WHERE (SELECT count(*) FROM lost) <= $limit
    )
    SELECT count(*) <= $limit FROM lost
    """,
    mark="bigint",
    limit="int",
)


def settle() -> None:
    """Advance the mark. Safe to run at any time, and twice at once."""
    if horizon := ids.draw_horizon():
        _RAISE_HORIZON.run(horizon=horizon)
    # Read before the check, which then covers every delivery that this counts on.
    settled = _SETTLED.value()
    try:
        state = marks.mark_state()
    except WritesRefused:
        # The lists can still be read, and would go on looking current without the new posts.
        if horizon and horizon - settled > ids.span(MAX_STALL):
            actions.raise_generation()
        raise
    if state.lost_above is not None:
        _recover(state.lost_above)
        settled = min(settled, _SETTLED.value())
    marks.set_mark(settled, unless_changed=state)


@transaction.atomic
def _recover(mark: int) -> None:
    """Make up for the writes that Redis may have lost, which are all above the mark it kept."""
    if mark and _REDELIVER.value(mark=mark, limit=MAX_REDELIVERED):
        transaction.on_commit(prompts.send)
    else:
        actions.raise_generation()
