"""This app's part of erasure and of both exports."""

from collections.abc import Collection, Mapping

from accounts import erasure, site_export
from accounts.models import Account, GroupAdmin
from accounts.site_export import Column, Table, name_of, number_of

_ACCOUNT_ID = Column(
    "id",
    name_of("t.id"),
    "text",
    {
        "id": number_of("r.id"),
        "handle": f"regexp_replace(r.id, '^.*/', {number_of('r.id')} || '/')",
        "version": "draw_ids(1)",
    },
)
_ERASING = Column(
    "erasing",
    f"t.id IN (SELECT subject FROM core_job WHERE kind = '{erasure.ERASE_ACCOUNT}')",
    "boolean",
    {},
)
ACCOUNTS = Table(
    "accounts",
    Account,
    special=(_ACCOUNT_ID, _ERASING),
    derived=("follower_count", "following_count", "post_count", "graph_version"),
    added_later=("kind", "posting", "discoverable"),
)


def _upgrade(columns: Mapping[str, Collection[str]]) -> None:
    # An earlier release kept erased accounts' ids in plain text, and nobody could find an account.
    erasure.hash_handles(erasure.finished())
    if "discoverable" not in columns["accounts"]:
        Account.objects.update(discoverable=False)


erasure.delete_rows(GroupAdmin, "group", "account")
site_export.TABLES += [ACCOUNTS, Table("admins", GroupAdmin, is_optional=True)]
site_export.after_import.append(_upgrade)
