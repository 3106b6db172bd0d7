"""The outbox: work that commits with the change that causes it, and that a worker does later.

The row is the record. A worker holds a job by a row lock, which dies with the worker.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Self

from django.db import transaction
from django.db.models.functions import Now

from core.db.sql import PreparedStatement, Row, Statement
from core.jobs import pacing, wakeup
from core.logs import describe_error
from core.metrics import Gauge
from core.models import Job
from core.outages import Outage, is_database_outage

MAX_FAILURES = 4
WORKER_DIED = "Its worker died."
CRASH_DETECTION_SLICES = 100
"""A job that kills every worker soon meets only new ones, so the others are spared the cost."""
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
    """

    heavy: bool
    optional: bool
    stall_seconds: int
    gauges: dict[str, Gauge]

    def __new__(
        cls, name: str, *, heavy: bool = False, optional: bool = False, stall_seconds: int = 600
    ) -> Self:
        kind = kinds[name] = super().__new__(cls, name)
        kind.heavy, kind.optional, kind.stall_seconds = heavy, optional, stall_seconds
        kind.gauges = {gauge: Gauge(gauge, text, kind=name) for gauge, text in GAUGES.items()}
        return kind


class HeldUp(Outage):
    """A job has met an outage, as others of its kind would."""

    def __init__(self, kind: str, outage: Outage) -> None:
        super().__init__(*outage.args)
        self.kind = kind


@dataclass(frozen=True)
class Handler:
    work: Callable[[int, int], int | None]
    """Does one short slice, given the subject and the position. Returns the next, or None."""
    give_up: Callable[[int], None] | None = None
    """Makes it safe that the work will never be done."""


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
_NEXT = f"""
    {_DUE} AND kind <> ALL($held_up) AND (kind <> ALL($heavy) OR {pacing.GOT_TURN})
    ORDER BY priority, id LIMIT 1 FOR UPDATE SKIP LOCKED
"""
_WORK = "id, kind, subject, position, failures"
_CLAIM = PreparedStatement(f"SELECT {_WORK} {_NEXT}", held_up="text[]", heavy="text[]")
_CHARGE = Statement(
    f"""
    WITH next AS (SELECT id, not_before {_NEXT})
    UPDATE core_job SET failures = failures + 1, not_before = now() + interval '1 second'
    FROM next WHERE core_job.id = next.id RETURNING next.*
    """,
    held_up="text[]",
    heavy="text[]",
)
_REFUND = Statement(
    f"""
    UPDATE core_job SET failures = failures - 1, not_before = $not_before
    WHERE id = $job AND NOT set_aside RETURNING {_WORK}
    """,
    job="bigint",
    not_before="timestamptz",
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
_FINISH = PreparedStatement("DELETE FROM core_job WHERE id = $job", job="bigint")
# Work that a crash makes us forget is done again, so its commit need not wait for the disk.
_COMMIT_LAZILY = PreparedStatement("SET LOCAL synchronous_commit = off")
# Timeouts that an operator chose for requests must not keep a job from ever finishing.
_EXTEND_TIMEOUTS = Statement(
    "SELECT set_config('statement_timeout', '10min', true), set_config('lock_timeout', '0', true)"
)


def record(
    kind: JobKind, subject: int, *, priority: int = BACKGROUND, delay: timedelta = timedelta(0)
) -> None:
    if kind.heavy:
        priority += 1  # Or a lone worker would finish all of it before it removed a file.
    _RECORD.run(kind=kind, subject=subject, priority=priority, delay=delay)
    transaction.on_commit(wakeup.send)


def sweep() -> None:
    """Prompt for the jobs that a lost prompt, or a step back of the clock, has left waiting."""
    _BRING_FORWARD.run()
    if _ANY_OVERDUE.value():
        wakeup.send()


def drain(*, seconds: float) -> bool:
    """Run due jobs, most urgent first, for about that long. Returns whether any may be left."""
    deadline = time.monotonic() + seconds
    outages: list[HeldUp] = []
    while time.monotonic() <= deadline:
        try:
            if not run_next_slice(held_up=[outage.kind for outage in outages]):
                break
        except HeldUp as outage:  # Other kinds of job may not need that server.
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


def run_next_slice(*, held_up: Sequence[str] = ()) -> bool:
    """Run one slice of the most urgent free job, bar those kinds. Returns whether there was one."""
    if _slices_to_watch > 0:
        return _run_detecting_crashes(list(held_up))
    return _run(partial(_CLAIM.rows, held_up=list(held_up), heavy=_heavy_kinds()))


def _heavy_kinds() -> list[str]:
    return [name for name, kind in kinds.items() if kind.heavy]


def _run_detecting_crashes(held_up: list[str]) -> bool:
    """Commit a failure first and take it back with the work, since the dead record nothing."""
    global _slices_to_watch
    charged = _CHARGE.rows(held_up=held_up, heavy=_heavy_kinds())
    if not charged:
        return False
    [(job, not_before)] = charged
    refund = partial(_REFUND.rows, job=job, not_before=not_before)
    try:
        _run(refund)
    except Exception as error:
        if isinstance(error, HeldUp) or is_database_outage(error):
            refund()
        raise
    _slices_to_watch -= 1
    return True


@transaction.atomic
def _run(claim: Callable[[], list[Row]]) -> bool:
    claimed = claim()
    if not claimed:
        return False
    [(job, kind, subject, position, failures)] = claimed
    if failures >= MAX_FAILURES:
        logger.error("Job %s (%s %s) keeps killing its worker", job, kind, subject)
        _note_failure(Job(id=job, kind=kind, subject=subject, failures=failures), WORKER_DIED)
        return True
    is_heavy = kind in _heavy_kinds()
    if is_heavy or failures:
        _EXTEND_TIMEOUTS.run()
    try:
        with transaction.atomic(), pacing.paced() if is_heavy else nullcontext():
            position = handlers[kind].work(subject, position)
    except Outage as outage:
        raise HeldUp(kind, outage) from outage
    except Exception as error:
        if is_database_outage(error):
            raise
        logger.exception("Job %s (%s %s) failed", job, kind, subject)
        failed = Job(id=job, kind=kind, subject=subject, failures=failures + 1)
        _note_failure(failed, describe_error(error))
        return True
    if position is None:
        _FINISH.run(job=job)
    else:
        # Only failures in a row count, so that a long job outlasts an occasional deadlock.
        Job.objects.filter(id=job).update(position=position, failures=0)
    _COMMIT_LAZILY.run()
    return True


def _note_failure(job: Job, cause: str) -> None:
    job.set_aside = job.failures >= MAX_FAILURES
    job.not_before = Now() + timedelta(seconds=job.failures)
    job.last_error = cause
    job.save(update_fields=["failures", "set_aside", "not_before", "last_error"])
    handler = handlers.get(job.kind)
    if job.set_aside and handler and handler.give_up:
        handler.give_up(job.subject)
