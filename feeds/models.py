from django.db import models

from accounts.models import Account


class Site(models.Model):
    """The one row of state that all feeds share."""

    generation = models.BigIntegerField(help_text="Lists built in an earlier one are stale.")
    commit_watermark = models.BigIntegerField(
        help_text="Every post at or below this id is committed."
    )


class PulledAuthor(models.Model):
    """An author whose posts readers merge in, because there are too many feeds to write."""

    account = models.OneToOneField(Account, models.DO_NOTHING, primary_key=True, related_name="+")
    still_pushed = models.BooleanField(help_text="Some followers' feeds do not pull them yet.")
