"""Blocks and mutes."""

from collections.abc import Sequence

from core.sql import Row, exists
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch, execute, repeats
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import refuse_unusable
from feedsite.transfer.kinds.base import StagedKind
from social import edges
from social.relations import MUTE_IS_RUNNING

_RESOLVE = """
    SELECT staged.*, a.id AS account_id, a.erased AS account_erased,
        b.id AS target_id, b.erased AS target_erased
    FROM staged
    LEFT JOIN locked a ON a.handle = account
    LEFT JOIN locked b ON b.handle = target
"""
_PAIR = "(batch.account_id, batch.target_id)"
_BOTH_WAYS = (
    "(SELECT account_id, target_id FROM batch UNION SELECT target_id, account_id FROM batch)"
)


class _Shields(StagedKind):
    columns = Columns(("account", "target"))
    staged = 'account text COLLATE "C", target text COLLATE "C"'
    table: str
    is_over = "false"

    def parse(self, record: Sequence[str]) -> Row:
        account, target = record
        return cells.handle(account, "account"), cells.handle(target, "target")

    def store(self, batch: Batch) -> None:
        batch.lock_accounts("SELECT account FROM staged UNION SELECT target FROM staged")
        batch.select("batch", _RESOLVE)

        refuse_unusable(batch, "account")
        refuse_unusable(batch, "target")
        batch.skip("account_id = target_id")
        same_pair = f"({self.table}.account_id, {self.table}.target_id) = {_PAIR}"
        execute(f"DELETE FROM {self.table} USING batch WHERE {self.is_over} AND {same_pair}")
        batch.count_as_present(exists(f"{self.table} WHERE {same_pair}"))
        batch.count_as_present(repeats("account_id, target_id"))

        batch.tally.added += batch.write(
            self.table,
            f"""
            INSERT INTO {self.table} (account_id, target_id, since)
            SELECT account_id, target_id, %(offset)s + line FROM batch
            """,
            offset=batch.id_offset(),
        )


class Mutes(_Shields):
    table = "social_mute"
    reads = ("accounts_account", table)
    is_over = f"NOT {MUTE_IS_RUNNING}"


class Blocks(_Shields):
    table = "social_block"
    reads = ("accounts_account", table)

    def store(self, batch: Batch) -> None:
        super().store(batch)
        execute(edges.removal(_BOTH_WAYS))
