"""Trending tags: counting the accounts that use a tag, and checking them on a read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from core.db.sql import PreparedStatement, Statement, exists, int_array
from discovery.models import TrendingTag
from discovery.rules import IS_DISCOVERABLE, is_public, may_find
from discovery.trends.rules import MAX_KEPT, MIN_ACCOUNTS, WINDOW, freshness, window_start
from posts import tags
from posts.models import Post
from posts.word_search import with_term_sql

USUAL_DAYS = 7
SAMPLE_SIZE = 200
"""The posts that are kept of each tag. A read checks about this many, for all tags together."""
MIN_CHECKED = 10
"""The fewest that it checks of each tag."""


class Trending(NamedTuple):
    id: int
    spelling: str
    accounts: int


def _is_unusual(accounts: str) -> str:
    """A count that varies by chance is seldom two standard deviations above its mean."""
    return f"{accounts} >= usual + 2 * sqrt(usual)"


def _public_uses(*, after: str, until: str) -> str:
    uses = with_term_sql("$term", after=after, until=until)
    return f"({uses} OFFSET 0) used WHERE {is_public('used.id', IS_DISCOVERABLE)}"


_CANDIDATES = Statement(
    f"""
    SELECT term FROM posts_post, unnest(string_to_array(words, ' ')) term
    WHERE id > greatest($after, $until - {WINDOW}) AND id <= $last AND words LIKE '%#%'
        AND term ^@ '#' AND term NOT IN (
            SELECT term FROM discovery_trendingtag WHERE counted = $until
        )
    GROUP BY term ORDER BY count(DISTINCT author_id) DESC, max(id) DESC LIMIT {MAX_KEPT}
    """,
    after="bigint",
    last="bigint",
    until="bigint",
)
_START = f"($until - {WINDOW})"
_TYPES = {"term": "text", "until": "bigint"}
# The sample has each account's first and last post. A hash chooses its accounts at random.
_COUNT = PreparedStatement(
    f"""
    SELECT count(*) FILTER (WHERE post = first),
        avg({freshness("first")}) FILTER (WHERE post = first),
        (array_agg(author_id ORDER BY lot, post))[:{SAMPLE_SIZE}],
        (array_agg(post ORDER BY lot, post))[:{SAMPLE_SIZE}]
    FROM (
        SELECT author_id, md5(author_id || $term) AS lot, min(id) AS first, max(id) AS last
        FROM {_public_uses(after=_START, until="$until")} GROUP BY author_id
    ) authors, LATERAL (SELECT first UNION SELECT last) sample(post)
    """,
    **_TYPES,
)
# Yesterday counts by itself too, so that a young site's everyday tags do not trend for a week.
_USUAL = PreparedStatement(
    f"""
    SELECT greatest(count(*)::float / {USUAL_DAYS}, count(*) FILTER (WHERE day = 0)) FROM (
        SELECT DISTINCT author_id, ({_START} - id) / {WINDOW} AS day
        FROM {_public_uses(after=f"({_START} - {USUAL_DAYS * WINDOW})", until=_START)}
    ) days
    """,
    **_TYPES,
)

_STILL_HAS_TAG = f"""(p.version IS NULL OR {
    exists("posts_post WHERE id = p.id AND trend.term = ANY(string_to_array(words, ' '))")
})"""
_READ = PreparedStatement(
    f"""
    WITH rising AS (
        SELECT id, term, spelling, score, account_count, usual, accounts, acts
        FROM discovery_trendingtag WHERE counted > $start AND {_is_unusual("account_count")}
            AND term NOT IN (SELECT term FROM moderation_strucktag)
    ), checked AS (
        SELECT greatest({MIN_CHECKED}, {SAMPLE_SIZE} / greatest(count(*), 1))::int AS most
        FROM rising
    )
    SELECT id, spelling, estimate FROM (
        SELECT * FROM rising WHERE id <> ALL($skipped) ORDER BY score DESC, term OFFSET 0
    ) trend, LATERAL (
        SELECT count(DISTINCT account) FILTER (WHERE counts) AS remaining,
            count(DISTINCT account) AS sampled,
            array_agg(act) FILTER (WHERE counts) AS public_posts
        FROM unnest(accounts[:(TABLE checked)], acts[:(TABLE checked)]) sample(account, act),
            LATERAL (
                SELECT {is_public("sample.act", f"{IS_DISCOVERABLE} AND {_STILL_HAS_TAG}")} OFFSET 0
            ) now(counts)
    ) found, LATERAL (SELECT account_count * remaining / sampled AS estimate) scaled
    WHERE remaining >= {MIN_ACCOUNTS} AND {_is_unusual("estimate")} AND EXISTS (
        SELECT FROM unnest(public_posts) used(id), LATERAL (
            SELECT {may_find("used.id")} OFFSET 0
        ) viewer(finds) WHERE finds
    )
    ORDER BY score DESC, term LIMIT $limit
    """,
    viewer="int",
    start="bigint",
    skipped="bigint[]",
    limit="int",
)


def read(*, viewer: int, skipped: Sequence[int], limit: int) -> list[Trending]:
    rows = _READ.rows(viewer=viewer, start=window_start(), skipped=int_array(skipped), limit=limit)
    return [Trending(*row) for row in rows]


def find(*, after: int, last: int, until: int) -> list[str]:
    """Return the uncounted tags that the most accounts used between two ids."""
    return [term for (term,) in _CANDIDATES.rows(after=after, last=last, until=until)]


def add(terms: list[str], until: int, *, is_full: bool) -> None:
    """Count these tags, and keep the best of all."""
    for term in terms:
        _count(term, until, keep_usual=not is_full)
    # Everyday tags are kept too, because their `usual` takes the longest to count.
    rows = TrendingTag.objects.all()
    for order in ("-score", "-usual"):
        rows = rows.exclude(id__in=TrendingTag.objects.order_by(order).values("id")[:MAX_KEPT])
    rows.delete()


def count_remaining(until: int, *, is_full: bool) -> bool:
    """Count some of the tags that this pass has not counted. Return whether there were any."""
    waiting = list(TrendingTag.objects.filter(counted__lt=until).values_list("term")[:20])
    for (term,) in waiting:
        _count(term, until, keep_usual=not is_full)
    return bool(waiting)


def count_without(account: int, until: int) -> None:
    """Count again the tags that have an erased account in their sample."""
    for (term,) in TrendingTag.objects.filter(accounts__contains=[account]).values_list("term"):
        _count(term, until, keep_usual=True)


def _count(term: str, until: int, *, keep_usual: bool) -> None:
    stored = TrendingTag.objects.filter(term=term)
    [(account_count, mean_freshness, accounts, posts)] = _COUNT.rows(term=term, until=until)
    if account_count < MIN_ACCOUNTS:
        stored.delete()
        return
    usual = stored.values_list("usual", flat=True).first() if keep_usual else None
    if usual is None:
        usual = _USUAL.value(term=term, until=until)
    counted = {
        "score": mean_freshness * (account_count - usual) / (usual + 1) ** 0.5,
        "spelling": _most_common_spelling(term, posts[:20]),
        "account_count": account_count,
        "usual": usual,
        "accounts": accounts,
        "acts": posts,
        "counted": until,
    }
    TrendingTag.objects.update_or_create(term=term, defaults=counted)


def _most_common_spelling(term: str, posts: list[int]) -> str:
    texts = Post.objects.filter(id__in=posts).values_list("content", "tags")
    written = (tag for content, given in texts for tag in tags.of_post(content, given))
    uses = Counter(tag for tag in written if tags.term(tag) == term)
    return max(uses, key=lambda tag: (uses[tag], tag), default=term[1:])
