"""The id of an erased account, which may be personal data, such as an e-mail address.

When an erasure ends, a hash takes the id's place, which is enough to keep imports from bringing the
account back. The event log must still name the account, so the event that tells of the erasure
holds the id, encrypted, until that event is pruned.
"""

from collections.abc import Sequence

from accounts.models import Account, AccountEvent
from accounts.queries import hashed_handle, own_handle
from core import events
from core.db.sql import Statement, int_array
from core.errors import Malformed
from core.sealing import seal, unseal

_PURPOSE = "erased account"
_OWN_HANDLE = own_handle("accounts_account")
_HASH = Statement(
    f"""
    UPDATE accounts_account
    SET handle = substring(handle, '^(?:.*/)?') || {hashed_handle(_OWN_HANDLE)}
    WHERE id = ANY($accounts) AND handle NOT LIKE '%,%'
    """,
    accounts="int[]",
)


def finish(account: int) -> None:
    """Tell of the end of an erasure, and remove the account's id."""
    handle = Account.objects.get(id=account).handle.rpartition("/")[2]
    sealed = None if "," in handle else seal(handle, purpose=_PURPOSE)
    events.record(AccountEvent.ACCOUNT_ERASED, account=account, sealed_handle=sealed)
    hash_handles([account])


def hash_handles(accounts: Sequence[int]) -> None:
    _HASH.run(accounts=int_array(accounts))


def handle_or_sealed(account: str) -> str:
    """Return SQL for what `reveal` takes, given an account's alias."""
    return f"""CASE WHEN {account}.handle NOT LIKE '%,%' THEN {own_handle(account)} ELSE (
        SELECT ',' || sealed_handle FROM core_event
        WHERE account = {account}.id AND sealed_handle IS NOT NULL LIMIT 1
    ) END"""


def reveal(handle: str | None) -> str | None:
    """Return the app's id of an account, unless it is gone or its key has been rotated out."""
    if not (handle and handle.startswith(",")):
        return handle
    try:
        return unseal(handle[1:], str, purpose=_PURPOSE, field="id")
    except Malformed:
        return None
