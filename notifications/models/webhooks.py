from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now


class Webhook(models.Model):
    """A URL, and its cursor on the event log."""

    name = models.TextField(unique=True)
    url = models.TextField("URL")
    types = ArrayField(models.TextField(), null=True, help_text="If null, every type.")
    secret = models.TextField(db_default="")
    old_secret = models.TextField(db_default="")
    old_secret_until = models.DateTimeField(null=True)
    is_paused = models.BooleanField(db_default=False)

    place = models.BigIntegerField(
        null=True, help_text="Events up to here are done. If null, it starts at the oldest."
    )
    since = models.BigIntegerField(db_default=0, help_text="Events with lower ids are not sent.")
    batch_end = models.BigIntegerField(
        db_default=0, help_text="The last place of the latest batch, so that a retry repeats it."
    )
    leased_until = models.DateTimeField(
        db_default=Now(), help_text="Until then, one worker is sending a batch."
    )

    not_before = models.DateTimeField(db_default=Now())
    failures = models.IntegerField(db_default=0, help_text="Since the last success.")
    last_error = models.TextField(null=True)
    last_error_at = models.DateTimeField(null=True)
    last_success_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return self.name
