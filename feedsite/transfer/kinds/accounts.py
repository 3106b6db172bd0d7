"""Imports accounts. An import only creates them, and never overwrites what the app has set."""

from collections.abc import Sequence

from accounts.models import Kind, Posting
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

_KINDS, _POSTINGS = Kind.values, Posting.values
_STRICTNESS = "array_position(ARRAY['anyone', 'members', 'admins'], {}.posting)"
# For each column: when the stored account allows more than the row does, and how to say so.
_ALLOWS_MORE = {
    "private": ("batch.private", "NOT stored.private", "public"),
    "discoverable": ("NOT batch.discoverable", "stored.discoverable", "discoverable"),
    "posting": (
        "batch.posting IS NOT NULL",
        f"stored.kind = 'group' AND {_STRICTNESS.format('stored')} < {_STRICTNESS.format('batch')}",
        "lets more accounts post",
    ),
}


class Accounts(StagedKind):
    columns = Columns(
        required=("id",),
        # An account has no time of its own, so `created_at` is not stored.
        optional=(
            *("name", "avatar_url", "private", "data", "created_at"),
            *("kind", "posting", "discoverable"),
        ),
        ids=("id",),
        flags=("private", "discoverable"),
        texts=("name",),
        structured=("data",),
        aliases={"private": ("is_private",), "discoverable": ("is_discoverable",)},
    )
    reads = ("accounts_account",)
    staging_table = "batch"  # The rules need no join.
    staged = """
        handle text COLLATE "C", name text, avatar_url text, private boolean, data text,
        kind text, posting text, discoverable boolean
    """

    def parse(self, record: Sequence[str]) -> Row:
        handle, name, avatar_url, private, data, _, kind, posting, discoverable = map(
            str.strip, record
        )
        if handle in cells.NULLS:
            raise cells.invalid("id", handle, "which means that there is no value.")
        return (
            cells.handle(handle, "id"),
            check_text(name, field="name", max_length=MAX_NAME_LENGTH),
            check_url(avatar_url, field="avatar_url") if avatar_url else None,
            cells.flag(private, "private"),
            cells.app_data(data),
            kind and cells.choice(kind, "kind", _KINDS),
            posting and cells.choice(posting, "posting", _POSTINGS),
            not discoverable or cells.flag(discoverable, "discoverable"),
        )

    def store(self, batch: Batch) -> None:
        erased = "SELECT erased_at IS NOT NULL FROM accounts_account WHERE handle = batch.handle"
        batch.refuse(f"coalesce(({erased}), {was_erased('batch.handle')})", ERASED, "handle")
        new = """
            SELECT DISTINCT ON (handle) handle, coalesce(name, '') AS name, avatar_url, private,
                data, coalesce(kind, 'person') AS kind, coalesce(posting, 'members') AS posting,
                discoverable
            FROM batch ORDER BY handle, line
        """
        columns = "handle, name, avatar_url, private, data, kind, posting, discoverable"
        created = create_accounts(batch, new, columns=columns)
        _refuse_conflicts(batch)
        batch.tally.added += created
        batch.tally.present += batch.size() - created


def _refuse_conflicts(batch: Batch) -> None:
    """Refuse a row whose account has another kind, or allows more than the row does."""

    def stored(condition: str) -> str:
        return exists(f"accounts_account stored WHERE stored.handle = batch.handle AND {condition}")

    batch.refuse(
        f"kind IS NOT NULL AND {stored('stored.kind <> batch.kind')}",
        "Account {!r} is already here and is not a {}. An account's kind cannot be changed.",
        "handle",
        "kind",
    )
    for column, (row_limits, allows_more, state) in _ALLOWS_MORE.items():
        batch.refuse(
            f"{row_limits} AND {stored(allows_more)}",
            f"Account {{!r}} is already here and {state}, and an import changes no account. "
            f"Set `{column}` with PUT /v1/accounts/{{{{id}}}}.",
            "handle",
        )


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


def group_cannot(verb: str) -> str:
    """Return the reason for refusing a row whose account is a group."""
    return f"Account {{!r}} is a group, and a group cannot {verb}."


def refuse_unusable(batch: Batch, column: str) -> None:
    """Refuse unknown and erased accounts, using `{column}_id` and `{column}_erased`."""
    batch.refuse(f"coalesce({column}_erased, {was_erased(f'batch.{column}')})", ERASED, column)
    batch.refuse(f"{column}_id IS NULL", UNKNOWN, column)
