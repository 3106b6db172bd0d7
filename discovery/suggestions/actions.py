from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account
from core import ids
from core.rate_limits import Limit, spend
from discovery.models import Dismissal

DISMISSAL_LIMIT = Limit("DISMISSALS", "dismissals of suggestions", "FEEDSITE_ACTIONS_PER_MINUTE")


@transaction.atomic
def dismiss(*, account: Account, target: Account) -> None:
    """Never suggest the target to the account again. A repeat changes nothing."""
    locked = accounts.lock(account.id, target.id)  # Or an erasure could miss the new row.
    accounts.check_may_write(locked[account.id])
    spend(account.id, DISMISSAL_LIMIT)
    if not locked[target.id].erased_at:
        Dismissal.objects.get_or_create(
            account=account, target=target, defaults={"since": ids.generate()}
        )
