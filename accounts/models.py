from django.db import models
from django.utils import timezone

from core.events import EventType
from core.models import reference


class Kind(models.TextChoices):
    PERSON = "person"
    GROUP = "group"


class Posting(models.TextChoices):
    """Who may post to a group. Its admins always may."""

    MEMBERS = "members"
    ANYONE = "anyone"
    ADMINS = "admins"


class Account(models.Model):
    """A user or a group. The API names it by `handle`. Tables and Redis use its 32-bit `id`."""

    id = models.AutoField(primary_key=True)
    handle = models.TextField(db_collation="C", help_text="The app's own id for this user.")
    name = models.TextField(db_default="")
    avatar_url = models.TextField(null=True)
    private = models.BooleanField(db_default=False)
    data = models.TextField(db_default="{}", help_text="The app's own JSON, as it was sent.")
    kind = models.TextField(choices=Kind, db_default=Kind.PERSON)
    posting = models.TextField(choices=Posting, db_default=Posting.MEMBERS)
    discoverable = models.BooleanField(db_default=True)

    follower_count = models.IntegerField(db_default=0)
    following_count = models.IntegerField(db_default=0)
    post_count = models.IntegerField(db_default=0, help_text="Those on its timeline.")

    version = models.BigIntegerField(help_text="Bumped when the name, avatar or data changes.")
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
    def is_group(self) -> bool:
        return self.kind == Kind.GROUP

    @property
    def suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()


class GroupAdmin(models.Model):
    """An account that may act as a group."""

    pk = models.CompositePrimaryKey("group", "account")
    group = reference(Account)
    account = reference(Account)
    since = models.BigIntegerField(help_text="An id generated when it began, and unique.")

    class Meta:
        indexes = [models.Index(fields=["account", "since"], name="admin_by_account")]


class AccountEvent(EventType):
    ACCOUNT_ERASED = "account.erased"
