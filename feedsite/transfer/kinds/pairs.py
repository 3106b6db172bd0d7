"""Imports blocks, mutes, follow requests and admins: rows that name two existing accounts."""

from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings

from core.db.sql import Row, exists
from feedsite.transfer import cells, since, times
from feedsite.transfer.batch import Batch, execute, repeats
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.accounts import group_cannot, refuse_unusable
from feedsite.transfer.kinds.base import StagedKind
from social import edges, relations
from social.groups import MAX_ADMINS
from social.relations import MUTE_IS_ACTIVE

_RESOLVE = """
    SELECT staged.*, a.id AS account_id, a.erased AS account_erased, a.following_count,
        b.id AS target_id, b.erased AS target_erased, b.private AS target_private,
        a.is_group AS account_is_group, b.is_group AS target_is_group
    FROM staged
    LEFT JOIN locked a ON a.handle = account
    LEFT JOIN locked b ON b.handle = target
"""
_ACCOUNT, _TARGET = "batch.account_id", "batch.target_id"
_BOTH_WAYS = (
    "(SELECT account_id, target_id FROM batch UNION SELECT target_id, account_id FROM batch)"
)


class _Pairs(StagedKind):
    columns = Columns(
        required=("account", "target"),
        optional=("created_at",),
        ids=("account", "target"),
        times=("created_at",),
    )
    staged = 'account text COLLATE "C", target text COLLATE "C", base_id bigint'
    key = "account_id, target_id"
    """The table's columns for the row's two accounts."""
    also_stored: tuple[str, ...] = ()
    table: str

    def parse(self, record: Sequence[str]) -> Row:
        account, target = map(cells.handle, record, self.columns.required)
        return account, target, times.optional_base_id(record[2])

    def apply_rules(self, batch: Batch) -> None:
        """Remove the rows that break this kind's own rules."""

    def apply_limit(self, batch: Batch) -> None:
        """Remove the rows that exceed a limit. Each remaining row is new and distinct."""

    def store(self, batch: Batch) -> None:
        batch.lock_accounts("SELECT account FROM staged UNION SELECT target FROM staged")
        batch.select("batch", _RESOLVE)

        refuse_unusable(batch, "account")
        refuse_unusable(batch, "target")
        batch.skip("account_id = target_id")
        self.apply_rules(batch)
        batch.count_as_present(self._is_stored)
        batch.count_as_present(repeats("account_id, target_id"))
        self.apply_limit(batch)

        others = "".join(f"{column}, " for column in self.also_stored)
        batch.tally.added += batch.write(
            self.table,
            f"""
            INSERT INTO {self.table} ({self.key}, {others}since)
            SELECT account_id, target_id, {others}{since.of_staged_row()} FROM batch
            """,
        )

    @property
    def _is_stored(self) -> str:
        return exists(f"{self.table} WHERE ({self.key}) = ({_ACCOUNT}, {_TARGET})")


class Blocks(_Pairs):
    table = "social_block"
    reads = ("accounts_account", table)

    def store(self, batch: Batch) -> None:
        super().store(batch)
        execute(edges.remove_sql(_BOTH_WAYS))
        execute(f"DELETE FROM accounts_groupadmin WHERE (group_id, account_id) IN {_BOTH_WAYS}")


class Mutes(_Pairs):
    table = "social_mute"
    reads = ("accounts_account", table)
    columns = replace(
        _Pairs.columns, optional=("created_at", "until"), times=("created_at", "until")
    )
    staged = f"{_Pairs.staged}, until timestamptz"
    also_stored = ("until",)

    def parse(self, record: Sequence[str]) -> Row:
        return *super().parse(record), times.until(record[3])

    def apply_rules(self, batch: Batch) -> None:
        batch.skip(f"NOT {MUTE_IS_ACTIVE}")
        execute(
            f"""
            DELETE FROM social_mute WHERE NOT {MUTE_IS_ACTIVE}
            AND (account_id, target_id) IN (SELECT account_id, target_id FROM batch)
            """
        )


class Requests(_Pairs):
    table = "social_followrequest"
    reads = ("accounts_account", "social_follow", "social_block", table)
    columns = replace(
        _Pairs.columns,
        required=("follower", "followee"),
        ids=("follower", "followee"),
        aliases={"follower": ("account",), "followee": ("target",)},
    )

    def apply_rules(self, batch: Batch) -> None:
        batch.count_as_present(self._is_stored)
        batch.skip(relations.follows(_ACCOUNT, _TARGET))
        batch.refuse("account_is_group", group_cannot("follow"), "account")
        _refuse_blocked(batch)
        batch.refuse(
            "NOT target_private",
            "Account {!r} is not private, so it takes no requests. Import the row as a follow.",
            "target",
        )
        limit = settings.FEEDSITE_MAX_FOLLOWING
        reason = f"Account {{!r}} already follows {limit:,} accounts (FEEDSITE_MAX_FOLLOWING)."
        batch.refuse(f"following_count >= {limit}", reason, "account")


class Admins(_Pairs):
    """The row's `account` is the group, and its `target` is the admin."""

    table = "accounts_groupadmin"
    key = "group_id, account_id"
    reads = ("accounts_account", "social_block", table)
    columns = replace(
        _Pairs.columns,
        required=("group", "account"),
        ids=("group", "account"),
        aliases={"account": ("admin",)},
        limiting=("role", "roles", "role_id", "level", "rank", "type", "kind"),
    )

    def apply_rules(self, batch: Batch) -> None:
        batch.refuse("NOT account_is_group", "Account {!r} is not a group.", "account")
        batch.refuse("target_is_group", group_cannot("be an admin"), "target")
        _refuse_blocked(batch)

    def apply_limit(self, batch: Batch) -> None:
        excess = f"""
            SELECT line FROM (
                SELECT line, row_number() OVER (PARTITION BY account_id ORDER BY line)
                    + (SELECT count(*) FROM {self.table} WHERE group_id = {_ACCOUNT}) AS nth
                FROM batch
            ) numbered WHERE nth > {MAX_ADMINS}
        """
        reason = f"Group {{!r}} already has {MAX_ADMINS} admins, which is the limit."
        batch.refuse(f"line IN ({excess})", reason, "account")


def _refuse_blocked(batch: Batch) -> None:
    blocked = f"{relations.blocks(_ACCOUNT, _TARGET)} OR {relations.blocks(_TARGET, _ACCOUNT)}"
    batch.refuse(blocked, "There is a block between {!r} and {!r}.", "account", "target")
