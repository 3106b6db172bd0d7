"""Groups, quotes, aggregates and filters, and long runs of posts that a page must skip."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks import bulk
from benchmarks.client import FEED, PAGE_SIZE
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, time_in_turn
from core import ids

AUTHORS = 150
VIEWERS = 20
GROUPS = 10
"""Each case has its own authors, viewers and groups. Its viewers follow all of those."""
ORDINARY_POSTS = 6_000
RARE_POSTS = 30
ONE_IN = 10_000
MUTED_POSTS = 100_000
AGGREGATED_POSTS = 10_000
BLOCKED_REPLIES = 50_000
BLOCKED_ACCOUNTS = 1_000
PAGES_EACH = 3

_CASES = ("plain", "mixed", "rare", "muted", "aggregate")
_BLOCK = 200
"""Account ids of a case: its authors, then its groups, then its viewers."""
_FEED_CASES = {
    "mixed": ("a third in groups, a tenth each quotes, edited and aggregated", "", 1.3),
    "rare": ("a type that one post in 10,000 has", "&types=rare", 5),
    "muted": ("a muted author wrote the newest 100,000 posts", "", 5),
    "aggregate": ("the newest 10,000 posts are one aggregate", "", 2),
}


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        bulk.load(driver, _accounts() + _posts(run) + _thread(run) + _COUNTS)
        for order in ("latest", "ranked"):
            cases = [_pages("plain", f"{FEED}?order={order}")]
            for case, (_, query, _) in _FEED_CASES.items():
                cases.append(_pages(case, f"{FEED}?order={order}{query}"))
            if order == "latest":
                cases.append(_pages("plain", f"/v1/posts/{_post_id('plain', '0')}/replies"))
            plain, *timings = time_in_turn(
                [(driver.site, c) for c in cases], repeatable=True, scale=run.scale
            )
            names = [(name, bound) for name, _, bound in _FEED_CASES.values()]
            names.append(("a thread whose first 50,000 replies are blocked", 50))
            for (name, bound), timing in zip(names, timings, strict=False):
                rival, target = Rival("a plain page", plain.milliseconds), Target("at most", bound)
                yield Figure(f"{order}: {name}, ms", timing.milliseconds, rival, target, timing.cpu)


def _pages(case: str, path: str) -> list[Call]:
    def is_full(page: dict[str, Any]) -> bool:
        return len(page["items"]) == PAGE_SIZE

    return [Call("GET", path, f"{case}{n}", check=is_full) for n in range(VIEWERS)] * PAGES_EACH


def _first_account(case: str) -> int:
    return 1 + _CASES.index(case) * _BLOCK


def _post_id(case: str, number: str) -> str:
    """All posts are from yesterday, 200 ms apart, so that an aggregate's share a UTC day."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    first = ids.first_at(today - timedelta(days=1)) + _CASES.index(case)
    step = ids.span(timedelta(milliseconds=200))
    return str(first) if number == "0" else f"({first} + ({number})::bigint * {step})"


def _accounts() -> str:
    statements = []
    for case in _CASES:
        authors = _first_account(case)
        groups, viewers = authors + AUTHORS, authors + AUTHORS + GROUPS
        statements.append(f"""
            INSERT INTO accounts_account (id, handle, version, kind)
            SELECT n, CASE WHEN n >= {viewers} THEN '{case}' || n - {viewers} ELSE 'user' || n END,
                n, CASE WHEN n BETWEEN {groups} AND {viewers - 1} THEN 'group' ELSE 'person' END
            FROM generate_series({authors}, {viewers + VIEWERS - 1}) n;
            INSERT INTO social_follow (follower_id, followee_id, since)
            SELECT viewer, other, viewer * 1000 + other
            FROM generate_series({viewers}, {viewers + VIEWERS - 1}) viewer,
                generate_series({authors}, {viewers - 1}) other;
        """)
    muted = _first_account("muted")
    return f"""{"".join(statements)}
        INSERT INTO social_mute (account_id, target_id, since)
        SELECT follower_id, followee_id, since FROM social_follow WHERE followee_id = {muted};
    """


def _insert(case: str, first: int, count: int, **columns: str) -> str:
    author = f"{_first_account(case) + 1} + floor(random() * {AUTHORS - 1})"
    columns = {"id": _post_id(case, "n"), "author_id": author, "content": "'Post ' || n"} | columns
    return f"""
        INSERT INTO posts_post ({", ".join(columns)}, imported)
        SELECT {", ".join(columns.values())}, true
        FROM generate_series({first}, {first + count - 1}) n;
    """


def _posts(run: Run) -> str:
    usual, one_in = run.scaled(ORDINARY_POSTS, least=600), run.scaled(ONE_IN)
    group = f"{_first_account('mixed') + AUTHORS} + n / 3 % {GROUPS}"
    return "".join(
        [
            *(_insert(case, 0, usual) for case in ("plain", "muted", "aggregate")),
            _insert(
                "mixed",
                0,
                usual,
                timelines=f"CASE WHEN n % 3 = 0 THEN ARRAY[{group}] END",
                quote_of_id=f"CASE WHEN n % 10 = 1 THEN {_post_id('plain', 'n')} END",
                edited_at="CASE WHEN n % 10 = 2 THEN now() END",
                version="CASE WHEN n % 10 = 2 THEN n END",
                aggregate_key="CASE WHEN n % 10 = 4 THEN 'key' || n / 30 END",
                is_plain="n % 3 > 0 AND n % 10 NOT IN (1, 4)",
            ),
            _insert(
                "rare",
                0,
                RARE_POSTS * one_in,
                type=f"CASE WHEN n % {one_in} = 0 THEN 'rare' ELSE 'post' END",
            ),
            _insert(
                "muted", usual, run.scaled(MUTED_POSTS), author_id=str(_first_account("muted"))
            ),
            _insert(
                "aggregate",
                usual,
                run.scaled(AGGREGATED_POSTS),
                aggregate_key="'starred'",
                is_plain="false",
            ),
        ]
    )


def _thread(run: Run) -> str:
    """The viewers of the plain case block the accounts that wrote a thread's first replies."""
    first, blocked = len(_CASES) * _BLOCK + 1, run.scaled(BLOCKED_ACCOUNTS)
    replies, thread = run.scaled(BLOCKED_REPLIES), _post_id("plain", "0")
    viewers = _first_account("plain") + AUTHORS + GROUPS
    accounts = f"generate_series({first}, {first + blocked - 1}) n"
    author = f"{first} + n % {blocked}"
    return f"""
        INSERT INTO accounts_account (id, handle, version) SELECT n, 'user' || n, n FROM {accounts};
        INSERT INTO social_block (account_id, target_id, since)
        SELECT viewer, n, n FROM generate_series({viewers}, {viewers + VIEWERS - 1}) viewer,
            {accounts};
        {_insert("plain", ORDINARY_POSTS, replies, reply_to_id=thread, author_id=author)}
        {_insert("plain", ORDINARY_POSTS + replies, 100, reply_to_id=thread)}
    """


_COUNTS = """
    INSERT INTO posts_timelineentry (timeline_id, post_id, author_id, type, aggregate_key)
    SELECT unnest(timelines), id, author_id, type, aggregate_key FROM posts_post;
    UPDATE accounts_account a
    SET following_count = (SELECT count(*) FROM social_follow WHERE follower_id = a.id);
"""
