from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from core import ids
from core.paging import PageRequest
from moderation import search
from posts import actions, word_search
from posts.models import Post
from posts.rules import Draft
from tests.factories import AccountFactory, PostFactory

pytestmark = pytest.mark.django_db


@pytest.fixture
def authors():
    return [AccountFactory.create(handle=handle) for handle in ("asha", "bram")]


def unindexed_post(**fields):
    """Return an unsaved post, whose words are left for `fill_words` to compute."""
    return PostFactory.build(words="", **fields)


def found(text, *, limit, past=None, **options):
    page = search.PostSearch.read(text).find(PageRequest(limit, past), **options)
    rest = found(text, limit=limit, past=page.last_key, **options) if page.last_key else []
    return [post.id for post in page.items] + rest


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("max_read", "limit"), [(2, 5), (6, 3), (250, 25)])
def test_paging_finds_each_match_once_however_posts_are_spread_in_time(
    authors, monkeypatch, seed, max_read, limit
):
    monkeypatch.setattr(word_search, "MAX_MATCHES_READ", max_read)
    monkeypatch.setattr(word_search, "MAX_POSTS_READ", max_read)
    random, now = Random(seed), timezone.now()
    # Bursts within a millisecond and gaps of years, from 1970 on, with some at the ends of periods.
    starts = [random.randrange(1, ids.first_at(now) >> 53) << 53 for _ in range(4)]
    spread = {start + random.choice([-1, 1]) * 2 ** random.randrange(53) for start in starts * 30}
    posts = Post.objects.bulk_create(
        unindexed_post(
            id=id_,
            author=random.choice(authors),
            content=" ".join(f"one{n}" for n in (1, 2, 9) if random.randrange(n) == 0),
            mentions=random.choice([None, [authors[0].id], [authors[1].id]]),
            taken_down_at=random.choice([None, None, now]),
        )
        for id_ in sorted({1, *starts, *spread}, reverse=True)
    )

    word_search.fill_words()

    for words in ("one1", "one9", "one2 one9", "absent"):
        matches = [post for post in posts if set(words.split()) <= set(post.content.split())]
        hers = [post for post in matches if post.author == authors[0]]
        about = [post for post in matches if post in hers or post.mentions == [authors[0].id]]
        searches = {words: matches, f"from:asha {words}": hers, f"@asha {words}": about}
        for text, expected in searches.items():
            assert found(text, limit=limit) == [post.id for post in expected]
            taken_down = [post.id for post in expected if post.taken_down_at]
            assert found(text, limit=limit, taken_down=True) == taken_down


def test_posts_dated_1970_are_not_taken_for_those_of_a_longer_period_with_their_number(authors):
    now = ids.first_at(timezone.now())
    recent, older = now - (1 << 53), now - (20 << 53)
    posts = [now, recent, older, recent >> 5, recent >> 10, recent >> 15, 1]
    Post.objects.bulk_create(
        unindexed_post(id=id_, author=authors[0], content="word") for id_ in posts
    )
    word_search.fill_words()

    for limit in range(1, len(posts)):
        assert found("word", limit=limit) == posts


@pytest.mark.parametrize(
    ("content", "searches", "misses"),
    [
        ("Привет, мир", ["привет", "МИР привет"], ["прив"]),
        ("Quel ÉTÉ", ["été", "e\u0301te\u0301"], ["ét"]),
        ("STRASSE İstanbul ΟΔΟΣ", ["straße", "istanbul", "οδος"], []),
        ("a “scam”", ["scam", "“SCAM”"], ["scams"]),
        ("scam😂 fraud™", ["scam", "fraud"], ["😂"]),
        ("sc\u200bam \uff46\uff52\uff45\uff45", ["scam", "free"], []),
        ("Bob\u2019s", ["bob", "bob's"], []),
        ("kill/die end.Spam me@a.example", ["kill", "die", "spam", "a.example"], []),
        ("今日は東京でiPhoneを買った。", ["東京", "iphone", "買った", "今"], ["京東", "大阪"]),
        ("这是一个骗局", ["骗局", "一个骗局"], ["骗子"]),
        ("사기를 조심 ระวังมิจฉาชีพ", ["사기", "มิจฉาชีพ"], []),
        ("यह धोखा है", ["धोखा"], ["धो"]),
        (
            "1\ufe0f\u20e3winner scam\xb9 caf\xe9 ILIK",
            ["winner", "scam", "cafe", "\u0131l\u0131k"],
            [],
        ),
        ("\u05e9\u05c1\u05b8\u05dc\u05d5\u05b9\u05dd", ["\u05e9\u05dc\u05d5\u05dd"], []),
        ("x" * 9_000, ["x" * 9_000], ["x"]),
    ],
    ids=range(15),
)
def test_a_published_post_is_found_by_its_words_in_any_script(authors, content, searches, misses):
    post = actions.publish(authors[0], Draft(content))

    assert [text for text in searches + misses if found(text, limit=5) == [post]] == searches


def rows_read():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables"
            " WHERE relname = 'posts_post'"
        )
        return cursor.fetchone()[0]


def test_a_search_reads_few_posts_however_many_match(authors, monkeypatch):
    monkeypatch.setattr(word_search, "MAX_MATCHES_READ", 10)
    count, hour = 4_000, 3_600_000 << ids.SEQUENCE_BITS
    Post.objects.bulk_create(
        unindexed_post(
            id=(400_000 + n) * hour,
            author=authors[n < 10],
            mentions=[authors[1].id] if n < count / 2 else None,
            content=f"always {'bygone' if n < count / 2 else 'lately'}",
        )
        for n in range(count)
    )
    word_search.fill_words()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE posts_post")

    searches = {"always": 5, "bygone": 5, "from:bram always": 5, "@bram": 5, "bygone lately": 0}
    for text, matches in searches.items():
        before = rows_read()
        assert len(search.PostSearch.read(text).find(PageRequest(5)).items) == matches
        assert rows_read() - before < count / 20, text


def test_a_search_expects_the_density_of_matches_that_it_has_just_seen(
    authors, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(word_search, "MAX_MATCHES_READ", 10)
    # Eight posts in each of 20 shortest periods, and then one in the newest.
    posts = Post.objects.bulk_create(
        unindexed_post(id=(200 << 53) + (n << 35), author=authors[0], content="word")
        for n in range(20 * 8, -1, -1)
    )
    word_search.fill_words()

    with django_assert_num_queries(3):  # The extent, and the two newest periods.
        assert word_search.newest(["word"], PageRequest(5)) == [post.id for post in posts[:6]]
