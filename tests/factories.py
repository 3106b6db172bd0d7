"""Rows for tests that need a state which no call can make, or more rows than calls make quickly.

They keep no counts and record no jobs. For anything that an app can do, use `tests.app`.
"""

import factory
from django.contrib.auth.models import User
from factory.django import DjangoModelFactory

from accounts.models import Account
from core import ids
from core.models import Job
from posts import words
from posts.actions import DELIVER_POST
from posts.models import Post
from ranking.models import Ranker
from social.models import Follow


class AccountFactory(DjangoModelFactory):
    class Meta:
        model = Account

    handle = factory.Sequence("account{}".format)
    version = factory.LazyFunction(ids.generate)


class FollowFactory(DjangoModelFactory):
    class Meta:
        model = Follow

    follower = factory.SubFactory(AccountFactory)
    followee = factory.SubFactory(AccountFactory)
    since = factory.LazyFunction(ids.generate)


class PostFactory(DjangoModelFactory):
    class Meta:
        model = Post

    id = factory.LazyFunction(ids.generate)
    author = factory.SubFactory(AccountFactory)
    content = "Hello"
    words = factory.LazyAttribute(lambda post: words.to_index(post.content))


class JobFactory(DjangoModelFactory):
    class Meta:
        model = Job

    kind = DELIVER_POST
    subject = 1
    priority = 1


class RankerFactory(DjangoModelFactory):
    class Meta:
        model = Ranker

    weights = factory.Dict({})
    score = 0.5
    incumbent_score = 0.4
    events = 100
    held_out_events = 25


class StaffFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence("staff{}".format)
    is_staff = True
