"""The most followed accounts. An index of follower counts would slow every follow.

A pass compares the stored accounts with those that new events and posts name. A full pass reads
all accounts, and so finds those that have risen only because stored ones have lost followers.
"""

from datetime import timedelta

from django.conf import settings

from accounts.models import Account
from accounts.queries import is_active
from core.db.sql import Statement, int_array
from core.jobs import outbox
from core.jobs.passes import COMMIT_LAG, Passes, Stage, end_of_slice
from core.models import Pass
from social.models import GraphEvent

MAX_KEPT = 300
"""Of each kind. As many that are not open to all are kept too, as no event tells when one opens."""
SLICE_ACCOUNTS = 50_000

IS_OPEN_TO_ALL = f"(a.discoverable AND NOT a.private AND {is_active('a')})"
"""SQL for whether the account `a` may be suggested to anyone."""
IS_IN_USE = "(a.follower_count > 0 OR a.post_count > 0)"
POPULARITY = "a.follower_count DESC, a.post_count DESC, a.id"


def _best(among: str) -> str:
    return f"""
        SELECT id FROM (
            SELECT id, row_number() OVER (
                PARTITION BY kind, {IS_OPEN_TO_ALL} ORDER BY {POPULARITY}
            ) AS place
            FROM accounts_account a WHERE erased_at IS NULL AND {IS_IN_USE} AND {among}
        ) ranked WHERE place <= $most
    """


_IN_RANGE = "id > $after AND id <= $last"
_NAMED = f"""ARRAY(
    SELECT CASE type WHEN '{GraphEvent.FOLLOW_CREATED}' THEN account ELSE actor END FROM core_event
    WHERE {_IN_RANGE} AND type IN ('{GraphEvent.FOLLOW_CREATED}', '{GraphEvent.REQUEST_ACCEPTED}')
    UNION SELECT unnest(timelines || author_id) FROM posts_post WHERE {_IN_RANGE}
)"""
_TYPES = {"after": "bigint", "last": "bigint", "most": "int"}
_BEST_OF_ALL = Statement(_best(_IN_RANGE), **_TYPES)
_BEST_OF_NAMED = Statement(_best(f"id = ANY({_NAMED})"), **_TYPES)
_MERGE = Statement(
    f"""
    WITH best AS (
        {_best("id = ANY($found || ARRAY(SELECT account_id FROM discovery_popularaccount))")}
    ), removed AS (
        DELETE FROM discovery_popularaccount WHERE account_id NOT IN (TABLE best)
    )
    INSERT INTO discovery_popularaccount (account_id) TABLE best ON CONFLICT DO NOTHING
    """,
    found="int[]",
    most="int",
)


def _numbers_to_read(progress: Pass) -> tuple[int, int]:
    """Return a range of accounts for a full pass, and else one of posts and events."""
    if progress.is_full:
        return 0, Account.objects.values_list("id", flat=True).last() or 0
    return progress.after - COMMIT_LAG, progress.until


def _merge_slice(progress: Pass, after: int, last: int) -> int:
    if progress.is_full:
        following = Account.objects.filter(id__gt=after).values_list("id", flat=True).first()
        best, last = _BEST_OF_ALL, min(last, (following or last) + SLICE_ACCOUNTS - 1)
    else:
        best, last = _BEST_OF_NAMED, end_of_slice(after, last)
    if found := [account for (account,) in best.rows(after=after, last=last, most=MAX_KEPT)]:
        progress.lock()
        _MERGE.run(found=int_array(found), most=MAX_KEPT)
    return last


PASSES = Passes(
    outbox.JobKind("find_popular_accounts", heavy=True, shared=True, optional=True),
    [Stage(_numbers_to_read, _merge_slice)],
    interval=timedelta(minutes=10),
    full_interval=timedelta(days=1),
    priority=outbox.BACKGROUND - 1,
    is_enabled=lambda: settings.FEEDSITE_DISCOVERY,
)
