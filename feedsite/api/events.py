"""What happened, for the app's backend to notify its users and keep in step."""

import re
from datetime import datetime

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from accounts import erased
from accounts.queries import in_good_standing
from core import events, ids, reconnecting
from core.errors import Gone, Malformed
from core.events import Type
from core.sql import Statement, exists
from feedsite.api.base import ApiView
from feedsite.api.responses import respond
from feedsite.api.schema import PAGING, describe
from posts.visibility import hidden_reason, post_rows
from social.relations import blocks, follows, mutes, requests

_CURSOR = re.compile("[0-9]{1,19}")


class Event(Struct):
    id: str
    type: Type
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


_SEES_POST = exists(f"{post_rows('e.post')} WHERE {hidden_reason()} IS NULL")
# Its row is older than the event. One that was undone and made again has a later event of its own.
_IS_OLDER = "since < e.id"
_STILL_LIKES = f"posts_like WHERE account_id = e.actor AND post_id = e.post AND {_IS_OLDER}"
_STANDS = f"""CASE type
    WHEN '{Type.LIKE_CREATED}' THEN {exists(_STILL_LIKES)}
    WHEN '{Type.FOLLOW_CREATED}' THEN {follows("e.actor", "e.account", _IS_OLDER)}
    WHEN '{Type.REQUEST_CREATED}' THEN {requests("e.actor", "e.account", _IS_OLDER)}
    WHEN '{Type.REQUEST_ACCEPTED}' THEN {follows("e.account", "e.actor", _IS_OLDER)}
    ELSE true
END"""
# Judged when the event is read, so that a block or a delete since then holds here too.
_MAY_BE_TOLD = f"""
    viewer.id <> actor.id AND {in_good_standing("viewer")} AND {in_good_standing("actor")}
    AND NOT {mutes("$viewer", "actor.id")}
    AND NOT {blocks("$viewer", "actor.id")} AND NOT {blocks("actor.id", "$viewer")}
    AND (e.post IS NULL OR {_SEES_POST}) AND {_STANDS}
""".replace("$viewer", "viewer.id")
_PAGE = Statement(
    f"""
    SELECT place, e.id, type, {erased.handle_or_sealed("actor")},
        {erased.handle_or_sealed("account")},
        post::text, coalesce(p.reply_to_id, p.repost_of_id)::text, ARRAY(
            SELECT handle FROM accounts_account viewer
            WHERE id = ANY(concerned) AND {_MAY_BE_TOLD} ORDER BY handle
        )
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


class EventsView(ApiView):
    route_get = staticmethod(reconnecting.write)  # It gives events their places.

    @describe("list_events", refuses={410: "cursor_expired"}, returns=EventPage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List what has happened, oldest first and without gaps."""
        self.require_server()
        cursor = self.query.get("cursor")
        if cursor and not (_CURSOR.fullmatch(cursor) and int(cursor) < ids.draw()):
            detail = "`cursor` is not one that this call gave."
            raise Malformed("cursor_invalid", detail, field="cursor")
        return respond(_page(int(cursor) if cursor else None, limit=self.query.limit()))


@transaction.atomic
def _page(past: int | None, *, limit: int) -> EventPage:
    log = events.place_up_to(limit, past=past)
    past = log.pruned if past is None else past
    if past < log.pruned:
        detail = f"Events are kept {events.LIFETIME.days} days, and some after `cursor` are gone."
        raise Gone("cursor_expired", f"{detail} Start again with no cursor.", field="cursor")
    rows = _PAGE.rows(past=past, count=limit)
    items = [
        Event(str(id_), type_, ids.time_of(id_), erased.reveal(actor), erased.reveal(other), *rest)
        for _, id_, type_, actor, other, *rest in rows
    ]
    return EventPage(items, next=str(rows[-1][0] if rows else past))
