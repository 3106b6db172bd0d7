"""Fan-out: writing posts to the lists that should hold them.

With a backlog, several posts share a slice. Posts with the same audience then share one query for
its followers, and a feed gets all of its posts in one command.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from core import ids
from core.db.sql import PreparedStatement, int_array
from core.redis import news
from feeds import actions, metrics
from feeds.store import lists
from posts.timelines import MARKED_AUTHOR, TIMELINE_IDS
from social.queries import follower_batches

T = TypeVar("T")

BATCHES_PER_SLICE = 10
"""After this many batches, a large fan-out pauses so that the worker can run smaller ones."""
MAX_FULL_AUDIENCES = 5
"""If a slice has more audiences, they divide the followers of this many among them."""

_POSTS = PreparedStatement(
    f"""
    SELECT post.* FROM unnest($posts) wanted, LATERAL (
        SELECT id, {MARKED_AUTHOR}, clock_timestamp(), ARRAY(
            SELECT (t.id, follower_count, (
                SELECT still_pushed FROM feeds_pulledauthor WHERE account_id = t.id
            )) FROM accounts_account t WHERE t.id = ANY({TIMELINE_IDS}) ORDER BY t.id
        ) FROM posts_post WHERE id = wanted AND deleted_at IS NULL OFFSET 0
    ) post
    """,
    posts="bigint[]",
)


class _Timeline(NamedTuple):
    id: int
    followers: int
    still_pushed: bool | None
    """None unless it is pulled."""


class _Post(NamedTuple):
    id: int
    author: int
    entry: bytes
    posted: float
    """By `time.monotonic`."""
    timelines: list[_Timeline]


class _Audience(NamedTuple):
    """The followers of these timelines, after a position."""

    timelines: tuple[int, ...]
    position: int


def deliver(post: int, position: int) -> int | None:
    """Deliver to the next followers. Return the position to resume at, or None at the end."""
    return deliver_batch([(post, position)])[0]


def deliver_batch(jobs: Sequence[tuple[int, int]]) -> list[int | None]:
    """Do what `deliver` does, for each post and position."""
    posts = _load({post for post, _ in jobs})
    if not posts:
        return [None] * len(jobs)
    audiences: dict[tuple[int, int], _Audience] = {}
    entries: defaultdict[_Audience, bytes] = defaultdict(bytes)
    for post, position in jobs:
        if post in posts:
            pushed = (t.id for t in posts[post].timelines if t.still_pushed is not False)
            audience = audiences[post, position] = _Audience(tuple(pushed), position)
            entries[audience] += posts[post].entry

    pulled = _push_to_own_lists([posts[post] for post, position in audiences if position == 0])
    reached, resume_at = _push_to_followers(entries)
    authors = {post.author for post in posts.values()}
    news.send(news.News(feeds=[*authors, *reached], timelines=pulled))

    for (post, _), audience in audiences.items():
        if audience not in resume_at:
            metrics.FANOUT_LAG.observe(max(time.monotonic() - posts[post].posted, 0))
    # Pushing costs nothing until a timeline gets a post, so the threshold is checked only here.
    # The order keeps two workers from waiting for each other's rows.
    for timeline in sorted({t for post in posts.values() for t in post.timelines}):
        actions.rebalance(
            timeline.id, followers=timeline.followers, still_pushed=timeline.still_pushed
        )
    return [resume_at.get(audiences[job]) if job in audiences else None for job in jobs]


def _load(posts: Iterable[int]) -> dict[int, _Post]:
    """Return those that are not deleted."""
    return {
        post: _Post(
            post,
            abs(author),
            lists.pack_entry(post=post, author=author),
            # Measure its age by the database's clock, which dated it. The local clock may differ.
            time.monotonic() - (now - ids.time_of(post)).total_seconds(),
            list(map(_Timeline._make, timelines)),
        )
        for post, author, now, timelines in _POSTS.rows(posts=int_array(list(posts)))
    }


def _push_to_own_lists(posts: Sequence[_Post]) -> list[int]:
    """Write to the timelines' lists and the authors' feeds. Return the pulled timelines."""
    if not posts:
        return []
    keys = (
        lists.author_keys(t.id for t in post.timelines) + lists.feed_keys([post.author])
        for post in posts
    )
    lists.push(*_join_by_list(zip(keys, (post.entry for post in posts), strict=True)))
    pulled = {t.id: post.id for post in posts for t in post.timelines if t.still_pushed is not None}
    if pulled:
        lists.note_pulled_post(max(pulled.values()))
    return list(pulled)


def _push_to_followers(entries: dict[_Audience, bytes]) -> tuple[list[int], dict[_Audience, int]]:
    """Return the accounts reached, and where each unfinished audience resumes."""
    size = actions.BATCH_SIZE * BATCHES_PER_SLICE
    size = max(1, min(size, size * MAX_FULL_AUDIENCES // len(entries)))
    writes, resume_at = [], {}
    pushed = [audience for audience in entries if audience.timelines]
    batches = follower_batches(pushed, size=size)
    for audience, (followers, last) in zip(pushed, batches, strict=True):
        writes.append((followers, entries[audience]))
        if last is not None:
            resume_at[audience] = last
    feeds, joined = _join_by_list(writes)
    for start in range(0, len(feeds), actions.BATCH_SIZE):
        batch = slice(start, start + actions.BATCH_SIZE)
        _push_to_feeds(feeds[batch], joined if len(joined) == 1 else joined[batch])
    return feeds, resume_at


def _push_to_feeds(accounts: Sequence[int], entries: Sequence[bytes]) -> None:
    lists.push(lists.feed_keys(accounts), entries)


def _join_by_list(writes: Iterable[tuple[list[T], bytes]]) -> tuple[list[T], list[bytes]]:
    """Given lists and the entries that they all get, return the arguments for `lists.push`."""
    writes = list(writes)
    if len(writes) == 1:
        return writes[0][0], [writes[0][1]]
    joined: dict[T, bytes] = {}
    for receivers, entries in writes:
        for receiver in receivers:
            joined[receiver] = joined.get(receiver, b"") + entries
    return list(joined), list(joined.values())


def give_up(post: int) -> None:
    """Make readers get the post from PostgreSQL. This avoids Redis, which may be what failed."""
    actions.bump_generation()
