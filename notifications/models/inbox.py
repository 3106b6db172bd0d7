from enum import StrEnum

from django.db import models
from django.db.models import Q

from accounts.models import Account
from core.models import reference
from posts.models import Post


class NotificationType(StrEnum):
    """The types that feedsite makes. An app can add its own."""

    LIKE = "like"
    REPOST = "repost"
    QUOTE = "quote"
    REPLY = "reply"
    MENTION = "mention"
    FOLLOW = "follow"
    REQUEST = "request"
    REQUEST_ACCEPTED = "request_accepted"


class Inbox(models.Model):
    """Whoever adds to an inbox locks this row first, so its causes commit in their order."""

    account = models.OneToOneField(
        Account, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    latest = models.BigIntegerField(db_default=0, help_text="The `since` of its latest cause.")
    read_through = models.BigIntegerField(db_default=0, help_text="Causes up to this are read.")


class Notification(models.Model):
    """An item of an inbox. It is shown while one of its causes passes the checks."""

    id = models.BigIntegerField(primary_key=True, help_text="The `since` of its first cause.")
    recipient = reference(Account)
    type = models.TextField(db_collation="C")
    key = models.TextField(db_collation="C", help_text="Causes with one key and type are joined.")
    post = reference(Post, null=True)
    group = reference(Account, null=True, help_text="For a request that an admin gets.")
    only_actor = reference(Account, null=True, help_text="Null if others can join it.")
    latest = models.BigIntegerField(help_text="The `since` of its latest cause.")
    read_through = models.BigIntegerField(db_default=0, help_text="Causes up to this are read.")
    size = models.IntegerField(help_text="How many of its causes are `counted`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recipient", "type", "key"], name="notification_key")
        ]
        indexes = [
            models.Index(fields=["recipient", "latest"], name="notification_inbox"),
            models.Index(
                fields=["post"], condition=Q(post__isnull=False), name="notification_by_post"
            ),
        ]


class Cause(models.Model):
    """One like, reply or other act in a notification. It stays when the act is undone."""

    since = models.BigIntegerField(primary_key=True, help_text="An id generated when it arrived.")
    notification = reference(Notification)
    happened = models.BigIntegerField(help_text="The id of its event.")
    actor = reference(Account, null=True)
    recipient = reference(Account)
    type = models.TextField(db_collation="C")
    post = models.BigIntegerField(help_text="Or 0. These three repeat the notification's.")
    counted = models.BooleanField(help_text="It was not undone when a worker last looked.")
    data = models.TextField(null=True, help_text="The app's own JSON, as it was sent.")
    idempotency_key = models.TextField(null=True, db_collation="C")
    fingerprint = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["notification", "since"], name="cause_by_notification"),
            models.Index(fields=["actor", "recipient", "type", "post"], name="cause_by_act"),
            models.Index(
                fields=["recipient", "idempotency_key"],
                condition=Q(idempotency_key__isnull=False),
                name="cause_by_idempotency_key",
            ),
        ]


class InboxProgress(models.Model):
    """One row: how much of the event log is in the inboxes."""

    place = models.BigIntegerField(default=0)
