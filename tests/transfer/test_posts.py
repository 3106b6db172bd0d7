import json
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import Account
from core import ids
from posts.models import Counter, Post
from tests.factories import PostFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("any_batch_size")]

NOON = datetime(2024, 2, 1, 12, tzinfo=UTC)


@pytest.fixture
def import_posts(run_import):
    run_import("accounts", "id,private\nasha,\nbram,\ncleo,\nshy,true\n")
    return lambda *rows: run_import("posts", "\n".join(map(json.dumps, rows)))


def post(id_, author="asha", **fields):
    content = {} if "repost_of" in fields else {"content": "Hello"}
    return {"id": id_, "author": author, "created_at": NOON.isoformat(), **content, **fields}


def stored(external_id):
    return Post.objects.get(external_id=external_id)


def in_order():
    return list(Post.objects.order_by("id").values_list("external_id", flat=True))


def test_a_post_keeps_its_time_and_all_its_fields(import_posts):
    content = ' Two\r\nlines, "quoted"\t\\N \\. 🌱'

    result = import_posts(post(2**62 + 1, content=content, audience="Followers", data={"n": 1}))

    found = stored(str(2**62 + 1))
    assert result.error is None
    assert ids.time_of(found.pk) == NOON
    assert found.pk & ids.BACKDATED_BIT
    assert (found.content, found.audience, found.data) == (content, "followers", '{"n": 1}')
    assert (found.imported, found.media, found.author.post_count) == (True, None, 1)


def test_posts_of_one_millisecond_keep_file_order_across_batches_and_runs(import_posts):
    names = [f"p{n}" for n in range(30, 0, -1)]

    import_posts(post("early", reply_to="p20"), *map(post, names[:20]))
    import_posts(*map(post, names))

    assert in_order() == ["early", *names]
    assert {ids.time_of(found.pk) for found in Post.objects.all()} == {NOON}


def test_a_full_millisecond_refuses_more(import_posts):
    last = ids.first_at(NOON + timedelta(milliseconds=1)) - 1
    PostFactory(id=last - 1, author=Account.objects.first())

    result = import_posts(post("fits"), post("spills"))

    assert stored("fits").pk == last
    assert result.refusals == ["line 2: At most 524,288 posts can share one millisecond."]


def test_a_known_id_is_already_present(import_posts):
    PostFactory(author=Account.objects.first(), external_id="live")

    result = import_posts(post("live"), post("a"), post("a", content="Again"))

    assert result.summary == "1 added, 2 already present, 0 skipped, 0 refused"
    assert stored("a").content == "Hello"


@pytest.mark.parametrize("direction", [1, -1], ids=["oldest first", "newest first"])
def test_replies_and_reposts_point_at_the_first_post_in_any_order(import_posts, direction):
    rows = [
        post("first"),
        post("reply", "bram", reply_to="first"),
        post("deeper", "cleo", reply_to="reply"),
        post("deepest", "bram", reply_to="deeper"),
        post("repost", "bram", repost_of="first"),
        post("re-repost", "cleo", repost_of="repost"),
        post("under-repost", "cleo", reply_to="re-repost"),
    ][::direction]

    result = import_posts(*rows)
    again = import_posts(*rows)

    first = stored("first")
    assert result.summary == "7 added, 0 already present, 0 skipped, 0 refused"
    assert again.summary == "0 added, 7 already present, 0 skipped, 0 refused"
    assert Post.objects.filter(reply_to=first).count() == 4
    assert Post.objects.filter(repost_of=first).count() == 2
    assert list(Counter.objects.values_list("post", "replies", "reposts")) == [(first.pk, 4, 2)]
    post_counts = dict(Account.objects.values_list("handle", "post_count"))
    assert post_counts == {"asha": 1, "bram": 1, "cleo": 1, "shy": 0}


def test_an_account_reposts_a_post_once(import_posts):
    result = import_posts(post("a"), *(post(n, "bram", repost_of="a") for n in "xyz"))

    assert result.summary == "2 added, 0 already present, 2 skipped, 0 refused"
    assert Post.objects.filter(repost_of=stored("a")).count() == 1
    assert Counter.objects.get().reposts == 1


def test_only_public_posts_of_public_accounts_are_reposted(import_posts):
    result = import_posts(
        post("narrow", audience="followers"),
        post("private", "shy"),
        post("x", "bram", repost_of="narrow"),
        post("y", "bram", repost_of="private"),
    )

    assert ["cannot be reposted" in refusal for refusal in result.refusals] == [True, True]
    assert in_order() == ["narrow", "private"]


