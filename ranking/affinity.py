"""Keeping the tables of affinities, activity and partners up to date.

A pass finds the accounts that have changed since the last one, and adds what each has done.
A like that is undone after it was counted stays in the totals, and decays like any other.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Account
from core import events, ids
from core.db.sql import Statement, int_array
from core.jobs import outbox
from core.jobs.passes import COMMIT_LAG, Passes, Stage, end_of_slice
from core.models import Pass
from ranking import changed_accounts, similar_accounts, viewer_store
from ranking.models import Activity, ChangedAccount
from ranking.signals import sql_delay_of, sql_growth_at, sql_seconds_of

REFRESH_AFFINITY = outbox.JobKind("refresh_affinity", heavy=True, shared=True, optional=True)

INTERVAL = timedelta(hours=1)
SLICE_ACCOUNTS = 200


def _in_pass(id_: str) -> str:
    return f"{id_} > $after AND {id_} <= $until"


_DELAY = sql_delay_of(f"{sql_seconds_of('at')} - {sql_seconds_of('post')}")
_POSTS = f"posts_post WHERE author_id = viewer AND deleted_at IS NULL AND {_in_pass('id')}"
_COUNT = Statement(
    f"""
    WITH acts AS (
        SELECT viewer, act.*, {sql_growth_at("at")} AS weight
        FROM unnest($viewers) viewer, LATERAL (
            SELECT post_id AS post, since AS at, false AS posted
            FROM posts_like WHERE account_id = viewer AND {_in_pass("since")}
            UNION ALL SELECT reply_to_id, id, false FROM {_POSTS} AND reply_to_id IS NOT NULL
            UNION ALL SELECT repost_of_id, id, true FROM {_POSTS} AND reply_to_id IS NULL
            OFFSET 0
        ) act
    ), pairs AS (
        SELECT viewer, author_id, sum(weight) AS given, max({sql_seconds_of("at")}) AS given_at,
            sum(weight * {_DELAY}) AS delays
        FROM acts, LATERAL (
            SELECT author_id FROM posts_post WHERE id = post AND deleted_at IS NULL OFFSET 0
        ) target
        WHERE author_id <> viewer GROUP BY 1, 2
    ), affinities AS (
        INSERT INTO ranking_affinity AS old (viewer_id, author_id, given, given_at)
        SELECT viewer, author_id, given, given_at FROM pairs
        ON CONFLICT (viewer_id, author_id) DO UPDATE SET
            given = old.given + excluded.given,
            given_at = greatest(old.given_at, excluded.given_at)
    )
    SELECT coalesce(json_agg(totals), '[]')::text FROM (
        SELECT account AS account_id, sum(given) AS given, max(given_at) AS given_at,
            sum(delays) AS delays, sum(received) AS received, sum(posts) AS posts
        FROM (
            SELECT viewer, given, given_at, delays, 0, 0 FROM pairs
            UNION ALL SELECT author_id, 0, 0, 0, given, 0 FROM pairs
            UNION ALL SELECT viewer, 0, 0, 0, 0, weight FROM acts WHERE posted
        ) parts(account, given, given_at, delays, received, posts) GROUP BY account
    ) totals
    """,
    viewers="int[]",
    after="bigint",
    until="bigint",
)
_ADD_ACTIVITY = Statement(
    """
    INSERT INTO ranking_activity AS old
    SELECT * FROM json_populate_recordset(NULL::ranking_activity, $totals)
    ON CONFLICT (account_id) DO UPDATE SET
        given = old.given + excluded.given,
        given_at = greatest(old.given_at, excluded.given_at),
        delays = old.delays + excluded.delays,
        received = old.received + excluded.received,
        posts = old.posts + excluded.posts
    RETURNING account_id
    """,
    totals="json",
)
_REMOVE_AFFINITIES = Statement(
    """
    WITH removed AS (
        DELETE FROM ranking_affinity WHERE viewer_id = ANY($viewers) RETURNING author_id, given
    )
    SELECT author_id, sum(given) FROM removed GROUP BY 1
    """,
    viewers="int[]",
)
_SUBTRACT_RECEIVED = Statement(
    """
    UPDATE ranking_activity SET received = greatest(received - lost, 0)
    FROM unnest($authors, $amounts) losses(author, lost)
    WHERE account_id = author AND account_id = ANY($authors)
    """,
    authors="int[]",
    amounts="float8[]",
)


def _new_ids(progress: Pass) -> tuple[int, int]:
    # A like's event has a later id than the like.
    return (0, 0) if progress.is_full else (progress.after, progress.until + COMMIT_LAG)


def _find_changed(progress: Pass, after: int, last: int) -> int:
    last = end_of_slice(after, last)
    changed_accounts.add(after=after, last=last, counted=progress.after)
    if ids.time_of(after) < timezone.now() - events.LIFETIME:
        request_full_recount()  # Some of the events may have been pruned.
    return last


def _accounts(progress: Pass) -> QuerySet[Account | ChangedAccount, int]:
    model = Account if progress.is_full else ChangedAccount
    return model.objects.order_by("pk").values_list("pk", flat=True)


def _count_slice(progress: Pass, after: int, last: int) -> int:
    waiting = list(_accounts(progress).filter(pk__gt=after, pk__lte=last)[:SLICE_ACCOUNTS])
    viewers = similar_accounts.first_slice(waiting, after=progress.after, until=progress.until)
    ChangedAccount.objects.filter(account__in=viewers).delete()
    _count(viewers, progress)
    return last if len(viewers) == len(waiting) < SLICE_ACCOUNTS else viewers[-1]


def _count(viewers: list[int], progress: Pass) -> None:
    array, after, until = int_array(viewers), progress.after, progress.until
    changed = set(similar_accounts.count(viewers, after=after, until=until))
    # A full pass counts everything again, so it first removes what was counted.
    losses: dict[int, float] = {}
    if progress.is_full:
        losses.update(_REMOVE_AFFINITIES.rows(viewers=array))
    totals = _COUNT.value(viewers=array, after=after, until=until)
    progress.lock()  # Other slices change the activity of the same authors.
    if progress.is_full:
        Activity.objects.filter(account__in=viewers).update(given=0, given_at=0, delays=0, posts=0)
        _SUBTRACT_RECEIVED.run(authors=int_array(list(losses)), amounts=list(losses.values()))
        changed.update(viewers, losses)
    changed.update(*_ADD_ACTIVITY.rows(totals=totals))
    transaction.on_commit(lambda: viewer_store.drop(changed))


PASSES = Passes(
    REFRESH_AFFINITY,
    [
        Stage(_new_ids, _find_changed),
        Stage(lambda progress: (0, _accounts(progress).last() or 0), _count_slice),
    ],
    interval=INTERVAL,
    lag=COMMIT_LAG,
)
refresh = PASSES.catch_up
request_full_recount = PASSES.request_full
