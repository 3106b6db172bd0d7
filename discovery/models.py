from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Account
from posts.models import Post
from social.models import AccountEdge


class Trend(models.Model):
    """Something that several accounts have engaged with lately.

    `accounts` and `acts` are a sample of who did what, which each read checks again.
    """

    score = models.FloatField()
    counted = models.BigIntegerField(help_text="The `until` of the pass that counted it.")
    accounts = ArrayField(models.IntegerField())
    acts = ArrayField(models.BigIntegerField(), help_text="Ids of posts, or the `since` of likes.")

    class Meta:
        abstract = True


class TrendingPost(Trend):
    post = models.OneToOneField(
        Post, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )


class TrendingTag(Trend):
    term = models.TextField(db_collation="C", help_text="As the word index holds it.")
    spelling = models.TextField(help_text="The most common one.")
    account_count = models.IntegerField()
    usual = models.FloatField(help_text="How many accounts use it in a day.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term"], name="trending_tag_term")]


class PopularAccount(models.Model):
    """One of the most followed accounts of its kind."""

    account = models.OneToOneField(
        Account, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )


class Dismissal(AccountEdge):
    """An account that is never again suggested to another."""

    class Meta:
        indexes = [models.Index(fields=["target"], name="dismissal_by_target")]
