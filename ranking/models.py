from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from accounts.models import Account
from core.models import reference


class Affinity(models.Model):
    """What one account has done to another's posts. Totals are sums of `signals.growth`."""

    pk = models.CompositePrimaryKey("viewer", "author")
    viewer = reference(Account)
    author = reference(Account)
    given = models.FloatField(help_text="Likes, replies and reposts.")
    given_at = models.FloatField(help_text="The last of them, in Unix seconds, or 0.")
    hides = models.FloatField()


class Activity(models.Model):
    """An account's affinities summed in each direction, and its post count, decayed alike."""

    account = models.OneToOneField(
        Account, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    given = models.FloatField()
    given_at = models.FloatField()
    delays = models.FloatField(
        db_default=0, help_text="How old the posts were. See `ViewerActivity`."
    )
    received = models.FloatField()
    posts = models.FloatField()


class Refresh(models.Model):
    """The one row that records the progress of the latest pass over the accounts."""

    after = models.BigIntegerField(default=0, help_text="It counts ids above this one.")
    until = models.BigIntegerField(default=0, help_text="It counts ids up to this one.")
    position = models.IntegerField(null=True, help_text="The last account done. Null at the end.")
    past_changed = models.BooleanField(default=False, help_text="The next must count everything.")

    def has_counted(self, id_: int) -> bool:
        return self.position is None and not self.past_changed and self.until >= id_


class Ranker(models.Model):
    """A trained model. If no model is live, the default weights rank."""

    created_at = models.DateTimeField(db_default=Now())
    weights = models.JSONField()
    score = models.FloatField(help_text="NDCG@20 on later events that it was not trained on.")
    incumbent_score = models.FloatField(help_text="That of what was live, on the same events.")
    events = models.IntegerField(help_text="How many it was trained on.")
    held_out_events = models.IntegerField()
    is_live = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_live"], condition=Q(is_live=True), name="one_live")
        ]

    def __str__(self) -> str:
        return f"Model {self.pk}"
