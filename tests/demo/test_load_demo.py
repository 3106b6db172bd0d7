import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Account
from core import ids
from feeds.models import PulledAuthor
from feedsite.demo import community, phrases
from moderation.models import Case
from posts.models import Like, Post
from social.models import Follow
from tests.factories import AccountFactory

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

    assert Post.objects.count() == community.POST_COUNT + len(phrases.REPORTED_POSTS)
    assert Post.objects.exclude(reply_to=None).count() > 100
    assert Post.objects.exclude(repost_of=None).count() > 50
    assert ids.time_of(Post.objects.earliest("id").pk) > timezone.now() - timedelta(days=15)


def test_it_has_likes_pictures_and_reports(settings):
    settings.FEEDSITE_PULL_ABOVE = 300

    load_demo()

    assert Like.objects.filter(account__handle=community.READER).count() > 20
    assert Like.objects.values("post").distinct().count() > 500
    assert Post.objects.filter(media__0__content_type="image/svg+xml").count() > 100
    assert sorted(Case.objects.values_list("reporter_count", flat=True)) == [1, 2, 3]


def test_loading_again_changes_nothing(settings):
    settings.FEEDSITE_PULL_ABOVE = 300
    reader = load_demo()
    Follow.objects.filter(follower__handle=community.READER).delete()
    AccountFactory(handle="made-then-erased", erased_at=timezone.now())
    before = [model.objects.count() for model in (Account, Follow, Like, Post)]

    assert load_demo() == reader
    assert [model.objects.count() for model in (Account, Follow, Like, Post)] == before


@pytest.mark.parametrize("handle", ["customer", community.READER])
def test_it_refuses_a_database_with_other_accounts(handle):
    AccountFactory(handle=handle)

    with pytest.raises(CommandError, match="not the demo's"):
        load_demo()

    assert Account.objects.count() == 1


def test_it_refuses_a_demo_that_has_gained_other_accounts(settings):
    settings.FEEDSITE_PULL_ABOVE = 300
    load_demo()
    AccountFactory(handle="customer")

    with pytest.raises(CommandError, match="not the demo's"):
        load_demo()
