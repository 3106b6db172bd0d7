"""What a visitor finds in a new demo. These tests only read, and share one load."""

from statistics import mean

import pytest
from django.test import override_settings

from feedsite.demo import community, conversations, phrases
from feedsite.demo.community import GROUPS, PRIVATE_GROUP, READER, STAR, TOPICS
from moderation.models import Case
from posts.models import Post
from ranking import deadline
from tests.app import App, Caller
from tests.demo.helpers import as_member, load_demo, share_of_own_topic

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def demo(django_db_setup, django_db_blocker):
    with (
        django_db_blocker.unblock(),
        override_settings(FEEDSITE_PULL_ABOVE=300),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(deadline, "LIMIT_SECONDS", 5)
        app = App()
        load_demo()
        app.catch_up()
        yield app
        app.wipe()


def items(member, path, **query):
    return as_member(member).get(path, **query)["items"]


def test_every_line_of_the_texts_is_posted():
    def count(lines):
        return sum(1 + count(line.answers) for line in lines)

    written = sum(map(count, conversations.by_source().values()))
    others = len(phrases.REPORTED_POSTS) + len(phrases.PHOTO_POSTS)

    assert Post.objects.filter(repost_of=None).count() == written + others
    assert Post.objects.exclude(repost_of=None).count() > 50
    assert Post.objects.exclude(quote_of=None).count() > 10
    assert Post.objects.exclude(edited_at=None).count() > 5


@pytest.mark.parametrize("topic", TOPICS)
def test_for_you_follows_each_members_taste(topic):
    fans = community.fond_of(topic)[::8]
    others = [community.fond_of(other)[3] for other in TOPICS if other != topic]

    for_fans = mean(share_of_own_topic(member, topic) for member in fans)
    for_others = mean(share_of_own_topic(member, topic) for member in others)

    assert for_fans > 0.5
    assert for_others < 0.15


def test_each_topic_has_a_trending_tag_and_posts_trend():
    trending = {item["tag"] for item in items(READER, "/v1/trending/tags")}

    assert all(trending.intersection(tags) for tags in phrases.TAGS.values())
    assert len(items(READER, "/v1/trending/posts")) == 20


def test_suggestions_and_searches_find_something():
    reasons = {item["reason"] for item in items(READER, "/v1/me/suggestions")}

    assert reasons - {"popular"}
    assert len(items(READER, "/v1/search/posts", q="library")) > 5
    assert len(items(READER, "/v1/search/accounts", q="club", kind="group")) == 2


def test_the_reader_has_every_kind_of_notification_and_most_members_have_some():
    types = {item["type"] for item in items(READER, "/v1/me/notifications", limit=100)}
    unread = [as_member(one).get("/v1/me/notifications/unread") for one in community.members()]

    assert types >= {"like", "quote", "reply", "mention", "follow", "request"}
    assert sum(answer["count"] > 0 for answer in unread) > 0.75 * community.MEMBER_COUNT


def test_groups_have_posts_and_admins_and_one_is_private(demo):
    stranger = as_member(community.fond_of("music")[0])
    reader_as_group = Caller(demo.token(READER), PRIVATE_GROUP)

    for group in GROUPS:
        assert group not in community.members()
        assert items(READER, f"/v1/accounts/{group}/admins")
        assert len(items(READER, f"/v1/accounts/{group}/posts")) >= 7
        assert stranger.get(f"/v1/accounts/{group}")["private"] == (group == PRIVATE_GROUP)
    assert len(reader_as_group.get("/v1/me/follow-requests")["items"]) == 2


def test_private_members_have_waiting_requests():
    waiting = [len(items(one, "/v1/me/follow-requests")) for one in community.private_members()]

    assert waiting == [2] * 8


def test_one_thread_is_longer_than_a_page_and_has_direct_parents():
    [question] = items(READER, "/v1/search/posts", q="visitor", author=STAR)

    replies = items(READER, f"/v1/posts/{question['id']}/replies", limit=100)

    assert len(replies) > 20
    assert Post.objects.filter(reply_to=question["id"]).exclude(in_reply_to=None).count() > 10


def test_uploaded_pictures_have_previews_and_placeholders():
    feed = items(READER, "/v1/me/feed", order="latest")
    uploaded = [file for item in feed for file in item["media"] if file["placeholder"]]

    assert uploaded
    for file in uploaded:
        preview = Caller().call("GET", file["preview_url"])
        assert (preview.status_code, preview["Content-Type"]) == (200, "image/webp")


def test_the_moderator_has_cases():
    assert sorted(Case.objects.values_list("reporter_count", flat=True)) == [1, 2, 3]
