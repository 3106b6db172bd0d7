from django.db import models

from accounts.models import Account
from core.events import EventType
from core.models import reference


class Follow(models.Model):
    pk = models.CompositePrimaryKey("follower", "followee")
    follower = reference(Account)
    followee = reference(Account)
    since = models.BigIntegerField(help_text="An id generated when the follow began, and unique.")

    class Meta:
        indexes = [
            models.Index(fields=["followee", "since"], include=["follower"], name="follow_audience")
        ]


class AccountEdge(models.Model):
    """A directed edge from one account to another."""

    pk = models.CompositePrimaryKey("account", "target")
    account = reference(Account)
    target = reference(Account)
    since = models.BigIntegerField(help_text="An id generated when it began, and unique.")

    class Meta:
        abstract = True


class FollowRequest(AccountEdge):
    class Meta:
        indexes = [models.Index(fields=["target", "since"], name="request_inbox")]


class Block(AccountEdge):
    class Meta:
        indexes = [
            models.Index(fields=["account", "since"], name="block_list"),
            models.Index(fields=["target", "account"], name="block_by_target"),
        ]


class Mute(AccountEdge):
    until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["account", "since"], name="mute_list"),
            models.Index(fields=["target"], name="mute_by_target"),
            models.Index(
                fields=["until"], condition=models.Q(until__isnull=False), name="mute_ending"
            ),
        ]


class GraphEvent(EventType):
    FOLLOW_CREATED = "follow.created"
    FOLLOW_DELETED = "follow.deleted"
    FOLLOWER_REMOVED = "follower.removed"
    REQUEST_CREATED = "request.created"
    REQUEST_DELETED = "request.deleted"
    REQUEST_ACCEPTED = "request.accepted"
    REQUEST_REJECTED = "request.rejected"
    BLOCK_CREATED = "block.created"
    BLOCK_DELETED = "block.deleted"
    ADMIN_ADDED = "admin.added"
    ADMIN_REMOVED = "admin.removed"
