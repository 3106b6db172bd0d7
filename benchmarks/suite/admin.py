"""Each screen of the moderators' console on a big site, against the admin's empty index."""

import http.client
import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median
from urllib.parse import quote, urlsplit

from benchmarks import bulk
from benchmarks.bulk import zipf
from benchmarks.checks import expect
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.staff import moderator_cookie

ACCOUNTS = 1_000_000
FOLLOWS_EACH = 2
POSTS = 1_000_000
REPORTS = 100_000
ROUNDS = 15


def _post(number: str) -> str:
    """Return SQL for the id of a post. They are a second apart, from September 2020."""
    return f"((1600000000::bigint + {number}) * 1000 << 20)"


def _rows(*, accounts: int, posts: int, reports: int) -> str:
    """Return SQL for a skewed site: a few authors, words and cases have most of the rows."""
    words = ", ".join([f"'w' || {zipf(50_000)}"] * 12)
    name = f"""CASE WHEN n = 7 THEN 'Ada Augusta King' ELSE concat_ws(' ', 'First' || {zipf(5_000)},
        CASE WHEN n % 5 = 0 THEN 'Middle' || {zipf(5_000)} END, 'Last' || {zipf(50_000)}
    ) END"""
    return f"""
        INSERT INTO accounts_account (id, handle, name, version, suspended_until)
        SELECT n, 'user' || n, {name}, n, CASE WHEN n % 997 = 0 THEN now() + '1 day' END
        FROM generate_series(1, {accounts}) n;

        INSERT INTO social_follow (follower_id, followee_id, since)
        SELECT n, (n + k * k) % {accounts} + 1, n * {FOLLOWS_EACH} + k
        FROM generate_series(1, {accounts}) n, generate_series(1, {FOLLOWS_EACH}) k;

        INSERT INTO posts_post (id, author_id, reply_to_id, taken_down_at, mentions, content, words)
        SELECT *, content FROM (SELECT {_post("n")}, {zipf(accounts)},
            CASE WHEN n % 5 = 0 THEN {_post("n - 1")} END, CASE WHEN n % 499 = 0 THEN now() END,
            CASE WHEN n % 7 = 0 THEN ARRAY[{zipf(accounts)}] END,
            concat_ws(' ', {words}, (ARRAY['tea', 'coffee', NULL])[n % 20 + 1],
                CASE WHEN n = 7 THEN 'needle' END, CASE WHEN n < {posts // 20} THEN 'bygone' END)
            AS content
        FROM generate_series(1, {posts}) n) generated;

        INSERT INTO moderation_report (case_id, reporter_id, reason)
        SELECT {zipf(reports)}, n, 'Spam' FROM generate_series(1, {reports}) n;

        INSERT INTO moderation_case (id, account_id, post_id, reporter_count, outcome)
        SELECT case_id, author_id, id, count, CASE WHEN case_id % 3 = 0 THEN 'dismiss' END
        FROM (SELECT case_id, count(*) FROM moderation_report GROUP BY 1) reported
        JOIN posts_post ON id = {_post("case_id * 7")};

        INSERT INTO moderation_auditentry (moderator, verb, account_id, post_id, reason)
        SELECT 'mo', 'dismiss', author_id, id, 'Breaks no rule' FROM posts_post LIMIT {reports};
    """


def _screens(*, posts: int) -> dict[str, tuple[str, str]]:
    """Return each screen's path, and some text that it must show."""
    needle, middle = ((1_600_000_000 + n) * 1000 << 20 for n in (7, posts // 2))
    searches = {
        "a post id": (str(needle), "needle"),
        "the busiest author": ("from:user1", "Next page"),
        "that author and a word": ("from:user1 w100", " w100"),
        "that author and its mentions": ("@USER1", "Next page"),
        "those and a word": ("@user1 w100", " w100"),
        "a name that many have": ("@first1", "Which account"),
        "a word in most posts": ("w1", "Next page"),
        "a word in 1% of posts": ("w100", "Next page"),
        "a word in one old post": ("needle", " needle"),
        "a word in only the oldest 5%": ("bygone", " bygone"),
        "two common words that never meet": ("tea coffee", "Nothing matches"),
        "a word in no post": ("absent", "Nothing matches"),
    }
    return {
        "queue": ("case/", "Review"),
        "queue, closed": ("case/?tab=closed", "Dismissed"),
        "queue, by account": ("case/?q=user1", "@user1<"),
        "queue, by name": ("case/?q=ada+king", "@user7<"),
        "queue, by post": (f"case/?q={needle}", "needle"),
        "the biggest case": ("case/1/", "needle"),
        "posts": ("moderatedpost/", "Next page"),
        "posts, half way down": (f"moderatedpost/?past={middle}", "Next page"),
        "posts, taken down": ("moderatedpost/?tab=taken_down", 'bad">Taken down'),
        **{
            f"posts, by {name}": (f"moderatedpost/?q={quote(text)}", shown)
            for name, (text, shown) in searches.items()
        },
        "accounts": ("moderatedaccount/", "Next page"),
        "accounts, suspended": ("moderatedaccount/?tab=suspended", 'bad">Suspended'),
        "accounts, by the start of an id": ("moderatedaccount/?q=user1", "@user10<"),
        "accounts, by a common name": ("moderatedaccount/?q=FIRST1", "Next page"),
        "accounts, by a middle name": ("moderatedaccount/?q=augus", "@user7<"),
        "accounts, by two common names": ("moderatedaccount/?q=last1+first1", "Next page"),
        "accounts, by a name that none has": ("moderatedaccount/?q=absent", "Nothing matches"),
        "accounts, suspended, by name": (
            "moderatedaccount/?tab=suspended&q=last",
            'bad">Suspended',
        ),
        "the busiest account": ("moderatedaccount/1/", "Breaks no rule"),
        "audit log": ("auditentry/", "Next page"),
        "audit log, by account": ("auditentry/?q=user1", "@user1<"),
        "audit log, by post": (f"auditentry/?q={needle}", f"post {needle}"),
        "audit log, by moderator": ("auditentry/?q=mo", "Next page"),
        "feed inspector": (f"inspection/?viewer=ada+king&post=Post+{needle}", "needle"),
    }


def measure(run: Run) -> Iterator[Figure]:
    accounts, posts, reports = map(run.scaled, (ACCOUNTS, POSTS, REPORTS))
    with (
        run.new_site() as driver,
        closing(http.client.HTTPConnection(urlsplit(driver.site.url).netloc)) as browser,
    ):
        bulk.load(driver, _rows(accounts=accounts, posts=posts, reports=reports))
        cookie = moderator_cookie(driver.site)

        def milliseconds(path: str, shown: str) -> float:
            start = time.perf_counter()
            browser.request("GET", f"/admin/{path}", headers={"Cookie": cookie})
            response = browser.getresponse()
            page, seconds = response.read().decode(), time.perf_counter() - start
            expect(response.status == 200, f"/admin/{path} gave {response.status}.")
            expect(shown in page, f"/admin/{path} does not show {shown!r}.")
            return seconds * 1000

        screens = _screens(posts=posts)
        pages = [("", "Report queue"), *((f"moderation/{p}", text) for p, text in screens.values())]
        # In alternating rounds, so that other load slows the index as much as the other pages.
        rounds = [[milliseconds(*page) for page in pages] for _ in range(run.scaled(ROUNDS))]

    index, *times = map(median, zip(*rounds, strict=True))
    for name, value in zip(screens, times, strict=True):
        yield Figure(f"ms, {name}", value, Rival("the admin index", index), Target("at most", 10))
