"""Imports accounts. An import only creates them, and never overwrites what the app has set."""

from collections.abc import Sequence

from accounts.queries import was_erased
from accounts.rules import MAX_NAME_LENGTH
from core import ids
from core.db.sql import Row, exists
from core.validation import check_text, check_url
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.base import StagedKind

UNKNOWN = "There is no account {!r}. Import accounts first."
ERASED = "Account {!r} was erased."
_STAYS_PUBLIC = (
    "Account {!r} is already here and public, and an import changes no account. "
    "Set `private` with PUT /v1/accounts/{{id}}."
)


class Accounts(StagedKind):
    columns = Columns(
        required=("id",),
        # An account has no time of its own, so `created_at` is not stored.
        optional=("name", "avatar_url", "private", "data", "created_at"),
        ids=("id",),
        flags=("private",),
        texts=("name",),
        structured=("data",),
        aliases={"private": ("is_private",)},
    )
    reads = ("accounts_account",)
    staging_table = "batch"  # The rules need no join.
    staged = 'handle text COLLATE "C", name text, avatar_url text, private boolean, data text'

    def parse(self, record: Sequence[str]) -> Row:
        handle, name, avatar_url, private, data, _ = (cell.strip() for cell in record)
        if handle in cells.NULLS:
            raise cells.invalid("id", handle, "which means that there is no value.")
        return (
            cells.handle(handle, "id"),
            check_text(name, field="name", max_length=MAX_NAME_LENGTH),
            check_url(avatar_url, field="avatar_url") if avatar_url else None,
            cells.flag(private, "private"),
            cells.app_data(data),
        )

    def store(self, batch: Batch) -> None:
        erased = "SELECT erased_at IS NOT NULL FROM accounts_account WHERE handle = batch.handle"
        batch.refuse(f"coalesce(({erased}), {was_erased('batch.handle')})", ERASED, "handle")
        new = """
            SELECT DISTINCT ON (handle) handle, coalesce(name, '') AS name, avatar_url, private,
                data
            FROM batch ORDER BY handle, line
        """
        created = create_accounts(batch, new, columns="handle, name, avatar_url, private, data")
        public = exists("accounts_account WHERE handle = batch.handle AND NOT private")
        batch.refuse(f"private AND {public}", _STAYS_PUBLIC, "handle")
        batch.tally.added += created
        batch.tally.present += batch.size() - created


def create_accounts(batch: Batch, query: str, *, columns: str) -> int:
    """Create those of a query's accounts that do not exist, and return how many were created."""
    named = batch.select("named", query)
    # A conflict uses up a 32-bit id, so ON CONFLICT only handles a concurrent insert.
    # Inserting in order prevents a deadlock between two imports that insert the same handles.
    return batch.write(
        "accounts_account",
        f"""
        INSERT INTO accounts_account ({columns}, version)
        SELECT {columns}, %(version)s + row_number() OVER (ORDER BY handle) - 1
        FROM named WHERE CASE
            WHEN {exists("accounts_account WHERE handle = named.handle")} THEN false
            ELSE NOT {was_erased("named.handle")}
        END
        ORDER BY handle
        ON CONFLICT DO NOTHING
        """,
        version=ids.generate(max(named, 1)),
    )


def refuse_unusable(batch: Batch, column: str) -> None:
    """Refuse unknown and erased accounts, using `{column}_id` and `{column}_erased`."""
    batch.refuse(f"coalesce({column}_erased, {was_erased(f'batch.{column}')})", ERASED, column)
    batch.refuse(f"{column}_id IS NULL", UNKNOWN, column)
