"""Erasing an account: hidden at once, then removed a batch at a time by an outbox job.

Each app adds its steps to the three lists here, in its `user_data` module.
"""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from accounts import erased
from accounts.actions import revoke_tokens
from accounts.models import Account
from core.jobs import outbox
from core.models import Job

ERASE_ACCOUNT = outbox.JobKind("erase_account", heavy=True)
SWEEP_ERASED = outbox.JobKind("sweep_erased", heavy=True)
BATCH_SIZE = 500
SECOND_PASS_AFTER = timedelta(seconds=30)
"""By then, any write that was under way at the moment of erasure has ended."""

first_steps: list[Callable[[int], None]] = []
"""These run in the transaction that hides the account."""
batch_steps: list[Callable[[int], int]] = []
"""Each removes up to `BATCH_SIZE` rows and returns how many. It runs until it finds none."""
last_steps: list[Callable[[int], object]] = []


def delete_rows(model: type[Model], *columns: str) -> None:
    """Add a step that deletes the rows in which one of those columns names the account."""
    rows = model._default_manager

    def step(account: int) -> int:
        found = (
            rows.filter(**{column: account}).values_list("pk", flat=True) for column in columns
        )
        return sum(rows.filter(pk__in=list(keys[:BATCH_SIZE])).delete()[0] for keys in found)

    batch_steps.append(step)


@transaction.atomic
def erase(account: Account) -> None:
    """Hide an account, end its tokens, and leave the rest to a worker."""
    revoke_tokens(account)
    Account.objects.filter(id=account.id, erased_at=None).update(
        erased_at=timezone.now(), name="", avatar_url=None, data="{}"
    )
    for step in first_steps:
        step(account.id)
    outbox.record(ERASE_ACCOUNT, account.id)
    outbox.record(SWEEP_ERASED, account.id, delay=SECOND_PASS_AFTER)


def erase_next(account: int, position: int) -> int | None:
    if sweep_next(account, position) is None:
        erased.finish(account)
        return None
    return 0


def sweep_next(account: int, _position: int) -> int | None:
    """Remove one batch. No position is kept, because a release may change the steps."""
    if any(step(account) for step in batch_steps):
        return 0
    for last_step in last_steps:
        last_step(account)
    return None


def finished() -> list[int]:
    """Return every account whose erasure has ended."""
    erasing = Job.objects.filter(kind=ERASE_ACCOUNT).values("subject")
    accounts = Account.objects.exclude(erased_at=None).exclude(id__in=erasing)
    return list(accounts.values_list("id", flat=True))
