"""Keeping each account's partners in PostgreSQL, and reading its similar accounts from them.

The hourly pass of `affinity` calls `count`. Each account's row is computed from its own recent
engagements, so a slice writes no rows but those of its accounts.
"""

from collections.abc import Sequence

import numpy as np

from accounts.erasure import BATCH_SIZE
from core.db.sql import PreparedStatement, Statement, int_array
from core.ids import SEQUENCE_BITS
from ranking.engagements import sql_engagers_of, sql_latest_by
from ranking.models import PartnerList
from ranking.signals import sql_growth_at
from ranking.similarity import PARTNER_GAP, RECENT_ENGAGERS, Partners, Similar

MAX_ENGAGEMENTS = 200
"""A pass reads only so many of an account's latest engagements."""
SLICE_ENGAGEMENTS = 1_000
"""A slice ends with the account that takes it past so many."""

_GAP = int(PARTNER_GAP.total_seconds() * 1000) << SEQUENCE_BITS
# An engagement from before the pass can still gain partners who engaged after it.
_OWN = sql_latest_by(
    "viewer", where=f"at > $after - {_GAP} AND at <= $until", limit=MAX_ENGAGEMENTS
)
_OTHERS = "account NOT IN (viewer, target.author_id)"
_BEFORE = sql_engagers_of(
    "own.post",
    where=f"own.at > $after AND at < own.at AND at >= own.at - {_GAP} AND {_OTHERS}",
    order="DESC",
    limit=RECENT_ENGAGERS,
)
_AFTER = sql_engagers_of(
    "own.post",
    where=f"at > own.at AND at <= least(own.at + {_GAP}, $until) AND {_OTHERS}",
    order="ASC",
    limit=RECENT_ENGAGERS,
)
_SIZES = Statement(
    f"""
    SELECT (SELECT count(*) FROM {_OWN} own)
    FROM unnest($viewers) WITH ORDINALITY wanted(viewer, place) ORDER BY place
    """,
    viewers="int[]",
    after="bigint",
    until="bigint",
)
_NEW_PARTNERS = Statement(
    f"""
    SELECT viewer, array_agg(account), array_agg({sql_growth_at("partner.at")})
    FROM unnest($viewers) viewer, LATERAL {_OWN} own,
    LATERAL (
        SELECT author_id FROM posts_post
        WHERE id = own.post AND deleted_at IS NULL AND author_id <> viewer OFFSET 0
    ) target,
    LATERAL (
        SELECT account, own.at FROM {_BEFORE} earlier
        UNION ALL SELECT * FROM {_AFTER} later WHERE at > $after
    ) partner
    GROUP BY viewer
    """,
    viewers="int[]",
    after="bigint",
    until="bigint",
)
_READ = PreparedStatement(
    """
    SELECT accounts, totals, ARRAY(
        SELECT coalesce((SELECT given FROM ranking_activity WHERE account_id = account), 0)
        FROM unnest($viewer || accounts) WITH ORDINALITY listed(account, place) ORDER BY place
    )
    FROM ranking_partnerlist WHERE account_id = $viewer
    """,
    viewer="int",
)
# No index has the partners, because each pass would rewrite it. Erasure is rare and is paced.
_REMOVE = Statement(
    f"""
    UPDATE ranking_partnerlist SET accounts = array_remove(accounts, $account),
        totals = totals[: array_position(accounts, $account) - 1]
            || totals[array_position(accounts, $account) + 1 :]
    WHERE $account = ANY(accounts) AND account_id = ANY(ARRAY(
        SELECT account_id FROM ranking_partnerlist WHERE $account = ANY(accounts) LIMIT {BATCH_SIZE}
    )) RETURNING account_id
    """,
    account="int",
)


def first_slice(viewers: list[int], *, after: int, until: int) -> list[int]:
    """Return as many of the accounts as one slice has time for, and at least one."""
    sizes = _SIZES.rows(viewers=int_array(viewers), after=after, until=until)
    return viewers[: np.cumsum(sizes).searchsorted(SLICE_ENGAGEMENTS) + 1]


def count(viewers: Sequence[int], *, after: int, until: int) -> list[int]:
    """Add the partners between these two ids, and return the accounts that gained any."""
    if after == 0:
        PartnerList.objects.filter(account__in=viewers).delete()
    found = _NEW_PARTNERS.rows(viewers=int_array(viewers), after=after, until=until)
    changed = [viewer for viewer, _, _ in found]
    stored = PartnerList.objects.in_bulk(changed)
    rows = []
    for viewer, accounts, amounts in found:
        old = stored.get(viewer)
        partners = _partners(old.accounts, old.totals) if old else Partners()
        new = partners.plus(*_partners(accounts, amounts))
        rows.append(PartnerList(viewer, new.accounts.tolist(), new.totals.tolist()))
    PartnerList.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["account"], update_fields=["accounts", "totals"]
    )
    return changed


def read(viewer: int) -> Similar:
    rows = _READ.rows(viewer=viewer)
    if not rows:
        return Similar()
    [(accounts, totals, (own, *theirs))] = rows
    return _partners(accounts, totals).similar(own, np.array(theirs, np.float64))


def remove(account: int) -> list[int]:
    """Take an account out of a batch of other accounts' partners, and return those accounts."""
    return [viewer for (viewer,) in _REMOVE.rows(account=account)]


def _partners(accounts: list[int], totals: list[float]) -> Partners:
    return Partners(np.array(accounts, np.int32), np.array(totals, np.float64))
