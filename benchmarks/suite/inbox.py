"""The inbox and its unread count, against a warm feed page on the same site."""

import time
from collections.abc import Iterator, Sequence

from benchmarks.client import FEED, PAGE_SIZE
from benchmarks.communities import load_crowd
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make, time_in_turn
from benchmarks.waiting import wait_for

ACCOUNTS = 1_000
POSTS = 30_000
FOLLOWS_EACH = 150
VIEWERS = 10
READ_POSTS, UNREAD_POSTS = 12, 2
"""Each has one to six likes and a reply, which makes two items."""
VIRAL_LIKES = 100_000
CALLS_EACH = 10

INBOX = "/v1/me/notifications"

# The API would take minutes for these. A worker still makes the notification from their events.
_VIRAL = """
    WITH fan AS (
        INSERT INTO accounts_account (handle, version)
        SELECT 'fan' || n, n FROM generate_series(1, %(count)s) n RETURNING id
    ), liked AS (
        INSERT INTO posts_like (account_id, post_id, since)
        SELECT id, %(post)s, draw_ids(1) FROM fan RETURNING account_id
    ), counted AS (
        INSERT INTO posts_counter (post_id, shard, likes) VALUES (%(post)s, 0, %(count)s)
    )
    INSERT INTO core_event (id, type, actor, post, concerned)
    SELECT draw_ids(1), 'like.created', account_id, id, ARRAY[author_id]
    FROM liked, posts_post WHERE id = %(post)s
"""
_IS_BEHIND = """
    SELECT 1 FROM core_event
    WHERE place IS NULL OR place > (SELECT place FROM notifications_inboxprogress) LIMIT 1
"""


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        accounts, likes = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1), run.scaled(VIRAL_LIKES)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        *viewers, star = everyone = driver.sample(run.scaled(VIEWERS) + 1)
        _engage(driver, everyone, posts=READ_POSTS)
        for viewer, page in zip(everyone, make(driver.site, _calls(INBOX, everyone)), strict=True):
            make(driver.site, [Call("PUT", f"{INBOX}/read", viewer, {"through": page["through"]})])
        _engage(driver, everyone, posts=UNREAD_POSTS)
        driver.stores.sql(_VIRAL, {"post": int(_publish(driver, star)), "count": likes})
        seconds = _wait_for_inboxes(driver)
        driver.stores.wait_until_idle()

        def is_viral(page: dict[str, list[dict[str, int]]]) -> bool:
            return page["items"][0]["count"] == likes

        cases = [
            _calls(f"{FEED}?order=latest", viewers),
            [Call("GET", f"{INBOX}/unread", one, check=lambda n: n["count"]) for one in viewers],
            [
                Call("GET", INBOX, one, check=lambda p: len(p["items"]) == PAGE_SIZE)
                for one in viewers
            ],
            [Call("GET", f"{INBOX}/unread", star)] * len(viewers),
            [Call("GET", INBOX, star, check=is_viral)] * len(viewers),
        ]
        timings = time_in_turn(
            [(driver.site, c * CALLS_EACH) for c in cases], repeatable=True, scale=run.scale
        )

    feed, unread, page, viral_unread, viral_page = timings
    for name, timing, rival, usual, bound in (
        ("the unread count", unread, "a warm feed page", feed, 0.6),
        ("a page", page, "a warm feed page", feed, 1.5),
        ("the unread count, with 100,000 likes", viral_unread, "its usual time", unread, 2),
        ("a page, with 100,000 likes", viral_page, "its usual time", page, 2),
    ):
        against, target = Rival(rival, usual.milliseconds), Target("at most", bound)
        yield Figure(f"{name}, ms", timing.milliseconds, against, target, timing.cpu)
    yield Figure("likes that a worker adds to an inbox, per second", likes / seconds)


def _calls(path: str, viewers: Sequence[str]) -> list[Call]:
    return [Call("GET", path, viewer) for viewer in viewers]


def _publish(driver: Driver, author: str) -> str:
    return str(make(driver.site, [Call("POST", FEED, author, {"content": "Hello"})])[0]["post_id"])


def _engage(driver: Driver, viewers: Sequence[str], *, posts: int) -> None:
    friends = [f"friend{number}" for number in range(50)]
    make(driver.site, [Call("PUT", f"/v1/accounts/{friend}", body={}) for friend in friends])
    for viewer in [*viewers] * posts:
        post = _publish(driver, viewer)
        likers = driver.random.sample(friends, driver.random.randint(1, 6))
        calls = [Call("PUT", f"/v1/me/likes/{post}", liker) for liker in likers]
        make(
            driver.site,
            [*calls, Call("POST", FEED, likers[0], {"content": "Yes", "reply_to": post})],
        )
    _wait_for_inboxes(driver)


def _wait_for_inboxes(driver: Driver) -> float:
    started = time.perf_counter()
    wait_for(
        lambda: not driver.stores.sql(_IS_BEHIND),
        "The inboxes were not filled.",
        seconds=600,
        every=0.5,
    )
    return time.perf_counter() - started
