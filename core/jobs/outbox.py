"""The outbox: work that commits with the change that causes it, and that a worker does later.

Each job is a row. A worker claims it with a row lock, which is released if the worker dies.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import NamedTuple, Self

from django.db import transaction
from django.db.models.functions import Now

from core.db.sql import PreparedStatement, Row, Statement, int_array
from core.jobs import pacing, wakeup
from core.logs import describe_error
from core.metrics import Gauge
from core.models import Job
from core.outages import Outage, is_database_outage

MAX_FAILURES = 4
WORKER_DIED = "Its worker died."
CRASH_DETECTION_SLICES = 100
"""Only new workers pay for the detection: a job that kills workers is soon run by a new one."""
MAX_BATCH = 24
"""The most jobs that share one slice."""
BACKGROUND = 100
"""A priority below that of any live delivery."""

GAUGES = {
    "backlog_jobs": "Jobs that are waiting or running.",
    "backlog_age_seconds": "How long the oldest unfinished job has been due.",
    "set_aside_jobs": "Jobs that kept failing and wait for the operator.",
}

logger = logging.getLogger(__name__)


class JobKind(str):
    """The name of a kind of job. The app that records it declares it.

    A `heavy` kind keeps PostgreSQL busy while nobody waits for it, so it is paced. An operator may
    drop a failed job that is `optional`. A backlog counts as stalled after `stall_seconds`.
    The slices of heavy kinds that are `shared` can run beside each other.
    The slices of a `durable` kind write what clients read, so their commits wait for the disk.
    """

    heavy: bool
    shared: bool
    optional: bool
    durable: bool
    stall_seconds: int
    gauges: dict[str, Gauge]

    def __new__(
        cls,
        name: str,
        *,
        heavy: bool = False,
        shared: bool = False,
        optional: bool = False,
        durable: bool = False,
        stall_seconds: int = 600,
    ) -> Self:
        kind = kinds[name] = super().__new__(cls, name)
        kind.heavy, kind.optional, kind.stall_seconds = heavy, optional, stall_seconds
        kind.durable, kind.shared = durable, shared
        kind.gauges = {gauge: Gauge(gauge, text, kind=name) for gauge, text in GAUGES.items()}
        return kind


class JobOutage(Outage):
    """A job needs a server that is down. Other jobs of its kind would need it too."""

    def __init__(self, kind: str, outage: Outage) -> None:
        super().__init__(*outage.args)
        self.kind = kind


@dataclass(frozen=True)
class Handler:
    work: Callable[[int, int], int | None]
    """Given the subject and the position, it does one short slice and returns the next position."""
    give_up: Callable[[int], None] | None = None
    """Called when the job is set aside, to keep the site correct without its work."""
    work_on_batch: Callable[[Sequence[tuple[int, int]]], Sequence[int | None]] | None = None
    """Does the `work` of several waiting jobs of one priority in one slice, if that is cheaper."""


class _Claimed(NamedTuple):
    id: int
    kind: str
    subject: int
    position: int
    failures: int


kinds: dict[str, JobKind] = {}
handlers: dict[str, Handler] = {}
"""For each kind. The app that does the work adds it, in its `tasks` module."""

_slices_to_watch = 0

_RECORD = PreparedStatement(
    """
    INSERT INTO core_job (kind, subject, priority, delay, not_before)
    VALUES ($kind, $subject, $priority, $delay, now() + $delay)
    """,
    delay="interval",
    kind="text",
    subject="bigint",
    priority="int",
)
_DUE = "FROM core_job WHERE NOT set_aside AND not_before <= now()"
_WORK = ", ".join(_Claimed._fields)
# A job that has failed runs alone, so that it cannot make others fail again.
_WITH_NEXT = f"""
    WITH first AS (
        SELECT {_WORK}, not_before, priority
        {_DUE} AND kind <> ALL($skipped) AND CASE
            WHEN kind = ANY($shared) THEN {pacing.TRY_SHARED_LOCK}
            WHEN kind = ANY($heavy) THEN {pacing.TRY_LOCK} ELSE true
        END
        ORDER BY priority, id LIMIT 1 FOR UPDATE SKIP LOCKED
    ), next AS (
        TABLE first UNION ALL SELECT others.* FROM first, LATERAL (
            SELECT {_WORK}, not_before, priority
            {_DUE} AND priority = first.priority AND id > first.id
                AND kind = first.kind AND failures = 0
            ORDER BY priority, id LIMIT {MAX_BATCH - 1} FOR UPDATE SKIP LOCKED
        ) others WHERE first.kind = ANY($batched) AND first.failures = 0
    )
