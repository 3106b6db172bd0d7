"""A group's admins, and who may post to it. Joining a group is following it."""

from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account, GroupAdmin, Posting
from accounts.queries import BACKEND
from core import events, ids
from core.errors import Conflict, Invalid
from core.rate_limits import Limit, spend
from social import queries
from social.models import Block, GraphEvent

MAX_ADMINS = 100
ADMIN_LIMIT = Limit("GROUPS", "changes to groups", "FEEDSITE_ACTIONS_PER_MINUTE")


def find_group(handle: str, *, viewer: int) -> Account:
    group = queries.check_visible(accounts.get(handle), viewer=viewer)
    if not group.is_group:
        raise Invalid("not_a_group", f"`{handle}` is not a group.", field="id")
    return group


def lock_as_admin(group: Account, *others: int, by: int) -> dict[int, Account]:
    """Lock the accounts for a change to a group, and refuse `by` if it may not make one."""
    locked = accounts.lock(group.id, by, *others)
    if by != BACKEND:
        accounts.check_may_write(locked[by])
        accounts.check_admin(by, of=group)
        spend(by, ADMIN_LIMIT)
    return locked


@transaction.atomic
def add_admin(*, group: Account, admin: Account, by: int) -> None:
    locked = lock_as_admin(group, admin.id, by=by)
    for account in (group, admin):
        if locked[account.id].erased_at:
            raise accounts.not_found(account.handle)
    queries.check_visible(admin, viewer=by)
    accounts.check_is_person(admin, "be an admin")
    if accounts.is_admin(admin.id, of=group.id):
        return
    if _either_blocks(group, admin):
        detail = f"There is a block between `{group.handle}` and `{admin.handle}`."
        raise Conflict("blocking", detail)
    if GroupAdmin.objects.filter(group=group).count() >= MAX_ADMINS:
        raise Conflict("admin_limit", f"A group may have at most {MAX_ADMINS} admins.")
    GroupAdmin.objects.create(group=group, account=admin, since=ids.generate())
    events.record(GraphEvent.ADMIN_ADDED, actor=group.id, account=admin.id)


@transaction.atomic
def remove_admin(*, group: Account, admin: Account | None, by: int) -> None:
    lock_as_admin(group, *([admin.id] if admin else []), by=by)
    if admin:
        end_role(group=group.id, admin=admin.id)


def end_role(*, group: int, admin: int) -> None:
    """Remove an admin, if it is one. Hold both accounts' locks."""
    if GroupAdmin.objects.filter(pk=(group, admin)).delete()[0]:
        events.record(GraphEvent.ADMIN_REMOVED, actor=group, account=admin)


def admins_or_self(account: Account) -> list[int]:
    """Return who answers the requests to follow an account."""
    admins = GroupAdmin.objects.filter(group=account).values_list("account", flat=True)
    return (account.is_group and list(admins)) or [account.id]


def may_post(author: Account, *, to: Account) -> bool:
    """Hold both accounts' locks, or a post could follow a ban."""
    if not to.is_group or to.suspended or to.erased_at:
        return False
    if to.posting == Posting.ADMINS:
        return accounts.is_admin(author.id, of=to.id)
    if queries.is_member_or_admin(author.id, of=to.id):
        return True
    return to.posting == Posting.ANYONE and not _either_blocks(author, to)


def _either_blocks(one: Account, other: Account) -> bool:
    return Block.objects.filter(pk__in=[(one.id, other.id), (other.id, one.id)]).exists()
