from django.db import models
from django.utils import timezone

from core.events import EventType


class Account(models.Model):
    """A user of the app. The API names it by `handle`. Tables and Redis use its 32-bit `id`."""

    id = models.AutoField(primary_key=True)
    handle = models.TextField(db_collation="C", help_text="The app's own id for this user.")
    name = models.TextField(db_default="")
    avatar_url = models.TextField(null=True)
    private = models.BooleanField(db_default=False)
    data = models.TextField(db_default="{}", help_text="The app's own JSON, as it was sent.")

    follower_count = models.IntegerField(db_default=0)
    following_count = models.IntegerField(db_default=0)
    post_count = models.IntegerField(db_default=0, help_text="Posts and reposts, not replies.")

    version = models.BigIntegerField(help_text="Bumped when the name or avatar changes.")
    graph_version = models.BigIntegerField(
        db_default=0, help_text="Bumped when the account's cached feed must be rebuilt."
    )

    tokens_revoked_at = models.DateTimeField(null=True)
    suspended_until = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["handle"], name="account_handle")]

    def __str__(self) -> str:
        return self.handle

    @property
    def suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()


class AccountEvent(EventType):
    ACCOUNT_ERASED = "account.erased"
