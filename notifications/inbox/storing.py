"""Adding causes to inboxes, and removing old notifications."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.utils import timezone

from core import ids
from core.db.sql import Statement, int_array
from core.jobs import outbox
from core.redis import news
from notifications.inbox import rules
from notifications.models import Cause, Notification

PRUNE_INBOXES = outbox.JobKind("prune_inboxes", heavy=True, optional=True)
REMOVE_FOR_POST = outbox.JobKind("remove_notifications", heavy=True)
REMOVED_AT_ONCE = 1_000


@dataclass(frozen=True)
class Arrival:
    """A new cause, with the fields of the notification that it starts or joins."""

    recipient: int
    type: str
    key: str
    happened: int
    actor: int | None
    post: int | None = None
    group: int | None = None
    can_be_joined: bool = False


_LOCK = Statement(
    """
    INSERT INTO notifications_inbox AS inbox (account_id)
    SELECT DISTINCT unnest($accounts) ORDER BY 1
    ON CONFLICT (account_id) DO UPDATE SET latest = inbox.latest WHERE false
    """,
    accounts="int[]",
)
_ADD = Statement(
    """
    WITH arrival AS (
        SELECT (SELECT draw_ids($count)) + row_number() OVER () - 1 AS since, *
        FROM json_to_recordset($arrivals) AS listed(
            recipient int, type text, key text, happened bigint, actor int, post bigint,
            "group" int, can_be_joined bool
        )
    ), notification AS (
        INSERT INTO notifications_notification AS n
            (id, recipient_id, type, key, post_id, group_id, only_actor_id, latest, size)
        SELECT min(since), recipient, type, key, min(post), min("group"),
            min(actor) FILTER (WHERE NOT can_be_joined), max(since), count(*)
        FROM arrival GROUP BY recipient, type, key
        ON CONFLICT (recipient_id, type, key) DO UPDATE
        SET latest = excluded.latest, size = n.size + excluded.size
        RETURNING id, recipient_id AS recipient, type, key
    ), inbox AS (
        UPDATE notifications_inbox
        SET latest = (SELECT max(since) FROM arrival WHERE recipient = account_id)
        WHERE account_id = ANY(ARRAY(SELECT recipient FROM arrival))
    )
    INSERT INTO notifications_cause
        (since, notification_id, happened, actor_id, recipient_id, type, post, counted)
    SELECT since, id, happened, actor, recipient, type, coalesce(post, 0), true
    FROM arrival JOIN notification USING (recipient, type, key)
    RETURNING since, notification_id
    """,
    arrivals="json",
    count="int",
)
_REMOVE_CAUSES = Statement(
    """
    WITH removed AS (
        DELETE FROM notifications_cause WHERE since = ANY($causes)
        RETURNING notification_id, counted
    )
    UPDATE notifications_notification n
    SET size = size - (SELECT count(*) FROM removed WHERE notification_id = n.id AND counted)
    WHERE id = ANY(ARRAY(SELECT notification_id FROM removed)) RETURNING id
    """,
    causes="bigint[]",
)
_REMOVE_EMPTY = Statement(
    """
    DELETE FROM notifications_notification n WHERE id = ANY($ids)
    AND NOT EXISTS (SELECT FROM notifications_cause WHERE notification_id = n.id OFFSET 0)
    """,
    ids="bigint[]",
)


def lock_inboxes(accounts: Collection[int]) -> None:
    """Lock them until commit, before any change to their notifications, and then wake streams."""
    _LOCK.run(accounts=int_array(list(accounts)))
    news.send_on_commit(news.News(accounts=list(accounts)))


def add(arrivals: Sequence[Arrival]) -> list[tuple[int, ...]]:
    """Return the `since` and the notification of each new cause. Hold the inboxes' locks."""
    if not arrivals:
        return []
    return _ADD.rows(arrivals=msgspec.json.encode(arrivals).decode(), count=len(arrivals))


@transaction.atomic
def remove_causes(**where: object) -> int:
    """Remove a batch of causes, and any notification that is left with none. Return how many."""
    found = dict(Cause.objects.filter(**where).values_list("since", "recipient")[:REMOVED_AT_ONCE])
    if found:
        lock_inboxes(set(found.values()))
        changed = _REMOVE_CAUSES.rows(causes=int_array(list(found)))
        _REMOVE_EMPTY.run(ids=int_array([notification for (notification,) in changed]))
    return len(found)


def schedule_removal(deleted_posts: Sequence[int]) -> None:
    posts = Notification.objects.filter(post__in=deleted_posts).values_list("post", flat=True)
    for post in posts.distinct():
        outbox.record(REMOVE_FOR_POST, post)


def remove_for_post(post: int, _position: int) -> int | None:
    """Remove a batch of a deleted post's notifications. The app's `data` may repeat its text."""
    return 0 if remove_causes(notification__post=post) else None


def schedule_pruning() -> None:
    with transaction.atomic():
        outbox.record_once(PRUNE_INBOXES, 0)


def prune(_subject: int, position: int) -> int | None:
    """Remove a batch of the notifications that are no longer shown because of their age."""
    oldest = ids.first_at(timezone.now() - rules.LIFETIME)
    old = Notification.objects.filter(id__range=(position, oldest), latest__lt=oldest)
    batch = list(old.order_by("id").values_list("id", flat=True)[:REMOVED_AT_ONCE])
    # A cause that joins one meanwhile is newer, and stays.
    return batch[0] if remove_causes(notification__in=batch, since__lt=oldest) else None
