"""Reading suggestions. Redis may propose them, and PostgreSQL decides which are shown."""

from collections.abc import Collection
from typing import NamedTuple

from django.core.cache import cache

from accounts.models import Account, Kind
from core.db.sql import PreparedStatement, exists, int_array
from discovery.suggestions import popular
from discovery.suggestions.candidates import MAX_CANDIDATES, Candidate, choose
from discovery.suggestions.rules import MAY_BE_SUGGESTED, Reason, is_source
from social import profiles
from social.relations import follows

CACHE_SECONDS = 3_600
MIN_CACHED = MAX_CANDIDATES
"""A shorter list has room for any newcomer, so it would soon be out of date."""


class Suggested(NamedTuple):
    id: int
    reason: Reason
    profile: profiles.Profile


_LAST_FULL_PASS = PreparedStatement(
    f"""
    SELECT last_full FROM core_pass
    WHERE name = '{popular.PASSES.kind}' AND NOT full_requested
        AND (stage IS NULL OR last_full < until)
    """
)
_REASON_HOLDS = exists(
    f"""accounts_account s WHERE s.id = source AND {is_source("s")}
    AND {follows("s.id", "CASE WHEN s.id = a.id THEN $viewer ELSE a.id END")}"""
)
_CHECK = PreparedStatement(
    f"""
    SELECT ordinal, checked.*
    FROM unnest($accounts, $sources) WITH ORDINALITY AS candidate(account, source, ordinal),
    LATERAL (
        SELECT {profiles.COLUMNS} FROM accounts_account a
        WHERE id = account AND {MAY_BE_SUGGESTED} AND (source = 0 OR {_REASON_HOLDS}) OFFSET 0
    ) checked
    ORDER BY ordinal LIMIT $limit
    """,
    viewer="int",
    kind="text",
    accounts="int[]",
    sources="int[]",
    limit="int",
)


def read(
    viewer: Account, *, kind: str | None, skipped: Collection[int], limit: int
) -> list[Suggested]:
    def check(candidates: list[Candidate]) -> list[Suggested]:
        wanted = [one for one in candidates if one.account not in skipped]
        rows = _CHECK.rows(
            viewer=viewer.id,
            kind=kind,
            accounts=int_array([one.account for one in wanted]),
            sources=int_array([one.source or 0 for one in wanted]),
            limit=limit,
        )
        kept = [(wanted[row[0] - 1], profiles.from_row(row[1:])) for row in rows]
        return [Suggested(one.account, one.reason, profile) for one, profile in kept]

    # A follow, an import and `ranker refresh` each change one of these.
    key, versions = _key(viewer.id, kind), [viewer.version, viewer.graph_version]
    versions.append(_LAST_FULL_PASS.value())
    cached = cache.get(key)
    if cached and cached["versions"] == versions:
        found = check([Candidate(*fields) for fields in cached["candidates"]])
        if len(found) == limit:
            return found
    candidates = choose(viewer.id, kind=kind)
    if len(candidates) >= MIN_CACHED:
        cache.set(key, {"versions": versions, "candidates": candidates}, CACHE_SECONDS)
    return check(candidates)


def forget(account: int) -> None:
    cache.delete_many([_key(account, kind) for kind in [None, *Kind.values]])


def _key(account: int, kind: str | None) -> str:
    return f"suggestions:{account}:{kind or ''}"
