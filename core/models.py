from datetime import timedelta
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now


def reference(to: Any, **options: Any) -> Any:
    """Return a foreign key with no constraint or index of its own.

    Accounts and posts become tombstones and are never removed, so a constraint is not needed.
    Its check would also lock a popular post's row for every like.
    """
    return models.ForeignKey(
        to, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+", **options
    )


class Job(models.Model):
    """A row of the outbox: work that remains to be done for a committed change."""

    kind = models.TextField()
    subject = models.BigIntegerField(help_text="The id of what the work is about.")
    priority = models.SmallIntegerField(help_text="Lower runs first.")
    position = models.BigIntegerField(db_default=0, help_text="Where the next slice resumes.")
    delay = models.DurationField(db_default=timedelta(0), help_text="Before its first slice.")
    not_before = models.DateTimeField(db_default=Now())
    failures = models.SmallIntegerField(db_default=0)
    last_error = models.TextField(db_default="")
    set_aside = models.BooleanField(db_default=False)

    class Meta:
        indexes = [
            models.Index(fields=["priority", "id"], condition=Q(set_aside=False), name="job_queue")
        ]


class RateWindow(models.Model):
    """How many writes of one kind an account has made in its current period."""

    pk = models.CompositePrimaryKey("account", "kind")
    account = models.IntegerField()
    kind = models.TextField()
    ends_at = models.DateTimeField()
    used = models.IntegerField()


class Total(models.Model):
    """The sum of one measurement over all processes and all time."""

    key = models.TextField(primary_key=True)
    value = models.FloatField()


class Event(models.Model):
    """Something that happened. The numbers are accounts' and posts' ids."""

    id = models.BigIntegerField(primary_key=True, help_text="Generated when it happened.")
    place = models.BigIntegerField(null=True, help_text="In the log. Null until it is first read.")
    post = models.BigIntegerField(null=True)
    actor = models.IntegerField(null=True)
    account = models.IntegerField(null=True, help_text="If null, the post's author.")
    concerned = ArrayField(models.IntegerField(), help_text="Who might be notified.")
    type = models.TextField()
    sealed_handle = models.TextField(
        null=True, help_text="The id of the account whose erasure this tells of, encrypted."
    )

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(place=None), name="event_unread"),
            models.Index(fields=["place"], condition=Q(place__isnull=False), name="event_place"),
            models.Index(
                fields=["account"], condition=Q(sealed_handle__isnull=False), name="event_erasure"
            ),
        ]


class EventLog(models.Model):
    """One row, which a reader locks while it gives out places."""

    pruned = models.BigIntegerField(default=0, help_text="The log starts after this place.")


class Pass(models.Model):
    """The latest pass of one kind of background work. See `core.jobs.passes`."""

    name = models.TextField(primary_key=True)
    after = models.BigIntegerField(
        default=0, help_text="The `until` of the pass before. 0 if this one was requested."
    )
    until = models.BigIntegerField(default=0, help_text="It covers ids up to this one.")
    stage = models.SmallIntegerField(null=True, help_text="Null once it has ended.")
    last_full = models.BigIntegerField(default=0, help_text="The `until` of the last full pass.")
    full_requested = models.BooleanField(default=True, help_text="The next must be full.")

    @property
    def is_full(self) -> bool:
        return self.last_full == self.until

    def has_covered(self, id_: int) -> bool:
        return self.stage is None and not self.full_requested and self.until >= id_

    def lock(self) -> None:
        """Read the row again, and lock it until commit."""
        self.refresh_from_db(from_queryset=Pass.objects.select_for_update())


class PassPart(models.Model):
    """A range of numbers that the current stage of a pass has still to cover."""

    name = models.TextField()
    after = models.BigIntegerField()
    last = models.BigIntegerField()
