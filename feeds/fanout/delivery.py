"""Fan-out: writing a post to the lists that should hold it."""

import time

from core import ids
from core.db.sql import PreparedStatement
from feeds import actions, metrics
from feeds.store import lists
from social.queries import follower_batch

BATCHES_PER_SLICE = 10
"""After this many batches, a large fan-out pauses so that the worker can run smaller ones."""

_AUTHOR = PreparedStatement(
    """
    SELECT a.id, a.follower_count, pulled.still_pushed, clock_timestamp()
    FROM posts_post p JOIN accounts_account a ON a.id = p.author_id
    LEFT JOIN feeds_pulledauthor pulled ON pulled.account_id = a.id
    WHERE p.id = $post AND p.deleted_at IS NULL
    """,
    post="bigint",
)


def deliver(post: int, position: int) -> int | None:
    """Deliver to the next followers. Return the position to resume at, or None at the end."""
    rows = _AUTHOR.rows(post=post)
    if not rows:
        return None
    [(author, follower_count, still_pushed, now)] = rows
    # Measure the post's age by the database's clock, which dated it. The local clock may differ.
    posted = time.monotonic() - (now - ids.time_of(post)).total_seconds()
    if position == 0:
        own_lists = lists.author_keys([author]) + lists.feed_keys([author])
        lists.push(own_lists, post=post, author=author)
        if still_pushed is not None:
            lists.note_pulled_post(post)
    resume_at = None if still_pushed is False else _push_slice(post, author, position)
    if resume_at is None:
        metrics.FANOUT_LAG.observe(max(time.monotonic() - posted, 0))
    # Pushing costs nothing until an author posts, so the threshold is checked only here.
    actions.rebalance(author, followers=follower_count, still_pushed=still_pushed)
    return resume_at


def _push_slice(post: int, author: int, position: int) -> int | None:
    for _ in range(BATCHES_PER_SLICE):
        followers, resume_at = follower_batch(author, past=position, size=actions.BATCH_SIZE)
        lists.push(lists.feed_keys(followers), post=post, author=author)
        if resume_at is None:
            return None
        position = resume_at
    return position


def give_up(post: int) -> None:
    """Make readers get the post from PostgreSQL. This avoids Redis, which may be what failed."""
    actions.bump_generation()
