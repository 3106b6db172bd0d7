"""Retrying, dropping and pruning the jobs that were set aside because they kept failing."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from core.jobs import outbox, wakeup
from core.models import Job

LIFETIME = timedelta(days=30)


def optional_kinds() -> list[str]:
    """An operator may drop these jobs, because the site is correct without them."""
    return [name for name, kind in outbox.kinds.items() if kind.optional]


def jobs() -> QuerySet[Job]:
    return Job.objects.filter(set_aside=True)


def retry(job: int) -> bool:
    """Queue a job again, to resume where it failed. Return False if it was not set aside."""
    found = jobs().filter(id=job).update(set_aside=False, failures=0, not_before=Now())
    transaction.on_commit(wakeup.send)
    return bool(found)


def drop(job: int) -> bool:
    """Delete a job. Return False if it was not set aside, or its kind may not be dropped."""
    return bool(jobs().filter(id=job, kind__in=optional_kinds()).delete()[0])


def prune() -> None:
    jobs().filter(kind__in=optional_kinds(), not_before__lt=Now() - LIFETIME).delete()