def test_a_deleted_post_stays_deleted_and_gets_no_replies(import_posts):
    import_posts(post("a"))
    Post.objects.update(deleted_at=timezone.now())

    result = import_posts(post("a"), post("b", reply_to="a"))

    assert result.refusals == ["line 2: Post 'a' was deleted."]
    assert Post.objects.get().deleted_at


def test_replies_that_lead_to_no_post_are_refused(import_posts):
    result = import_posts(
        post("a", reply_to="b"), post("b", reply_to="a"), post("c", repost_of="absent"), post("d")
    )

    assert result.summary == "1 added, 0 already present, 0 skipped, 3 refused"
    assert result.refusals[2].startswith("line 3: `repost_of` names post 'absent'")


def test_an_erased_account_gets_no_posts(import_posts):
    Account.objects.filter(handle="asha").update(erased_at=timezone.now())

    assert import_posts(post("a")).refusals == ["line 1: Account 'asha' was erased."]


def test_a_post_dated_next_year_is_refused_but_clock_skew_is_not(import_posts):
    now = timezone.now()

    result = import_posts(
        post("skewed", created_at=(now + timedelta(minutes=1)).isoformat()),
        post("next-year", created_at=(now + timedelta(days=365)).isoformat()),
    )

    [refusal] = result.refusals
    assert refusal.startswith("line 2: `created_at`")
    assert refusal.endswith("which is in the future.")
    assert result.error
    assert in_order() == ["skewed"]


@pytest.mark.parametrize(
    "media",
    [
        ["https://example.com/a.png?w=1,2", {"url": "http://example.com/b"}],
        "https://example.com/a.png?w=1,2 http://example.com/b",
        '{"https://example.com/a.png?w=1,2",http://example.com/b}',
    ],
)
def test_media_urls_are_kept(import_posts, media):
    import_posts(post("a", content=None, media=media))

    unknown = {"width": None, "height": None, "alt": ""}
    assert stored("a").media == [
        {"url": "https://example.com/a.png?w=1,2", "content_type": "image/png", **unknown},
        {"url": "http://example.com/b", "content_type": None, **unknown},
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": None}, "`id` is empty"),
        ({"id": "x" * 201}, "`id` has 201 characters"),
        ({"author": "nobody"}, "There is no account 'nobody'"),
        ({"content": " "}, "needs `content` or `media`"),
        ({"content": "x" * 10_001}, "`content` has 10,001 characters"),
        ({"content": "\0"}, "NUL"),
        ({"content": "\ud800"}, "JSON"),
        ({"content": {"text": "Hi"}}, "`content` cannot be an object"),
        ({"audience": "friends"}, "neither public nor followers"),
        ({"repost_of": "good"}, "no `content` or `media` of its own"),
        ({"repost_of": "good", "reply_to": "good"}, "cannot have both"),
        ({"data": {"text": "x" * 20_000}}, "`data` has"),
        ({"media": ["javascript:run()"]}, "`media` must be an http"),
        ({"media": ["https://example.com/a"] * 11}, "`media` has 11 entries"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(import_posts, fields, cause):
    result = import_posts(post("good"), post("bad") | fields)

    [refusal] = result.refusals
    assert refusal.startswith("line 2: ")
    assert cause in refusal
    assert in_order() == ["good"]


@pytest.mark.parametrize("same_file", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "refused"),
    [
        ({}, {"audience": "followers"}, 1),
        ({}, {"except": ["bram"]}, 1),
        ({"except": ["bram"]}, {"except": ["bram", "cleo"]}, 1),
        ({}, {"audience": "followers", "reply_to": "absent"}, 1),
        ({"audience": "followers", "except": ["bram"]}, {}, 0),
        ({"audience": "followers"}, {"audience": "followers"}, 0),
        ({"except": ["bram", "cleo"]}, {"except": ["cleo"]}, 0),
    ],
)
def test_a_known_id_is_refused_if_its_row_is_less_visible(
    import_posts, first, second, refused, same_file
):
    if not same_file:
        import_posts(post("a", **first))

    result = import_posts(post("a", **first), post("a", **second))

    assert ["delete it" in refusal for refusal in result.refusals] == [True] * refused
    assert f" {2 - same_file - refused} already present" in result.summary
