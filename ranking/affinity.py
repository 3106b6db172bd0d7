"""Keeping the affinity and activity tables up to date.

A pass reads the accounts one slice at a time, and adds what each has done since the last pass.
A like that is undone after it was counted stays in the totals, and decays like any other.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Account
from core import ids
from core.db.sql import Statement, int_array
from core.jobs import outbox
from core.models import Job
from ranking import viewer_store
from ranking.models import Activity, Refresh
from ranking.signals import sql_delay_of, sql_growth_at, sql_seconds_of

REFRESH_AFFINITY = outbox.JobKind("refresh_affinity", heavy=True, optional=True)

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
            SELECT post_id AS post, since AS at, false AS hid, false AS posted
            FROM posts_like WHERE account_id = viewer AND {_in_pass("since")}
            UNION ALL SELECT post_id, since, true, false
            FROM posts_hide WHERE account_id = viewer AND {_in_pass("since")}
            UNION ALL SELECT reply_to_id, id, false, false FROM {_POSTS} AND reply_to_id IS NOT NULL
            UNION ALL SELECT repost_of_id, id, false, true FROM {_POSTS} AND reply_to_id IS NULL
            OFFSET 0
        ) act
    ), pairs AS (
        SELECT viewer, author_id,
            coalesce(sum(weight) FILTER (WHERE NOT hid), 0) AS given,
            coalesce(max({sql_seconds_of("at")}) FILTER (WHERE NOT hid), 0) AS given_at,
            coalesce(sum(weight * {_DELAY}) FILTER (WHERE NOT hid), 0) AS delays,
            coalesce(sum(weight) FILTER (WHERE hid), 0) AS hides
        FROM acts, LATERAL (
            SELECT author_id FROM posts_post WHERE id = post AND deleted_at IS NULL OFFSET 0
        ) target
        WHERE author_id <> viewer GROUP BY 1, 2
    ), affinities AS (
        INSERT INTO ranking_affinity AS old (viewer_id, author_id, given, given_at, hides)
        SELECT viewer, author_id, given, given_at, hides FROM pairs
        ON CONFLICT (viewer_id, author_id) DO UPDATE SET
            given = old.given + excluded.given,
            given_at = greatest(old.given_at, excluded.given_at),
            hides = old.hides + excluded.hides
    )
    INSERT INTO ranking_activity AS old (account_id, given, given_at, delays, received, posts)
    SELECT account, sum(given), max(given_at), sum(delays), sum(received), sum(posts) FROM (
        SELECT viewer, given, given_at, delays, 0, 0 FROM pairs
        UNION ALL SELECT author_id, 0, 0, 0, given, 0 FROM pairs
        UNION ALL SELECT viewer, 0, 0, 0, 0, weight FROM acts WHERE posted
    ) parts(account, given, given_at, delays, received, posts) GROUP BY account
    ON CONFLICT (account_id) DO UPDATE SET
        given = old.given + excluded.given,
        given_at = greatest(old.given_at, excluded.given_at),
        delays = old.delays + excluded.delays,
        received = old.received + excluded.received,
        posts = old.posts + excluded.posts
    RETURNING account_id
    """,
    viewers="int[]",
    after="bigint",
    until="bigint",
)
_UNCOUNT_RECEIVED = Statement(
    """
    WITH removed AS (
        DELETE FROM ranking_affinity WHERE viewer_id = ANY($viewers) RETURNING author_id, given
    )
    UPDATE ranking_activity SET received = greatest(received - lost, 0)
    FROM (SELECT author_id, sum(given) AS lost FROM removed GROUP BY 1) losses
    WHERE account_id = author_id RETURNING account_id
    """,
    viewers="int[]",
)


def schedule() -> None:
    """Record a job for the next pass if one is due, so that the scheduler does not run it."""
    progress, _ = Refresh.objects.get_or_create(id=1)
    if not progress.has_counted(_an_interval_ago()):
        # A job that was set aside is tried again after an interval, not at once.
        is_current = Q(set_aside=False) | Q(not_before__gt=timezone.now() - INTERVAL)
        if not Job.objects.filter(is_current, kind=REFRESH_AFFINITY).exists():
            outbox.record(REFRESH_AFFINITY, 0)


def request_full_recount() -> None:
    """Make the next pass count everything again, because rows were added with past times."""
    Refresh.objects.update(past_changed=True)


def refresh() -> None:
    """Count all that has happened until now, without a worker."""
    now = ids.generate()
    # A pass that is already running counts only up to its start, so a second may be needed.
    for _ in range(2):
        while count_next_slice(up_to=now) is not None:
            pass


def run_due_slice(_subject: int, _position: int) -> int | None:
    return count_next_slice(up_to=_an_interval_ago())


def _an_interval_ago() -> int:
    return ids.first_at(timezone.now() - INTERVAL)


@transaction.atomic
def count_next_slice(*, up_to: int) -> int | None:
    """Continue the pass, or start one if `up_to` is not counted yet. Return None at its end.

    The position is kept under a row lock and not in the job, so that any number of workers and
    commands share one pass and count nothing twice.
    """
    progress, _ = Refresh.objects.select_for_update().get_or_create(id=1)
    if progress.has_counted(up_to):
        return None
    if progress.position is None:
        after = 0 if progress.past_changed else progress.until
        progress = Refresh(id=1, after=after, until=ids.generate(), position=0)
    accounts = Account.objects.filter(id__gt=progress.position).order_by("id")
    viewers = list(accounts.values_list("id", flat=True)[:SLICE_ACCOUNTS])
    _count(viewers, after=progress.after, until=progress.until)
    progress.position = viewers[-1] if len(viewers) == SLICE_ACCOUNTS else None
    progress.save()
    return progress.position


def _count(viewers: list[int], *, after: int, until: int) -> None:
    array, changed = int_array(viewers), set[int]()
    if after == 0:  # This pass counts everything again, so first remove what was counted.
        Activity.objects.filter(account__in=viewers).update(given=0, given_at=0, delays=0, posts=0)
        changed.update(viewers, *_UNCOUNT_RECEIVED.rows(viewers=array))
    changed.update(*_COUNT.rows(viewers=array, after=after, until=until))
    transaction.on_commit(lambda: viewer_store.drop(changed))
