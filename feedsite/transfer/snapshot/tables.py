"""What an export holds, and how each column is written and read.

Columns come from the models, so a new one is exported unless it is listed as derived. Accounts are
written by name, through the temporary table `names`, because their numbers are each site's own.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Field, Model

from accounts.models import Account
from core.outbox import Kind
from feedsite.transfer.batch import execute
from moderation.models import AuditEntry, Case, Report
from posts.models import Hide, IdempotencyKey, Like, MediaFile, Post, Save, Upload
from ranking.models import Ranker
from social.models import Block, Follow, FollowRequest, Mute

ONE_OBJECT_A_LINE = r"(FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02')"
"""JSON holds no raw control character, so COPY with these options leaves every line as it is."""


@dataclass(frozen=True)
class Column:
    key: str
    written: str
    """SQL for its value in the file, given the table's row `t`."""
    json_type: str
    stored: dict[str, str]
    """SQL for each of the table's columns that it fills, given the file's row `r`."""


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    special: tuple[Column, ...] = ()
    derived: tuple[str, ...] = ()
    """Columns that an import works out for itself."""
    later: tuple[str, ...] = ()
    """Columns that an earlier release's export lacks. They then get their defaults."""

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def sql_name(self) -> str:
        return self.model._meta.db_table

    @property
    def columns(self) -> list[Column]:
        taken = {*self.derived, *(name for column in self.special for name in column.stored)}
        fields = (field for field in self.model._meta.concrete_fields if field.column not in taken)
        columns = [*map(_column_of, fields), *self.special]
        return sorted(columns, key=lambda column: column.key != "id")

    @property
    def keys(self) -> list[str]:
        return [column.key for column in self.columns]

    def can_read(self, keys: Collection[str]) -> bool:
        return set(self.keys) - set(self.later) <= set(keys) <= set(self.keys)


def create_names(query: str) -> None:
    """Keep a query's account numbers and names until the transaction ends."""
    execute(
        f"""
        CREATE TEMPORARY TABLE names (id, name) ON COMMIT DROP AS {query};
        CREATE UNIQUE INDEX ON names (id); CREATE UNIQUE INDEX ON names (name); ANALYZE names
        """
    )


def _name_of(number: str) -> str:
    return f"(SELECT name FROM names WHERE id = {number})"


def _number_of(name: str) -> str:
    return f"(SELECT id FROM names WHERE name = {name})"


def _column_of(field: "Field[Any, Any]") -> Column:
    key, column, type_ = field.name, str(field.column), str(field.db_type(connection))
    written, stored = f't."{column}"', f'r."{key}"'
    if isinstance(field.related_model, type) and issubclass(field.related_model, Account):
        return Column(key, _name_of(written), "text", {column: _number_of(stored)})
    # Most readers of JSON would round a 63-bit number.
    return Column(
        key, f"{written}::text" if type_ == "bigint" else written, type_, {column: stored}
    )


_ACCOUNT_ID = Column(
    "id",
    _name_of("t.id"),
    "text",
    {
        "id": _number_of("r.id"),
        "handle": f"regexp_replace(r.id, '^.*/', {_number_of('r.id')} || '/')",
        "version": "draw_ids(1)",
    },
)
_ERASING = Column(
    "erasing",
    f"t.id IN (SELECT subject FROM core_job WHERE kind = '{Kind.ERASE_ACCOUNT}')",
    "boolean",
    {},
)
_EXCEPT = Column(
    "except",
    "(SELECT array_agg(name ORDER BY id) FROM names WHERE id = ANY(t.excluded))",
    "text[]",
    {"excluded": '(SELECT array_agg(id ORDER BY id) FROM names WHERE name = ANY(r."except"))'},
)

ACCOUNTS = Table(
    "accounts",
    Account,
    special=(_ACCOUNT_ID, _ERASING),
    derived=("follower_count", "following_count", "post_count", "graph_version"),
)
TABLES = [
    ACCOUNTS,
    Table("follows", Follow),
    Table("follow_requests", FollowRequest),
    Table("blocks", Block),
    Table("mutes", Mute),
    Table(
        "posts",
        Post,
        special=(_EXCEPT,),
        derived=("words",),
        later=("answered", "external_id_hash"),
    ),
    Table("likes", Like),
    Table("saves", Save),
    Table("hidden", Hide),
    Table("idempotency_keys", IdempotencyKey),
    Table("uploads", Upload, later=("secret", "sent_by_id")),
    Table("media_files", MediaFile, later=("secret", "size", "upload_id", "digest")),
    Table("cases", Case, derived=("urgency",)),
    Table("reports", Report),
    Table("audit_log", AuditEntry),
    Table("rankers", Ranker),
]
