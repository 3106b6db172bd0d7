"""What becomes of jobs that kept failing."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from core import prompts
from core.models import Job
from core.outbox import Kind

LIFETIME = timedelta(days=30)
DISPENSABLE = (Kind.DELIVER_POST, Kind.REFRESH_AFFINITY, Kind.START_PULLING)
"""Feeds are right without these. Any other kind owes someone the removal of their data."""


def jobs() -> QuerySet[Job]:
    return Job.objects.filter(set_aside=True)


def retry(job: int) -> bool:
    """Put it back in the queue, to resume where it failed. Returns whether it was set aside."""
    found = jobs().filter(id=job).update(set_aside=False, failures=0, not_before=Now())
    transaction.on_commit(prompts.send)
    return bool(found)


def drop(job: int) -> bool:
    """Returns whether it was set aside, and of a kind that may be dropped."""
    return bool(jobs().filter(id=job, kind__in=DISPENSABLE).delete()[0])


def prune() -> None:
    jobs().filter(kind__in=DISPENSABLE, not_before__lt=Now() - LIFETIME).delete()
