"""Reading the event log."""

from typing import Annotated

from django.db import transaction
from msgspec import Struct

from accounts.erasure import handle_or_sealed, unseal_handle
from core import events, ids
from core.db.sql import PreparedStatement, Row
from core.errors import Gone
from core.models import EventLog
from core.validation import Time, described
from notifications.recipients import RECIPIENTS

MAX_SCANNED = 500


class Event(Struct):
    id: str
    type: Annotated[str, described("What happened.", enum=events.all_types())]
    time: Time
    actor_id: str | None
    account_id: str | None
    post_id: str | None
    parent_id: str | None
    recipients: list[str]


class EventPage(Struct):
    """`next` is never null: an empty page means that nothing more has happened yet."""

    items: list[Event]
    next: str


def _described(rows: str) -> str:
    return f"""
    SELECT place, e.id, e.type, {handle_or_sealed("actor")}, {handle_or_sealed("account")},
        post::text, coalesce(p.reply_to_id, p.repost_of_id)::text, {RECIPIENTS}
    FROM ({rows}) e
    LEFT JOIN LATERAL (SELECT * FROM posts_post WHERE id = e.post OFFSET 0) p ON true
    LEFT JOIN LATERAL (SELECT * FROM accounts_account WHERE id = e.actor OFFSET 0) actor ON true
    LEFT JOIN LATERAL (
        SELECT * FROM accounts_account WHERE id = coalesce(e.account, p.author_id) OFFSET 0
    ) account ON true
    ORDER BY place
    """


_AFTER = "core_event WHERE place > $past"
_IS_WANTED = "(id > $since AND ($types IS NULL OR type = ANY($types)))"
_TYPES = {"past": "bigint", "end": "bigint", "since": "bigint", "count": "int", "types": "text[]"}
_PAGE = PreparedStatement(
    _described(f"SELECT * FROM {_AFTER} ORDER BY place LIMIT $count"), **_TYPES
)
_BETWEEN = PreparedStatement(
    _described(
        f"SELECT * FROM {_AFTER} AND place <= $end AND {_IS_WANTED} ORDER BY place LIMIT $count"
    ),
    **_TYPES,
)
_SCAN = PreparedStatement(
    f"SELECT place, {_IS_WANTED} FROM {_AFTER} ORDER BY place LIMIT $count", **_TYPES
)


@transaction.atomic
def event_page(past: int | None, *, limit: int) -> EventPage:
    log = events.assign_places(limit, past=past)
    past = log.pruned if past is None else past
    if past < log.pruned:
        detail = f"Events are kept {events.LIFETIME.days} days, and some after `cursor` are gone."
        raise Gone("cursor_expired", f"{detail} Start again with no cursor.", field="cursor")
    rows = _PAGE.rows(past=past, count=limit)
    return EventPage(list(map(_event, rows)), next=str(rows[-1][0] if rows else past))


def pruned_place() -> int:
    return EventLog.objects.values_list("pruned", flat=True).first() or 0


def scan(past: int, *, types: list[str] | None, since: int, limit: int) -> tuple[int, bool]:
    """Return where a batch of up to `limit` wanted events ends, and whether more may follow."""
    count = MAX_SCANNED if types or since else limit
    with transaction.atomic():
        events.assign_places(count, past=past)
    rows = _SCAN.rows(past=past, count=count, types=types, since=since)
    wanted = [place for place, is_wanted in rows if is_wanted]
    if len(wanted) >= limit:
        return wanted[limit - 1], True
    return rows[-1][0] if rows else past, len(rows) == count


def events_between(past: int, end: int, *, types: list[str] | None, since: int) -> list[Event]:
    """Return the wanted events of a range that `scan` gave. It does not lock the log."""
    rows = _BETWEEN.rows(past=past, end=end, types=types, since=since, count=MAX_SCANNED)
    return list(map(_event, rows))


def _event(row: Row) -> Event:
    _, id_, type_, actor, other, *rest = row
    return Event(
        str(id_), type_, ids.time_of(id_), unseal_handle(actor), unseal_handle(other), *rest
    )
