"""`feedsite audit` on groups, quotes and aggregates: each kind of damage is found and repaired."""

import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Account
from accounts.queries import get
from feeds.read.gate import MIN_REJECTED
from feeds.store import lists
from posts.models import Counter, TimelineEntry


@pytest.fixture
def club(app, pair):
    club = app.account("club", kind="group", posting="anyone")
    pair[0].follow(club)
    return club


def audit(*options):
    output = io.StringIO()
    call_command("audit", *options, stdout=output)
    return output.getvalue()


def find_and_repair():
    output = io.StringIO()
    with pytest.raises(CommandError, match=": 1 differences"):
        call_command("audit", stdout=output)
    audit("--repair")
    assert ": 0 differences" in audit()
    return output.getvalue()


def add_entry(post):
    TimelineEntry.objects.create(
        timeline=get("club"), post_id=post, author=get("author"), type="post"
    )


DAMAGE = {
    "lost entry": ("entries", lambda own: TimelineEntry.objects.all().delete()),
    "extra entry": ("entries", add_entry),
    "entry of no post": ("entries", lambda own: add_entry(1)),
    "entry's type": ("entries", lambda own: TimelineEntry.objects.update(type="swim")),
    "entry's key": ("entries", lambda own: TimelineEntry.objects.update(aggregate_key=None)),
    "entry's author": ("entries", lambda own: TimelineEntry.objects.update(author=get("reader"))),
    "quotes": ("quotes of post", lambda own: Counter.objects.update(quotes=5)),
    "posts": (
        "post_count of club",
        lambda own: Account.objects.filter(handle="club").update(post_count=0),
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_wrong_rows_are_repaired(app, pair, club, damage):
    reader, author = pair
    own = author.publish()
    post = author.publish(to=["club"], type="run", aggregate_key="k", quote_of=own)
    app.catch_up()
    entries = list(TimelineEntry.objects.values())
    assert ": 0 differences" in audit()
    words, cause = DAMAGE[damage]

    cause(own)

    assert words in find_and_repair()
    assert list(TimelineEntry.objects.values()) == entries
    assert reader.all_ids("/v1/accounts/club/posts", types="run") == [post]
    assert reader.get("/v1/accounts/club")["counts"]["posts"] == 1
    assert reader.get(f"/v1/posts/{own}")["counts"]["quotes"] == 1


def test_a_feed_that_was_built_without_a_lost_entry_is_repaired_too(app, pair, club):
    reader, author = pair
    post = author.publish(to=["club"])
    app.catch_up()
    TimelineEntry.objects.all().delete()
    assert reader.feed() == []

    audit("--repair")

    assert reader.feed() == [post]


@pytest.mark.parametrize("is_pulled", [False, True])
def test_a_groups_post_that_a_list_has_lost_is_repaired(app, pair, club, low_threshold, is_pulled):
    reader, author = pair
    for member in app.accounts("a b" if is_pulled else ""):
        member.follow(club)
    posts = []
    for _ in range(2):
        posts.insert(0, author.publish(to=["club"]))
        app.catch_up()
        assert reader.feed() == posts
    [key] = (
        lists.author_keys([get("club").id]) if is_pulled else lists.feed_keys([get("reader").id])
    )

    app.lists.rpop(key)

    assert f"{'own list of club' if is_pulled else 'feed of reader'} lacks" in find_and_repair()
    assert reader.feed() == posts


def test_lists_that_rightly_lack_posts_are_no_difference(app, pair):
    reader, author = pair
    head, *_ = [author.publish(aggregate_key="k") for _ in range(2 * MIN_REJECTED)]
    app.catch_up()
    reader.feed()
    assert lists.read(lists.feed_keys([get("reader").id]))[0].heads == [int(head)]
    assert "Checked 1 cached lists" in audit()

    author.publish(created_at="2020-01-01T00:00:00Z")
    assert "Checked 1 cached lists" in audit()

    author.delete(f"/v1/posts/{head}")
    assert "Checked 0 cached lists" in audit()
