from django.db import models

from accounts.models import Account
from core.models import reference


class Follow(models.Model):
    pk = models.CompositePrimaryKey("follower", "followee")
    follower = reference(Account)
    followee = reference(Account)
    since = models.BigIntegerField(help_text="An id drawn when the follow began; none is shared.")

    class Meta:
        indexes = [
            models.Index(fields=["followee", "since"], include=["follower"], name="follow_audience")
        ]


class Stance(models.Model):
    """Something that one account holds towards another."""

    pk = models.CompositePrimaryKey("account", "target")
    account = reference(Account)
    target = reference(Account)
    since = models.BigIntegerField(help_text="An id drawn when it began; none is shared.")

    class Meta:
        abstract = True


class FollowRequest(Stance):
    class Meta:
        indexes = [models.Index(fields=["target", "since"], name="request_inbox")]


class Block(Stance):
    class Meta:
        indexes = [
            models.Index(fields=["account", "since"], name="block_list"),
            models.Index(fields=["target", "account"], name="block_by_target"),
        ]


class Mute(Stance):
    until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["account", "since"], name="mute_list"),
            models.Index(fields=["target"], name="mute_by_target"),
        ]
