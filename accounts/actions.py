from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from accounts import queries
from accounts.models import Account
from accounts.rules import ProfileChanges, check_handle
from core import ids
from core.db.sql import Statement, int_array
from core.errors import Invalid
from core.jobs import outbox
from core.redis import news

DROP_PROFILE_COPY = outbox.JobKind("drop_profile_copy")

# If an erased account has this handle, it is renamed to one that no caller can send. The new
# account inherits its `tokens_revoked_at`, so that the old tokens stay revoked.
_CREATE = Statement(
    f"""
    WITH predecessor AS (
        UPDATE accounts_account SET handle = id || '/' || handle
        WHERE handle IN ($handle, {queries.hashed_handle("$handle")}) AND erased_at IS NOT NULL
        RETURNING tokens_revoked_at
    )
    INSERT INTO accounts_account (handle, version, tokens_revoked_at)
    SELECT $handle, draw_ids(1), (SELECT tokens_revoked_at FROM predecessor)
    WHERE NOT EXISTS (SELECT FROM accounts_account WHERE handle = $handle AND erased_at IS NULL)
    ON CONFLICT DO NOTHING RETURNING id
    """,
    handle="text",
)
_BUMP_GRAPH_VERSIONS = Statement(
    """
    UPDATE accounts_account SET graph_version = (SELECT draw_ids(1))
    WHERE id = ANY(ARRAY(
        SELECT id FROM accounts_account WHERE id = ANY($ids) ORDER BY id FOR NO KEY UPDATE
    ))
    """,
    ids="int[]",
)


@transaction.atomic
def save_profile(handle: str, changes: ProfileChanges) -> tuple[Account, bool]:
    """Create or update an account. Return it, and whether it is new."""
    fields = changes.checked()
    created = _CREATE.value(handle=check_handle(handle, field="id")) is not None
    [account] = queries.lock(queries.get(handle).id).values()
    if account.erased_at:
        raise queries.not_found(handle)
    changed = {name: value for name, value in fields.items() if getattr(account, name) != value}
    if "kind" in changed and not created:
        detail = f"`{handle}` is a {account.kind}, and an account's kind cannot be changed."
        raise Invalid("invalid_field", detail, field="kind")
    if changed.keys() & {"name", "avatar_url", "data"}:
        changed["version"] = ids.generate()
        if not created:
            outbox.record(DROP_PROFILE_COPY, account.version)
    for name, value in changed.items():
        setattr(account, name, value)
    account.save(update_fields=changed)
    return account, created


def revoke_tokens(account: Account) -> None:
    # Ids only increase, so this also covers tokens that were issued before the clock was set back.
    latest = max(timezone.now(), ids.time_of(ids.generate()))
    # `tokens.issue` may date a token just after the last revocation, so this one must be later.
    after_last = F("tokens_revoked_at") + timedelta(microseconds=100)
    Account.objects.filter(id=account.id).update(tokens_revoked_at=Greatest(latest, after_last))
    news.send_on_commit(news.News(accounts=[account.id]))


def bump_graph_versions(accounts: Sequence[int]) -> None:
    """Make these accounts' cached feeds stale."""
    _BUMP_GRAPH_VERSIONS.run(ids=int_array(accounts))
