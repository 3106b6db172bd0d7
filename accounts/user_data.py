"""This app's part of erasure and of both exports."""

from accounts import erasure, site_export
from accounts.models import Account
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
)
site_export.TABLES.append(ACCOUNTS)
# An earlier release's export holds erased accounts' ids in plain text.
site_export.after_import.append(lambda _: erasure.hash_handles(erasure.finished()))
