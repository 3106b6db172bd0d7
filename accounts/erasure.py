"""Erasing an account: it is hidden at once, then an outbox job removes its data in batches.

Each app adds its steps to the three lists here, in its `user_data` module.

The app's id of an account may be personal data, such as an e-mail address. When an erasure ends, a
hash replaces the id, which is enough to stop imports from bringing the account back. The event log
must still name the account, so the `account.erased` event holds the id, encrypted, until pruned.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from accounts.actions import revoke_tokens
from accounts.models import Account, AccountEvent
from accounts.queries import hashed_handle, original_handle
from core import events
from core.db.sql import Statement, int_array
from core.errors import Malformed
from core.jobs import outbox
from core.models import Job
from core.sealing import seal, unseal

ERASE_ACCOUNT = outbox.JobKind("erase_account", heavy=True, durable=True)
SWEEP_ERASED = outbox.JobKind("sweep_erased", heavy=True, durable=True)
BATCH_SIZE = 500
SECOND_PASS_AFTER = timedelta(seconds=30)
"""By then, every write that was in progress when the account was erased has ended."""

first_steps: list[Callable[[int], None]] = []
"""These run in the transaction that hides the account."""
batch_steps: list[Callable[[int], int]] = []
"""Each removes up to `BATCH_SIZE` rows and returns how many. It is repeated until it returns 0."""
last_steps: list[Callable[[int], object]] = []
"""These run when no batch step finds anything more."""

_PURPOSE = "erased account"
_HASH_HANDLES = Statement(
    f"""
    UPDATE accounts_account a
    SET handle = substring(handle, '^(?:.*/)?') || {hashed_handle(original_handle("a"))}
    WHERE id = ANY($accounts) AND handle NOT LIKE '%,%'
    """,
    accounts="int[]",
)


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
    """Hide an account, revoke its tokens, and leave the rest to a worker."""
    revoke_tokens(account)
    Account.objects.filter(id=account.id, erased_at=None).update(
        erased_at=timezone.now(), name="", avatar_url=None, data="{}"
    )
    for step in first_steps:
        step(account.id)
    outbox.record(ERASE_ACCOUNT, account.id)
    outbox.record(SWEEP_ERASED, account.id, delay=SECOND_PASS_AFTER)


def erase_next(account: int, position: int) -> int | None:
    """Remove one batch. After the last one, record the event and remove the account's handle."""
    if sweep_next(account, position) is not None:
        return 0
    handle = Account.objects.get(id=account).handle.rpartition("/")[2]
    sealed = None if "," in handle else seal(handle, purpose=_PURPOSE)
    events.record(AccountEvent.ACCOUNT_ERASED, account=account, sealed_handle=sealed)
    hash_handles([account])
    return None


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


def hash_handles(accounts: Sequence[int]) -> None:
    _HASH_HANDLES.run(accounts=int_array(accounts))


def handle_or_sealed(account: str) -> str:
    """Return SQL for the argument of `unseal_handle`, given an account's table alias."""
    return f"""CASE WHEN {account}.handle NOT LIKE '%,%' THEN {original_handle(account)} ELSE (
        SELECT ',' || sealed_handle FROM core_event
        WHERE account = {account}.id AND sealed_handle IS NOT NULL LIMIT 1
    ) END"""


def unseal_handle(handle: str | None) -> str | None:
    """Return the app's id of an account, or None if it is pruned or its key is no longer set."""
    if not (handle and handle.startswith(",")):
        return handle
    try:
        return unseal(handle[1:], str, purpose=_PURPOSE, field="id")
    except Malformed:
        return None
