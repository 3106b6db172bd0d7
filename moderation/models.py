from collections.abc import Iterable
from datetime import datetime

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Now

from accounts.models import Account
from core import ids
from core.events import EventType
from core.models import reference
from moderation.rules import PERMANENT
from posts import tags
from posts.models import Post


class ModeratedAccount(Account):
    """An account as the console shows it."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = "account"

    @property
    def suspended_permanently(self) -> bool:
        return self.suspended_until == PERMANENT


def accounts_by_id(account_ids: Iterable[int]) -> dict[int, ModeratedAccount]:
    """Return those accounts that are not erased."""
    return ModeratedAccount.objects.filter(erased_at=None).in_bulk(set(account_ids))


def _in_order(account_ids: list[int]) -> list[ModeratedAccount]:
    found = accounts_by_id(account_ids)
    return [found[account] for account in account_ids if account in found]


class ModeratedPost(Post):
    """A post as the console shows it."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = "post"

    @property
    def created_at(self) -> datetime:
        return ids.time_of(self.id)

    @property
    def all_tags(self) -> list[str]:
        return tags.of_post(self.content, self.tags)

    @property
    def mentioned(self) -> list[ModeratedAccount]:
        return _in_order(self.mentions or [])

    @property
    def is_in_a_group(self) -> bool:
        return any(one != self.author_id or self.author.is_group for one in self.timelines or ())

    @property
    def timeline_accounts(self) -> list[ModeratedAccount]:
        return _in_order(self.timelines or [])


class Inspection(Post):
    """A proxy that puts the feed inspector in the admin's index, which lists only models."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name_plural = "feed inspector"


class Verb(models.TextChoices):
    DISMISS = "dismiss", "Dismissed"
    TAKE_DOWN = "take_down", "Taken down"
    RESTORE_POST = "restore_post", "Post restored"
    DELETE_POST = "delete_post", "Deleted"
    SUSPEND = "suspend", "Suspended"
    RESTORE_ACCOUNT = "restore_account", "Account restored"
    BLOCK = "block", "Block added"
    UNBLOCK = "unblock", "Block removed"
    STRIKE_TAG = "strike_tag", "Tag struck"
    RESTORE_TAG = "restore_tag", "Tag restored"
    REMOVE_FROM_GROUP = "remove_from_group", "Taken off"
    CLOSE_CASE = "close_case", "Closed with no change"


CLOSING_ORDER = Coalesce("closed", "id", output_field=models.BigIntegerField())
"""Sorts closed cases. Those whose time of closing is unknown sort as the oldest."""


class Case(models.Model):
    """The reports on one post or account, up to a decision. A later report opens a new case."""

    account = reference(ModeratedAccount, help_text="The reported account, or the post's author.")
    post = reference(ModeratedPost, null=True)
    reporter_count = models.IntegerField(db_default=0)
    urgency = models.GeneratedField(
        expression=F("reporter_count") * 2**40 - F("id"),
        output_field=models.BigIntegerField(),
        db_persist=True,
        help_text="The queue's order: most reporters first, then the oldest.",
    )
    opened_at = models.DateTimeField(db_default=Now())
    outcome = models.TextField(choices=Verb, null=True, help_text="Null while it is open.")
    closed = models.BigIntegerField(
        null=True, help_text="An id generated when it was closed, if that is known."
    )

    class Meta:
        verbose_name_plural = "report queue"
        default_permissions = ()
        permissions = [
            ("view_console", "Can see reports, posts, accounts and the audit log"),
            ("moderate", "Can act on reports, posts and accounts"),
        ]
        indexes = [
            models.Index(fields=["urgency"], condition=Q(outcome=None), name="case_queue"),
            models.Index(CLOSING_ORDER, condition=Q(outcome__isnull=False), name="case_by_closing"),
            models.Index(fields=["account", "id"], name="case_by_account"),
            models.Index(fields=["post"], name="case_by_post"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["account"], condition=Q(outcome=None, post=None), name="case_open_account"
            ),
            models.UniqueConstraint(
                fields=["post"], condition=Q(outcome=None), name="case_open_post"
            ),
        ]

    @property
    def closed_at(self) -> datetime | None:
        return ids.time_of(self.closed) if self.closed else None


class Report(models.Model):
    case = reference(Case)
    reporter = reference(ModeratedAccount)
    reason = models.TextField()
    post_version = models.BigIntegerField(null=True, help_text="The post's `version` at the time.")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["case", "id"], name="report_by_case")]
        constraints = [models.UniqueConstraint(fields=["reporter", "case"], name="report_once")]


class StruckTag(models.Model):
    """A tag that may not trend."""

    term = models.TextField(db_collation="C", help_text="As the word index holds it.")
    tag = models.TextField(help_text="As the moderator wrote it.")

    class Meta:
        verbose_name_plural = "trending tags"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["term"], name="struck_tag_term")]


class AuditEntry(models.Model):
    """One thing that a moderator did. A trigger refuses to change or remove it."""

    at = models.DateTimeField(db_default=Now())
    moderator = models.TextField(null=True, help_text="A staff username. Null is the server key.")
    verb = models.TextField(choices=Verb)
    account = reference(
        ModeratedAccount, null=True, help_text="The account acted on, or the post's author."
    )
    tag = models.TextField(null=True, help_text="A tag that is acted on, in place of an account.")
    post = reference(ModeratedPost, null=True)
    target = reference(ModeratedAccount, null=True, help_text="The blocked account, or the group.")
    until = models.DateTimeField(null=True, help_text="The end of a suspension that has one.")
    reason = models.TextField()

    class Meta:
        verbose_name_plural = "audit log"
        default_permissions = ()
        indexes = [
            models.Index(fields=["account", "id"], name="audit_by_account"),
            models.Index(fields=["post"], name="audit_by_post"),
            models.Index(fields=["target"], name="audit_by_target"),
            models.Index(fields=["moderator", "id"], name="audit_by_moderator"),
        ]


class ModerationEvent(EventType):
    REPORT_CREATED = "report.created"
    DISMISSED = "moderation.dismiss"
    TAKEN_DOWN = "moderation.take_down"
    POST_RESTORED = "moderation.restore_post"
    POST_REMOVED = "moderation.delete_post"
    SUSPENDED = "moderation.suspend"
    ACCOUNT_RESTORED = "moderation.restore_account"
    BLOCK_IMPOSED = "moderation.block"
    BLOCK_LIFTED = "moderation.unblock"
    REMOVED_FROM_GROUP = "moderation.remove_from_group"
    CASE_CLOSED = "moderation.close_case"
