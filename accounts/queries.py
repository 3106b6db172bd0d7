from collections.abc import Collection, Mapping
from functools import lru_cache

from accounts.models import Account, GroupAdmin
from accounts.rules import is_handle
from accounts.tokens import Credential
from core.db.sql import PreparedStatement, Row, Statement, exists, hashed, int_array
from core.errors import Forbidden, Invalid, NotFound

BACKEND = 0
"""The viewer id of the server key when it acts as no account. No account has this id."""

_FIELDS = [field.attname for field in Account._meta.concrete_fields]
_SELECT = f"SELECT {', '.join(_FIELDS)} FROM accounts_account"
_BY_HANDLE = PreparedStatement(
    f"{_SELECT} WHERE handle = $handle AND erased_at IS NULL", handle="text"
)
_LOCK = PreparedStatement(
    f"{_SELECT} WHERE id = ANY($ids) ORDER BY id FOR NO KEY UPDATE", ids="int[]"
)


def is_active(account: str) -> str:
    """Return SQL for whether the account with that alias is neither suspended nor erased."""
    return f"({account}.erased_at IS NULL AND ({account}.suspended_until > now()) IS NOT TRUE)"


def hashed_handle(handle: str) -> str:
    """Return SQL for what replaces a handle when its erasure ends. No live handle has a `,`."""
    return f"(',' || {hashed(handle)})"


def was_erased(handle: str) -> str:
    """Return SQL for whether the last account with this handle was erased."""
    forms = f"ARRAY[{handle}, {hashed_handle(handle)}]"
    erased = "accounts_account past WHERE past.erased_at IS NOT NULL"
    return exists(f"{erased} AND past.handle = ANY({forms})")


def original_handle(account: str) -> str:
    """Return SQL for the app's id of an account, without the prefix that an erased one gets."""
    return f"split_part({account}.handle, '/', -1)"


def _account(row: Row) -> Account:
    return Account.from_db("default", _FIELDS, row)


def find(handle: str) -> Account | None:
    rows = _BY_HANDLE.rows(handle=handle) if is_handle(handle) else []
    return _account(rows[0]) if rows else None


def not_found(handle: str) -> NotFound:
    return NotFound("account_not_found", f"There is no account `{handle}`.")


def get(handle: str) -> Account:
    if account := find(handle):
        return account
    raise not_found(handle)


def ids_by_handle(handles: Collection[str]) -> dict[str, int]:
    """Look up the accounts that exist among these."""
    accounts = Account.objects.filter(handle__in=filter(is_handle, handles), erased_at=None)
    return dict(accounts.values_list("handle", "id"))


def all_ids(
    handles: Collection[str], *, field: str, known: Mapping[str, int] | None = None
) -> list[int]:
    """Return the ids of the accounts that a field lists, in order and each once."""
    if known is None:
        known = ids_by_handle(handles) if handles else {}
    for handle in handles:
        if handle not in known:
            raise Invalid("account_unknown", f"There is no account `{handle}`.", field=field)
    return [known[handle] for handle in dict.fromkeys(handles)]


_NOT_ERASED = Statement(
    f"""SELECT listed FROM unnest($handles) listed WHERE NOT {was_erased('listed COLLATE "C"')}""",
    handles="text[]",
)


def without_erased(handles: list[str]) -> list[str]:
    return [handle for (handle,) in _NOT_ERASED.rows(handles=handles)] if handles else []


def is_admin(account: int, *, of: int) -> bool:
    return GroupAdmin.objects.filter(pk=(of, account)).exists()


def check_admin(account: int, *, of: Account) -> None:
    """Refuse all but the server key, the group's admins, and the group, as which they act."""
    if account not in (BACKEND, of.id) and not is_admin(account, of=of.id):
        raise Forbidden("not_admin", f"Only an admin of `{of.handle}` may do this.")


def authenticate(credential: Credential) -> Account:
    """Return the account of a credential, unless the credential is revoked."""
    account = find(credential.handle or "")
    if account is None:
        raise credential.unknown_account()
    credential.check_not_revoked(account.tokens_revoked_at)
    return account


@lru_cache(maxsize=50_000)
def cached_id(handle: str) -> int:
    """Return an account's id from memory. The caller must still check that the account exists."""
    return authenticate(Credential(handle)).id


def lock(*ids: int) -> dict[int, Account]:
    """Lock accounts until commit and return their current rows. Id order prevents deadlock."""
    return {account.id: account for account in map(_account, _LOCK.rows(ids=int_array(ids)))}


def check_is_person(account: Account, verb: str) -> None:
    if account.is_group:
        raise Forbidden("group_not_allowed", f"A group cannot {verb}.")


def check_may_write(account: Account) -> Account:
    """Refuse a suspended or erased account. Hold its lock, or a write could race with that."""
    if account.erased_at:
        raise Credential(account.handle).unknown_account()
    if account.suspended:
        raise Forbidden("suspended", "This account is suspended.")
    return account
