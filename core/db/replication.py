"""Whether a standby has applied every commit that the primary has ever acknowledged."""

import re
from dataclasses import dataclass
from typing import Any

from django.db import connections
from psycopg.conninfo import conninfo_to_dict

_RULE = re.compile(r"(?:first|any)?\s*(\d+)\s*\((.*)\)")


@dataclass(frozen=True)
class Primary:
    system: int
    written: int
    """The end of its write-ahead log, in bytes."""
    synchronous_commit: str
    standby_names: str
    synchronous: list[str]
    connected: list[str]

    @property
    def rule(self) -> tuple[int, list[str]]:
        """How many standbys a commit waits for, and the names of those that count."""
        counted = _RULE.fullmatch(listed := self.standby_names.strip().lower())
        required, names = (int(counted[1]), counted[2]) if counted else (int(bool(listed)), listed)
        return required, [name.strip(' "') for name in names.split(",")]

    @property
    def can_commit(self) -> bool:
        return self.synchronous_commit in ("off", "local") or len(self.synchronous) >= self.rule[0]

    @classmethod
    def at(cls, alias: str) -> "Primary":
        return cls(
            *_query(
                alias,
                """pg_current_wal_flush_lsn() - '0/0', current_setting('synchronous_commit'),
                current_setting('synchronous_standby_names'), ARRAY(
                    SELECT lower(application_name) FROM pg_stat_replication
                    WHERE sync_state IN ('sync', 'quorum')
                ), ARRAY(SELECT lower(application_name) FROM pg_stat_replication)""",
            )
        )


@dataclass(frozen=True)
class Standby:
    system: int
    replayed: int | None
    name: str | None
    """Its `application_name` at the primary. It can be read only while it is streaming."""

    @classmethod
    def at(cls, alias: str) -> "Standby":
        columns = "pg_last_wal_replay_lsn() - '0/0', (SELECT conninfo FROM pg_stat_wal_receiver)"
        system, replayed, source = _query(alias, columns)
        given = conninfo_to_dict(source or "")
        name = given.get("application_name", given.get("fallback_application_name"))
        return cls(system, replayed, str(name).lower() if name else None)


def objection(standby: Standby, primary: Primary) -> str | None:
    """Say why the primary might acknowledge a commit that the standby has not applied."""
    required, listed = primary.rule
    if standby.system != primary.system or standby.replayed is None:
        return "it is not a standby of the primary"
    if primary.synchronous_commit != "remote_apply":
        return f"synchronous_commit is {primary.synchronous_commit}, not remote_apply"
    if standby.name is None:
        return "it is not streaming from the primary, or the user lacks pg_read_all_stats"
    if standby.name not in listed:
        return f"synchronous_standby_names does not name `{standby.name}`"
    if required < len(listed):
        return f"commits wait for only {required} of the {len(listed)} synchronous_standby_names"
    if standby.name not in primary.synchronous:
        return f"the primary has no synchronous standby called `{standby.name}`"
    if primary.connected.count(standby.name) > 1:
        return f"more than one standby is called `{standby.name}`"
    return None


def _query(alias: str, columns: str) -> tuple[Any, ...]:
    with connections[alias].cursor() as cursor:
        cursor.execute(f"SELECT system_identifier, {columns} FROM pg_control_system()")
        return tuple(cursor.fetchone())
