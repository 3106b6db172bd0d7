from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from accounts.models import Account
from core.models import reference
from ranking.signals import Feed


class Affinity(models.Model):
    """What one account has done to another's posts. Totals are sums of `signals.growth`."""

    pk = models.CompositePrimaryKey("viewer", "author")
    viewer = reference(Account)
    author = reference(Account)
    given = models.FloatField(help_text="Likes, replies and reposts.")
    given_at = models.FloatField(help_text="The last of them, in Unix seconds, or 0.")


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


class PartnerList(models.Model):
    """The stored form of `similarity.Partners`, from which similar accounts are computed."""

    account = models.OneToOneField(
        Account, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    accounts = ArrayField(models.IntegerField())
    totals = ArrayField(models.FloatField())


class ChangedAccount(models.Model):
    """An account that the current pass of `affinity` has still to count."""

    account = models.OneToOneField(
        Account, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )


class Training(models.Model):
    """The one row with which schedulers agree on when to train, and on which of them does it."""

    not_before = models.DateTimeField(db_default=Now(), help_text="Moved on while one is training.")
    attempts = models.IntegerField(default=0, help_text="Starts since the last one that ended.")
    ended_at = models.DateTimeField(null=True)
    engagements = models.IntegerField(default=0, help_text="How many the site had at that time.")
    shortages = models.JSONField(
        default=dict, help_text="By feed, why its last training made no model."
    )


class Ranker(models.Model):
    """A trained model. If a feed has no live model, the default weights rank."""

    created_at = models.DateTimeField(db_default=Now())
    feed = models.TextField(choices=[(feed.value, feed.value) for feed in Feed], db_default="home")
    weights = models.JSONField()
    score = models.FloatField(help_text="NDCG@20 on later events that it was not trained on.")
    incumbent_score = models.FloatField(help_text="That of what was live, on the same events.")
    events = models.IntegerField(help_text="How many it was trained on.")
    held_out_events = models.IntegerField()
    won = models.BooleanField(null=True, help_text="It went live when it was trained.")
    against_default = models.BooleanField(
        null=True, help_text="The default weights were live then."
    )
    is_live = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["feed"], condition=Q(is_live=True), name="one_live_each"
            )
        ]

    def __str__(self) -> str:
        return f"Model {self.pk}"