"""
_KINDS = {"skipped": "text[]", "heavy": "text[]", "shared": "text[]", "batched": "text[]"}
_CLAIM = PreparedStatement(f"{_WITH_NEXT} SELECT {_WORK} FROM next", **_KINDS)
_ADD_FAILURE = PreparedStatement(
    f"""
    {_WITH_NEXT}, counted AS (
        UPDATE core_job SET failures = failures + 1, not_before = now() + interval '1 second'
        WHERE id = ANY(ARRAY(SELECT id FROM next))
    )
    SELECT id, not_before FROM next
    """,
    **_KINDS,
)
_REMOVE_FAILURE = Statement(
    f"""
    UPDATE core_job SET failures = failures - 1, not_before = ($times)[array_position($jobs, id)]
    WHERE id = ANY($jobs) AND NOT set_aside RETURNING {_WORK}
    """,
    jobs="bigint[]",
    times="timestamptz[]",
)
_BRING_FORWARD = Statement(
    f"""
    UPDATE core_job SET not_before = now() + delay WHERE id IN (
        SELECT id FROM core_job
        WHERE NOT set_aside AND not_before > now() + delay + interval '{MAX_FAILURES} seconds'
        FOR UPDATE SKIP LOCKED
    )
    """
)
_ANY_OVERDUE = Statement(f"SELECT true {_DUE} - interval '1 second' LIMIT 1")
_FINISH = PreparedStatement("DELETE FROM core_job WHERE id = ANY($jobs)", jobs="bigint[]")
# Only failures in a row count, so that a long job survives an occasional deadlock.
_SAVE_POSITION = PreparedStatement(
    "UPDATE core_job SET position = $position, failures = 0 WHERE id = $job",
    job="bigint",
    position="bigint",
)
# If a crash loses a slice's commit, the slice runs again. So it need not wait for the disk.
_ASYNCHRONOUS_COMMIT = PreparedStatement("SET LOCAL synchronous_commit = off")
# Timeouts that an operator chose for requests must not keep a job from ever finishing.
_EXTEND_TIMEOUTS = Statement(
    "SELECT set_config('statement_timeout', '10min', true), set_config('lock_timeout', '0', true)"
)


def record(
    kind: JobKind, subject: int, *, priority: int = BACKGROUND, delay: timedelta = timedelta(0)
) -> None:
    if kind.heavy:
        priority += 1  # So that light work, such as removing a file, does not wait for it.
    _RECORD.run(kind=kind, subject=subject, priority=priority, delay=delay)
    transaction.on_commit(wakeup.send)


def record_once(kind: JobKind, subject: int) -> None:
    """Record a job, unless the same one is waiting. That one then cannot start until the commit."""
    same = Job.objects.filter(kind=kind, subject=subject, position=0, set_aside=False)
    if not same.select_for_update(skip_locked=True).values("id")[:1]:
        record(kind, subject)


def sweep() -> None:
    """Wake a worker if jobs are waiting because a wake-up was lost or the clock stepped back."""
    _BRING_FORWARD.run()
    if _ANY_OVERDUE.value():
        wakeup.send()


def drain(*, seconds: float) -> bool:
    """Run due jobs, most urgent first, for about that long. Return whether any may be left."""
    deadline = time.monotonic() + seconds
    outages: list[JobOutage] = []
    while time.monotonic() <= deadline:
        try:
            if not run_next_slice(skipped=[outage.kind for outage in outages]):
                break
        except JobOutage as outage:  # Other kinds of job may not need that server.
            outages.append(outage)
    else:
        return True
    if outages:
        raise outages[0]
    return False


def detect_crashes() -> None:
    """Call this in a new worker process, whose predecessor may have been killed by a job."""
    global _slices_to_watch
    _slices_to_watch = CRASH_DETECTION_SLICES


def run_next_slice(*, skipped: Sequence[str] = ()) -> bool:
    """Run one slice of the most urgent free job of another kind. Return whether there was one."""
    named = {
        "skipped": skipped,
        "heavy": _heavy_kinds(),
        "shared": [name for name, kind in kinds.items() if kind.shared],
        "batched": [kind for kind, handler in handlers.items() if handler.work_on_batch],
    }
    # The names need no quotes, and psycopg is slow to adapt a list.
    which = {name: f"{{{','.join(group)}}}" for name, group in named.items()}
    if _slices_to_watch > 0:
        return _run_detecting_crashes(which)
    return _run(partial(_CLAIM.rows, **which))


def _heavy_kinds() -> list[str]:
    return [name for name, kind in kinds.items() if kind.heavy]


def _run_detecting_crashes(which: dict[str, str]) -> bool:
    """Count a failure first and remove it with the work: a killed worker cannot record one."""
    global _slices_to_watch
    counted = _ADD_FAILURE.rows(**which)
    if not counted:
        return False
    jobs, times = map(list, zip(*counted, strict=True))
    remove_failure = partial(_REMOVE_FAILURE.rows, jobs=jobs, times=times)
    try:
        _run(remove_failure)
    except Exception as error:
        if isinstance(error, JobOutage) or is_database_outage(error):
            remove_failure()
        raise
    _slices_to_watch -= 1
    return True


@transaction.atomic
def _run(claim: Callable[[], list[Row]]) -> bool:
    jobs = sorted(map(_Claimed._make, claim()))
    if not jobs:
        return False
    job, kind, subject, _, failures = jobs[0]
    if failures >= MAX_FAILURES:
        logger.error("Job %s (%s %s) keeps killing its worker", job, kind, subject)
        _record_failure(Job(id=job, kind=kind, subject=subject, failures=failures), WORKER_DIED)
    elif _work_on(jobs) and not kinds[kind].durable:
        _ASYNCHRONOUS_COMMIT.run()
    return True


def _work_on(jobs: Sequence[_Claimed]) -> bool:
    """Run one slice, and save each job's progress or failure. Return whether none failed."""
    job, kind, subject, position, failures = jobs[0]
    is_heavy = kind in _heavy_kinds()
    if is_heavy or failures:
        _EXTEND_TIMEOUTS.run()
    pace = pacing.paced(shared=kinds[kind].shared) if is_heavy else nullcontext()
    try:
        with transaction.atomic(), pace:
            handler = handlers[kind]
            if handler.work_on_batch and len(jobs) > 1:
                positions = handler.work_on_batch([(each.subject, each.position) for each in jobs])
            else:
                positions = [handler.work(subject, position)]
    except Outage as outage:
        raise JobOutage(kind, outage) from outage
    except Exception as error:
        if is_database_outage(error):
            raise
        if len(jobs) > 1:
            logger.warning("A batch of %s failed, so each job runs alone", kind)
            succeeded = [_work_on([each]) for each in jobs]
            return all(succeeded)
        logger.exception("Job %s (%s %s) failed", job, kind, subject)
        failed = Job(id=job, kind=kind, subject=subject, failures=failures + 1)
        _record_failure(failed, describe_error(error))
        return False
    finished = []
    for each, resume_at in zip(jobs, positions, strict=True):
        if resume_at is None:
            finished.append(each.id)
        else:
            _SAVE_POSITION.run(job=each.id, position=resume_at)
    if finished:
        _FINISH.run(jobs=int_array(finished))
    return True


def _record_failure(job: Job, cause: str) -> None:
    job.set_aside = job.failures >= MAX_FAILURES
    job.not_before = Now() + timedelta(seconds=job.failures)
    job.last_error = cause
    job.save(update_fields=["failures", "set_aside", "not_before", "last_error"])
    handler = handlers.get(job.kind)
    if job.set_aside and handler and handler.give_up:
        handler.give_up(job.subject)
