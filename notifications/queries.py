"""Reading the event log."""

from datetime import datetime
from typing import Annotated

from django.db import transaction
from msgspec import Struct

from accounts.erasure import handle_or_sealed, unseal_handle
from core import events, ids
from core.db.sql import PreparedStatement
from core.errors import Gone
from core.validation import described
from notifications.recipients import RECIPIENTS


class Event(Struct):
    id: str
    type: Annotated[str, described("What happened.", enum=events.all_types())]
    time: datetime
    actor_id: str | None
    account_id: str | None
    post_id: str | None
    parent_id: str | None
    recipients: list[str]


class EventPage(Struct):
    """`next` is never null: an empty page means that nothing more has happened yet."""

    items: list[Event]
    next: str


_PAGE = PreparedStatement(
    f"""
    SELECT place, e.id, type, {handle_or_sealed("actor")}, {handle_or_sealed("account")},
        post::text, coalesce(p.reply_to_id, p.repost_of_id)::text, {RECIPIENTS}
    FROM (SELECT * FROM core_event WHERE place > $past ORDER BY place LIMIT $count) e
    LEFT JOIN LATERAL (SELECT * FROM posts_post WHERE id = e.post OFFSET 0) p ON true
    LEFT JOIN LATERAL (SELECT * FROM accounts_account WHERE id = e.actor OFFSET 0) actor ON true
    LEFT JOIN LATERAL (
        SELECT * FROM accounts_account WHERE id = coalesce(e.account, p.author_id) OFFSET 0
    ) account ON true
    ORDER BY place
    """,
    past="bigint",
    count="int",
)


@transaction.atomic
def event_page(past: int | None, *, limit: int) -> EventPage:
    log = events.assign_places(limit, past=past)
    past = log.pruned if past is None else past
    if past < log.pruned:
        detail = f"Events are kept {events.LIFETIME.days} days, and some after `cursor` are gone."
        raise Gone("cursor_expired", f"{detail} Start again with no cursor.", field="cursor")
    rows = _PAGE.rows(past=past, count=limit)
    items = [
        Event(str(id_), type_, ids.time_of(id_), unseal_handle(actor), unseal_handle(other), *rest)
        for _, id_, type_, actor, other, *rest in rows
    ]
    return EventPage(items, next=str(rows[-1][0] if rows else past))
