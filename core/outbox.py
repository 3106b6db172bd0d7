"""The outbox: work that commits with the change that causes it, and that a worker does later.

The row is the record. A Celery message carries nothing and only prompts a worker to look, so it
can be lost, repeated or late. A worker holds a job by a row lock, which dies with the worker.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from celery import current_app
from django.db import InterfaceError, OperationalError, transaction
from django.db.models.functions import Now
from kombu.exceptions import KombuError
from redis import RedisError

from core.models import Job
from core.outages import Breaker, Outage
from core.sql import Statement

DRAIN_TASK = "core.tasks.drain_outbox"
MAX_FAILURES = 4
BACKGROUND = 100
"""A priority below that of any live delivery."""

logger = logging.getLogger(__name__)


class Kind(StrEnum):
    DELIVER_POST = "deliver_post"
    START_PULLING = "start_pulling"
    REFRESH_AFFINITY = "refresh_affinity"
    ERASE_ACCOUNT = "erase_account"
    SWEEP_ERASED = "sweep_erased"
    DROP_COPIES = "drop_copies"
    REVIEW_MEDIA = "review_media"


@dataclass(frozen=True)
class Handler:
    work: Callable[[int, int], int | None]
    """Does one short slice, given the subject and the position. Returns the next, or None."""
    give_up: Callable[[int], None] | None = None
    """Makes it safe that the work will never be done."""


handlers: dict[str, Handler] = {}


def _send_prompt() -> None:
    current_app.send_task(DRAIN_TASK, ignore_result=True)


_broker = Breaker("The broker", probe=_send_prompt)

_RECORD = Statement(
    """
    INSERT INTO core_job (kind, subject, priority, not_before)
    VALUES ($kind, $subject, $priority, now() + $delay)
    """,
    delay="interval",
    kind="text",
    subject="bigint",
    priority="int",
)
_DUE = "FROM core_job WHERE NOT set_aside AND not_before <= now()"
_CLAIM = Statement(
    f"""
    SELECT id, kind, subject, position, failures {_DUE}
    ORDER BY priority, id LIMIT 1 FOR UPDATE SKIP LOCKED
    """
)
_ANY_OVERDUE = Statement(f"SELECT true {_DUE} - interval '1 second' LIMIT 1")
_FINISH = Statement("DELETE FROM core_job WHERE id = $job", job="bigint")
# Work that a crash makes us forget is done again, so its commit need not wait for the disk.
_COMMIT_LAZILY = Statement("SET LOCAL synchronous_commit = off")


def record(
    kind: Kind, subject: int, *, priority: int = BACKGROUND, delay: timedelta = timedelta(0)
) -> None:
    _RECORD.run(kind=kind.value, subject=subject, priority=priority, delay=delay)
    transaction.on_commit(prompt)


def prompt() -> None:
    """Wake a worker, if the broker will pass that on."""
    try:
        _broker.check()
        _send_prompt()
    except Outage:
        pass  # The scheduler prompts again.
    except (KombuError, RedisError, OSError) as error:
        _broker.trip(Outage(str(error)))


def is_overdue() -> bool:
    return bool(_ANY_OVERDUE.value())


def drain(*, seconds: float) -> bool:
    """Run due jobs, most urgent first, for about that long. Returns whether any may be left."""
    deadline = time.monotonic() + seconds
    while run_next_slice():
        if time.monotonic() > deadline:
            return True
    return False


@transaction.atomic
def run_next_slice() -> bool:
    """Run one slice of the most urgent job that is free. Returns whether there was one."""
    claimed = _CLAIM.rows()
    if not claimed:
        return False
    [(job, kind, subject, position, failures)] = claimed
    try:
        with transaction.atomic():
            position = handlers[kind].work(subject, position)
    except (Outage, OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.exception("Job %s (%s %s) failed", job, kind, subject)
        _note_failure(Job(id=job, kind=kind, subject=subject, failures=failures + 1), error)
        return True
    if position is None:
        _FINISH.run(job=job)
    else:
        Job.objects.filter(id=job).update(position=position)
    _COMMIT_LAZILY.run()
    return True


def _note_failure(job: Job, error: Exception) -> None:
    job.set_aside = job.failures >= MAX_FAILURES
    job.not_before = Now() + timedelta(seconds=job.failures)
    job.last_error = repr(error)
    job.save(update_fields=["failures", "set_aside", "not_before", "last_error"])
    handler = handlers.get(job.kind)
    if job.set_aside and handler and handler.give_up:
        handler.give_up(job.subject)
