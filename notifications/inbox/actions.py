"""Marking notifications as read, and the app's own notifications."""

import re
from typing import Annotated

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone
from msgspec import Raw, Struct, field

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import ids
from core.errors import Invalid, NotFound
from core.rate_limits import Limit, spend
from core.sealing import unseal
from core.validation import Data, check_data, described
from notifications.inbox import storing
from notifications.inbox.queries import through_purpose
from notifications.inbox.storing import Arrival
from notifications.models import Cause, Inbox, Notification, NotificationType
from posts import idempotency, targets
from posts.rules import KEY_SCHEMA, TYPE_SCHEMA, Reference, check_key, check_type

READ_LIMIT = Limit("INBOX", "changes to its inbox", "FEEDSITE_ACTIONS_PER_MINUTE")
SEND_LIMIT = Limit("NOTIFICATIONS", "notifications", "FEEDSITE_ACTIONS_PER_MINUTE")

_ID = re.compile("[0-9]{1,19}")
_TYPE = described(
    "The app's own word.", **TYPE_SCHEMA, **{"not": {"enum": [*map(str, NotificationType)]}}
)
_KEY = described("Those with one type, key and post are one item.", **KEY_SCHEMA)


class OwnNotification(Struct, forbid_unknown_fields=True):
    """It is hidden while its actor is muted or blocked, or its post cannot be seen."""

    type: Annotated[str, _TYPE]
    actor: Annotated[str, described("An account's id.")] | None = None
    post_id: Reference | None = None
    data: Data = field(default_factory=lambda: Raw(b"{}"))
    aggregate_key: Annotated[str, _KEY] | None = None

    def __post_init__(self) -> None:
        check_key(self.aggregate_key, field="aggregate_key")
        if check_type(self.type, field="type") in tuple(NotificationType):
            detail = f"`{self.type}` is one of feedsite's own types. Choose another."
            raise Invalid("invalid_field", detail, field="type")


@transaction.atomic
def mark_read_through(account: Account, through: str) -> None:
    last = unseal(through, int, purpose=through_purpose(account.id), field="through")
    spend(account.id, READ_LIMIT)
    storing.lock_inboxes([account.id])
    Inbox.objects.filter(account=account).update(read_through=Greatest("read_through", last))


@transaction.atomic
def mark_read(account: Account, notification: str) -> None:
    spend(account.id, READ_LIMIT)
    storing.lock_inboxes([account.id])
    own = Notification.objects.filter(
        id=int(notification) if _ID.fullmatch(notification) else 0, recipient=account
    )
    if not own.update(read_through=F("latest")):
        raise NotFound("notification_not_found", "The inbox has no such notification.")


@transaction.atomic
def notify(recipient: Account, given: OwnNotification, *, idempotency_key: str | None) -> int:
    """Add the app's own notification, and return the id of the item that has it."""
    storing.lock_inboxes([recipient.id])
    fingerprint = idempotency.fingerprint(given)
    if idempotency_key and (first := _sent_with(idempotency_key, to=recipient)):
        idempotency.check_same(bytes(first.fingerprint or b""), fingerprint)
        return first.notification_id
    spend(recipient.id, SEND_LIMIT)
    actor = post = None
    if given.actor is not None:
        [actor] = accounts.all_ids([given.actor], field="actor")
    if given.post_id is not None:
        post = targets.visible_target(given.post_id, field="post_id", viewer=BACKEND).id
    now = ids.generate()
    key = f"{post or ''}:{given.aggregate_key}" if given.aggregate_key else str(now)
    joins = bool(given.aggregate_key)
    arrival = Arrival(recipient.id, given.type, key, now, actor, post, can_be_joined=joins)
    [(cause, notification)] = storing.add([arrival])
    Cause.objects.filter(since=cause).update(
        data=check_data(bytes(given.data)),
        idempotency_key=idempotency_key,
        fingerprint=fingerprint if idempotency_key else None,
    )
    return notification


def _sent_with(key: str, *, to: Account) -> Cause | None:
    oldest = ids.first_at(timezone.now() - idempotency.LIFETIME)
    return Cause.objects.filter(recipient=to, idempotency_key=key, happened__gt=oldest).first()
