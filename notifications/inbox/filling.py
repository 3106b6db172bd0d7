"""Filling the inboxes from the event log, in batches, so that a like does no more work."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Q

from accounts.models import Account, AccountEvent
from core import events, ids
from core.db.sql import Statement
from core.jobs import outbox
from core.models import Event, Job
from core.redis import news
from moderation.models import ModerationEvent
from notifications.inbox import rules, storing
from notifications.inbox.storing import Arrival
from notifications.models import InboxProgress, Notification, NotificationType
from posts.actions import SMALL_AUDIENCE, delivery_priority
from posts.models import PostEvent
from social.models import GraphEvent

FILL_INBOXES = outbox.JobKind("fill_inboxes", durable=True, stall_seconds=30)
PRIORITY = delivery_priority(followers=SMALL_AUDIENCE + 1)
"""So a long backlog of events does not delay the posts of small authors."""
BATCH_SIZE = 500

_TYPES: dict[str, NotificationType] = {
    PostEvent.LIKE_CREATED: NotificationType.LIKE,
    PostEvent.REPOST_CREATED: NotificationType.REPOST,
    PostEvent.QUOTE_CREATED: NotificationType.QUOTE,
    PostEvent.REPLY_CREATED: NotificationType.REPLY,
    PostEvent.MENTION_CREATED: NotificationType.MENTION,
    GraphEvent.FOLLOW_CREATED: NotificationType.FOLLOW,
    GraphEvent.REQUEST_CREATED: NotificationType.REQUEST,
    GraphEvent.REQUEST_ACCEPTED: NotificationType.REQUEST_ACCEPTED,
}
_ONCE = (*rules.UNDOABLE, NotificationType.MENTION)
"""Doing one of these again does not notify again."""
_CHANGES_WHAT_ANYONE_SEES = {
    AccountEvent.ACCOUNT_ERASED,
    ModerationEvent.SUSPENDED,
    ModerationEvent.ACCOUNT_RESTORED,
    ModerationEvent.TAKEN_DOWN,
    ModerationEvent.POST_RESTORED,
}
_DELETIONS = {PostEvent.POST_DELETED, PostEvent.REPLY_DELETED, PostEvent.REPOST_DELETED}
_HIDES_NO_POST = {PostEvent.LIKE_CREATED, PostEvent.LIKE_DELETED, *_TYPES, PostEvent.POST_CREATED}


class _Event(NamedTuple):
    place: int
    id: int
    type: str
    actor: int | None
    account: int | None
    concerned: list[int]
    post: int | None
    author: int | None
    thread: int | None
    quoted: int | None
    original: int | None
    original_author: int | None


class _Act(NamedTuple):
    """What identifies a cause that notifies only once."""

    actor: int | None
    recipient: int | None
    type: str
    post: int


_EVENTS = Statement(
    """
    SELECT place, e.id, e.type, actor, account, concerned, post, p.author_id, p.reply_to_id,
        p.quote_of_id, p.repost_of_id, (SELECT author_id FROM posts_post WHERE id = p.repost_of_id)
    FROM (SELECT * FROM core_event WHERE place > $past ORDER BY place LIMIT $count) e
    LEFT JOIN LATERAL (SELECT * FROM posts_post WHERE id = e.post OFFSET 0) p ON true
    ORDER BY place
    """,
    past="bigint",
    count="int",
)
_CAUSES_OF_ACTS = """json_array_elements($acts) act, LATERAL (
    SELECT * FROM notifications_cause WHERE (actor_id, recipient_id, type, post)
        = ((act->>0)::int, (act->>1)::int, act->>2, (act->>3)::bigint) OFFSET 0
) c"""
_KNOWN = Statement(f"SELECT actor_id, recipient_id, type, post FROM {_CAUSES_OF_ACTS}", acts="json")


def _recount(causes: str) -> Statement:
    return Statement(
        f"""
        WITH changed AS (
            UPDATE notifications_cause SET counted = NOT counted WHERE since = ANY(ARRAY(
                SELECT since FROM {causes} WHERE counted <> {rules.IS_NOT_UNDONE}
            )) RETURNING notification_id, CASE WHEN counted THEN 1 ELSE -1 END AS change
        )
        UPDATE notifications_notification n
        SET size = size + (SELECT sum(change) FROM changed WHERE notification_id = n.id)
        WHERE id = ANY(ARRAY(SELECT notification_id FROM changed))
        """,
        acts="json",
    )


_RECOUNT = _recount(_CAUSES_OF_ACTS)


def recount_all() -> None:
    """Call this after an import of a site, which lacks the events that were not yet handled."""
    _recount("notifications_cause c").run()
    InboxProgress.objects.get_or_create(id=1)  # Reads need it to find the events not yet handled.


def schedule() -> None:
    """Record a job if there are new events. The scheduler calls this."""
    place = InboxProgress.objects.values_list("place", flat=True).first() or 0
    is_behind = any(Event.objects.filter(q).exists() for q in (Q(place=None), Q(place__gt=place)))
    if is_behind and not Job.objects.filter(kind=FILL_INBOXES).exists():
        with transaction.atomic():
            outbox.record(FILL_INBOXES, 0, priority=PRIORITY)


def fill_next(_subject: int, _position: int) -> int | None:
    """Handle one batch of events, and wake the streams that they may concern."""
    progress, _ = InboxProgress.objects.select_for_update().get_or_create(id=1)
    events.assign_places(BATCH_SIZE, past=progress.place)
    batch = [_Event(*row) for row in _EVENTS.rows(past=progress.place, count=BATCH_SIZE)]
    if not batch:
        return None
    arrivals = _without_erased([arrival for event in batch for arrival in _arrivals(event)])
    acts = {act for event in batch if (act := _undoable_act(event))}
    storing.lock_inboxes(
        {one.recipient for one in arrivals} | {act.recipient for act in acts if act.recipient}
    )
    storing.add(_not_yet_known(arrivals))
    _RECOUNT.run(acts=msgspec.json.encode(acts).decode())
    storing.schedule_removal([e.post for e in batch if e.post and e.type in _DELETIONS])
    news.send_on_commit(_news_of(batch))
    progress.place = batch[-1].place
    progress.save()
    return 0 if len(batch) == BATCH_SIZE else None


def _arrivals(event: _Event) -> Iterator[Arrival]:
    if (type_ := _TYPES.get(event.type)) is None:
        return
    post = event.original if type_ is NotificationType.REPOST else event.post
    # The likes of one post are joined, as are its reposts, and the follows of one day.
    key = ids.time_of(event.id).date() if type_ is NotificationType.FOLLOW else post or event.id
    for recipient in dict.fromkeys(event.concerned):
        if recipient != event.actor:
            is_for_admin = type_ is NotificationType.REQUEST and recipient != event.account
            group = event.account if is_for_admin else None
            joins = type_ in rules.UNDOABLE
            yield Arrival(recipient, type_, str(key), event.id, event.actor, post, group, joins)


def _undoable_act(event: _Event) -> _Act | None:
    """Return the like, repost or follow that the event may have made or ended."""
    if event.type in (PostEvent.LIKE_CREATED, PostEvent.LIKE_DELETED):
        return _Act(event.actor, event.author, NotificationType.LIKE, event.post or 0)
    if event.original:
        return _Act(event.author, event.original_author, NotificationType.REPOST, event.original)
    if event.type in (GraphEvent.FOLLOW_CREATED, GraphEvent.FOLLOW_DELETED):
        return _Act(event.actor, event.account, NotificationType.FOLLOW, 0)
    if event.type in (GraphEvent.FOLLOWER_REMOVED, GraphEvent.REQUEST_ACCEPTED):
        return _Act(event.account, event.actor, NotificationType.FOLLOW, 0)
    return None


def _without_erased(arrivals: list[Arrival]) -> list[Arrival]:
    named = {account for one in arrivals for account in (one.actor, one.recipient) if account}
    erased = set(
        Account.objects.filter(id__in=named).exclude(erased_at=None).values_list("id", flat=True)
    )
    return [one for one in arrivals if erased.isdisjoint((one.actor, one.recipient))]


def _not_yet_known(arrivals: list[Arrival]) -> list[Arrival]:
    acts = [_Act(one.actor, one.recipient, one.type, one.post or 0) for one in arrivals]
    once = [act for act in acts if act.type in _ONCE]
    known, new = set(_KNOWN.rows(acts=msgspec.json.encode(once).decode())), []
    for arrival, act in zip(arrivals, acts, strict=True):
        if act not in known:
            new.append(arrival)
        if act.type in _ONCE:
            known.add(act)
    return new


def _news_of(batch: list[_Event]) -> news.News:
    """Name the posts that have changed, and the accounts whose inboxes may show less or more."""
    posts = {post for e in batch for post in (e.post, e.thread, e.quoted, e.original) if post}
    accounts = {account for e in batch for account in (e.actor, e.account) if account}
    changed = [e.post for e in batch if e.post and e.type not in _HIDES_NO_POST]
    accounts.update(
        Notification.objects.filter(post__in=changed).values_list("recipient", flat=True)
    )
    everyone = any(event.type in _CHANGES_WHAT_ANYONE_SEES for event in batch)
    return news.News(accounts=list(accounts), posts=list(posts), everyone=everyone)
