import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Account
from core import ids
from feeds.models import PulledAuthor
from feedsite.demo import community
from posts.models import Post
from social.models import Follow

pytestmark = pytest.mark.django_db


def load_demo():
    stdout = io.StringIO()
    call_command("load_demo", stdout=stdout)
    return stdout.getvalue()


def test_it_names_a_reader_who_follows_a_pulled_author(settings):
    settings.FEEDSITE_PULL_ABOVE, settings.FEEDSITE_PUSH_BELOW = 50_000, 40_000

    [reader] = load_demo().splitlines()

    star = PulledAuthor.objects.get().account
    assert star.follower_count > 50_000
    assert star.post_count > 20
    assert Follow.objects.filter(follower__handle=reader, followee=star).exists()


def test_it_fills_two_weeks_with_posts_replies_and_reposts(settings):
    settings.FEEDSITE_PULL_ABOVE = 300

    load_demo()

    assert Post.objects.count() == community.POST_COUNT
    assert Post.objects.exclude(reply_to=None).count() > 100
    assert Post.objects.exclude(repost_of=None).count() > 50
    assert ids.time_of(Post.objects.earliest("id").pk) > timezone.now() - timedelta(days=15)


def test_loading_again_changes_nothing(settings):
    settings.FEEDSITE_PULL_ABOVE = 300
    reader = load_demo()
    Follow.objects.filter(follower__handle=community.READER).delete()
    Account.objects.create(handle="made-while-trying-it", version=1)
    before = [model.objects.count() for model in (Account, Follow, Post)]

    assert load_demo() == reader
    assert [model.objects.count() for model in (Account, Follow, Post)] == before


def test_it_refuses_a_database_with_other_accounts():
    Account.objects.create(handle="customer", version=1)

    with pytest.raises(CommandError, match="not the demo's"):
        load_demo()

    assert Account.objects.count() == 1
