"""Which databases the demo starts on, and what a later start changes."""

import re
from collections import Counter
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from accounts.models import Account
from core import ids
from feeds.models import PulledAuthor
from feedsite.demo import community, conversations, loading, moderator
from posts.models import Like, Post
from social.models import Follow
from tests.demo.helpers import as_member, load_demo, share_of_own_topic


@pytest.fixture(autouse=True)
def few_fans(app, settings):
    settings.FEEDSITE_PULL_ABOVE = 300


@pytest.fixture
def load_days_ago(monkeypatch):
    def load(days):
        with monkeypatch.context() as patch:
            then = timezone.now() - timedelta(days=days)
            patch.setattr(loading, "timezone", SimpleNamespace(now=lambda: then))
            load_demo()

    return load


def counts():
    return [model.objects.count() for model in (Account, Follow, Like, Post)]


def test_no_sentence_is_written_twice():
    def sentences(lines):
        for line in lines:
            yield from re.split(r"(?<=[.?!]) ", line.text)
            yield from sentences(line.answers)

    written = Counter(
        one for lines in conversations.by_source().values() for one in sentences(lines)
    )

    assert [sentence for sentence, count in written.items() if count > 1] == []


@pytest.mark.slow
def test_it_names_a_reader_who_follows_a_pulled_author(settings):
    settings.FEEDSITE_PULL_ABOVE, settings.FEEDSITE_PUSH_BELOW = 50_000, 40_000

    reader = load_demo()

    star = PulledAuthor.objects.get().account
    assert star.follower_count > 50_000
    assert star.post_count > 20
    assert Follow.objects.filter(follower__handle=reader, followee=star).exists()


@pytest.mark.slow
def test_loading_again_changes_nothing_even_if_a_visitor_made_an_account(app):
    reader = load_demo()
    Follow.objects.filter(follower__handle=community.READER).delete()
    app.account("made-from-the-docs").publish()
    before = counts()

    assert load_demo() == reader == community.READER
    assert counts() == before


@pytest.mark.slow
@pytest.mark.parametrize("days", [1, 3, 30])
def test_a_later_start_has_trends_and_tastes_and_keeps_what_a_visitor_did(app, load_days_ago, days):
    load_days_ago(days)
    reader = as_member(community.READER)
    reader.delete(f"/v1/me/following/{community.STAR}")
    app.server.delete(f"/v1/accounts/{community.fond_of('music')[1]}")
    app.server.put(f"/v1/accounts/{community.fond_of('books')[1]}", {"private": True})
    app.catch_up()

    load_demo()
    app.catch_up()

    assert len(reader.get("/v1/trending/tags")["items"]) >= 3
    assert len(reader.get("/v1/trending/posts")["items"]) >= 10
    page = reader.get("/v1/me/for-you")["items"]
    ages = sorted(timezone.now() - ids.time_of(int(item["id"])) for item in page)
    assert ages[len(ages) // 2] < timedelta(days=min(days, 3))
    assert share_of_own_topic(community.fond_of("coding")[0], "coding") > 0.3
    assert community.STAR not in reader.all_ids(f"/v1/accounts/{reader.id}/following")


def begin_like_the_first_release(app):
    """That release numbered its posts from 1, and had no groups."""
    author = app.account(community.STAR)
    author.publish(external_id="demo-2500", created_at=timezone.now().isoformat())
    User.objects.create_user(moderator.USERNAME, password=None, is_staff=True)


def test_it_starts_on_a_demo_of_the_first_release(app):
    begin_like_the_first_release(app)
    app.accounts(f"customer {community.READER}")

    assert load_demo() == community.READER


def test_it_starts_after_the_reader_was_erased(app):
    begin_like_the_first_release(app)
    app.server.delete(f"/v1/accounts/{app.account(community.READER).id}")

    assert load_demo() == community.STAR


def an_account(app):
    app.account("customer")


def an_account_with_a_members_id(app):
    app.account(community.READER).publish(external_id="demo-1")


def a_staff_user(app):
    User.objects.create_superuser("operator")


def a_staff_user_with_the_moderators_name(app):
    User.objects.create_user(moderator.USERNAME, is_staff=True)
    app.account(community.READER).publish()
    app.account("customer").publish(external_id="demo-1")


@pytest.mark.parametrize(
    "make",
    [an_account, an_account_with_a_members_id, a_staff_user, a_staff_user_with_the_moderators_name],
)
def test_it_refuses_a_database_that_did_not_begin_as_a_demo(app, make):
    make(app)
    before = counts()

    with pytest.raises(CommandError, match="did not begin as a demo"):
        load_demo()

    assert counts() == before
