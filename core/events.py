"""The log of what happened, for the app's backend. It holds ids and no content.

An event is written in the transaction of its change, and transactions commit in any order. So an
event gets its place in the log only after it has committed, when the log is next read. Then no
event can appear before a place that a reader has already passed, and writers never wait.

Places are time-ordered ids. So a database that is restored from a backup never reuses a place,
and an earlier cursor skips none of its new events.
"""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from core import ids
from core.db.sql import PreparedStatement, Statement, int_array
from core.models import EventLog

LIFETIME = timedelta(days=7)
PRUNED_AT_ONCE = 20_000


class EventType(StrEnum):
    """Each app lists its own types of event in a subclass, in its `models`."""


def all_types() -> list[str]:
    return [type_.value for of_app in EventType.__subclasses__() for type_ in of_app]


def record_sql(source: str = "", /, **columns: str) -> str:
    """Return SQL that logs an event for each row of the `source` clause, from SQL for columns."""
    return f"""
        INSERT INTO core_event (id, {", ".join(columns)})
        SELECT draw_ids(1), {", ".join(columns.values())} {source}
    """


_RECORD = PreparedStatement(
    record_sql(
        type="$type",
        actor="nullif($actor, 0)",
        account="$account",
        post="$post",
        concerned="$concerned",
        sealed_handle="$sealed_handle",
    ),
    type="text",
    actor="int",
    account="int",
    post="bigint",
    concerned="int[]",
    sealed_handle="text",
)
_PLACE = Statement(
    """
    WITH ahead AS (
        SELECT FROM core_event WHERE place > $past ORDER BY place LIMIT $count
    ), waiting AS (
        SELECT id, (SELECT draw_ids($count)) - 1 + row_number() OVER (ORDER BY id) AS place FROM (
            SELECT id FROM core_event WHERE place IS NULL
            ORDER BY id LIMIT $count - (SELECT count(*) FROM ahead)
        ) oldest
    )
    UPDATE core_event SET place = (SELECT place FROM waiting WHERE id = core_event.id)
    WHERE id = ANY(ARRAY(SELECT id FROM waiting))
    """,
    past="bigint",
    count="int",
)
_PRUNE = Statement(
    """
    WITH gone AS (
        DELETE FROM core_event WHERE id = ANY(ARRAY(
            SELECT id FROM core_event WHERE id < $before ORDER BY id LIMIT $count
        )) RETURNING place
    )
    SELECT max(coalesce(place, (SELECT draw_ids(1)))) FROM gone
    """,
    before="bigint",
    count="int",
)


def record(
    type_: EventType,
    *,
    actor: int = 0,
    account: int | None = None,
    post: int | None = None,
    concerned: Sequence[int] = (),
    sealed_handle: str | None = None,
) -> None:
    """Log a change while holding its lock. Actor 0 is the server key or a moderator."""
    _RECORD.run(
        type=type_.value,
        actor=actor,
        account=account,
        post=post,
        concerned=int_array(concerned),
        sealed_handle=sealed_handle,
    )


def assign_places(count: int, *, past: int | None) -> EventLog:
    """Lock the log until commit, and give out places until `count` events come after `past`."""
    log = _lock()
    _PLACE.run(past=log.pruned if past is None else past, count=count)
    return log


@transaction.atomic
def prune() -> None:
    log, before = _lock(), ids.first_at(timezone.now() - LIFETIME)
    # Events that nobody read share one new place, so that every older cursor detects the loss.
    if gone := _PRUNE.value(before=before, count=PRUNED_AT_ONCE):
        log.pruned = max(log.pruned, gone)
        log.save()


def _lock() -> EventLog:
    return EventLog.objects.select_for_update().get_or_create(id=1)[0]
