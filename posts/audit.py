"""Comparing stored counts and timeline entries with the rows from which they derive."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F

from accounts.models import Account
from accounts.queries import lock
from core.db.sql import Statement, int_array
from posts import counters, timelines
from posts.models import Post, TimelineEntry
from posts.timelines import DUE_ENTRIES, ENTRY_COLUMNS, ON_TIMELINE, TIMELINE_IDS

# A single statement reads one snapshot, so concurrent writes cannot cause a false difference.
_ACCOUNTS = Statement(
    """
    SELECT a.id, a.handle, counter, stored, actual FROM accounts_account a, LATERAL (VALUES
        ('follower_count', follower_count,
            (SELECT count(*) FROM social_follow WHERE followee_id = a.id)),
        ('following_count', following_count,
            (SELECT count(*) FROM social_follow WHERE follower_id = a.id))
    ) AS counts(counter, stored, actual)
    WHERE a.id = ANY($accounts) AND stored <> actual
    """,
    accounts="int[]",
)
_TIMELINES = Statement(
    f"""
    SELECT id, handle, 'post_count', post_count, coalesce(count, 0) FROM accounts_account
    LEFT JOIN (
        SELECT unnest({TIMELINE_IDS}) AS timeline, count(*) FROM posts_post
        WHERE {ON_TIMELINE} GROUP BY 1
    ) counted ON timeline = id WHERE post_count <> coalesce(count, 0)
    """
)
_STORED_ENTRIES = f"SELECT {ENTRY_COLUMNS} FROM posts_timelineentry"
_WRONG_ENTRIES = Statement(
    f"""
    SELECT DISTINCT post_id FROM (
        ({_STORED_ENTRIES} EXCEPT {DUE_ENTRIES}) UNION ALL ({DUE_ENTRIES} EXCEPT {_STORED_ENTRIES})
    ) wrong ORDER BY 1
    """
)
_POSTS = Statement(
    """
    SELECT post, counter, sum(stored)::int, sum(actual)::int FROM (
        SELECT post_id AS post, counter, stored, 0 AS actual FROM posts_counter, LATERAL (VALUES
            ('likes', likes), ('replies', replies), ('reposts', reposts), ('quotes', quotes)
        ) AS counts(counter, stored)
        UNION ALL SELECT post_id, 'likes', 0, count(*) FROM posts_like GROUP BY 1
        UNION ALL SELECT reply_to_id, 'replies', 0, count(*) FROM posts_post
            WHERE reply_to_id IS NOT NULL AND deleted_at IS NULL GROUP BY 1
        UNION ALL SELECT repost_of_id, 'reposts', 0, count(*) FROM posts_post
            WHERE repost_of_id IS NOT NULL AND deleted_at IS NULL GROUP BY 1
        UNION ALL SELECT quote_of_id, 'quotes', 0, count(*) FROM posts_post
            WHERE quote_of_id IS NOT NULL AND deleted_at IS NULL GROUP BY 1
    ) parts GROUP BY 1, 2 HAVING sum(stored) <> sum(actual)
    """
)


@dataclass(frozen=True)
class Miscount:
    subject: int
    handle: str | None
    """The account's handle, or None if the subject is a post."""
    counter: str
    stored: int
    actual: int

    def __str__(self) -> str:
        subject = self.handle or f"post {self.subject}"
        return f"The {self.counter} of {subject} is stored as {self.stored} but is {self.actual}"

    def repair(self) -> None:
        # Add the difference, not the total, to keep the changes that were made since the check.
        error = self.actual - self.stored
        if self.handle is None:
            counters.add(self.subject, **{self.counter: error})
        else:
            Account.objects.filter(id=self.subject).update(
                **{self.counter: F(self.counter) + error}
            )


@dataclass(frozen=True)
class WrongEntries:
    post: int

    def __str__(self) -> str:
        return f"The entries of post {self.post} in groups' timelines do not match the post"

    @transaction.atomic
    def repair(self) -> None:
        # Every change to a post's entries holds its author's lock.
        lock(*Post.objects.filter(id=self.post).values_list("author", flat=True))
        TimelineEntry.objects.filter(post=self.post).delete()
        timelines.add_entries([self.post])


def wrong_entries() -> list[WrongEntries]:
    return [WrongEntries(post) for (post,) in _WRONG_ENTRIES.rows()]


def miscounted_timelines() -> list[Miscount]:
    return [Miscount(*row) for row in _TIMELINES.rows()]


def miscounted_accounts(accounts: Sequence[int]) -> list[Miscount]:
    return [Miscount(*row) for row in _ACCOUNTS.rows(accounts=int_array(accounts))]


def miscounted_posts() -> list[Miscount]:
    return [Miscount(post, None, *counts) for post, *counts in _POSTS.rows()]
