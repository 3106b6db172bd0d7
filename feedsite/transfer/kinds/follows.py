"""Imports follows. It creates any missing accounts, so a graph loads with no accounts file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from django.conf import settings
from psycopg import sql

from core.db.sql import Row, exists
from feeds import actions as feeds
from feedsite.transfer import arrays, cells, since, times
from feedsite.transfer.arrays import IdColumn, Numbers, RowFilter
from feedsite.transfer.batch import Batch, execute, fetch
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.accounts import create_accounts, group_cannot
from feedsite.transfer.kinds.base import Kind, Step
from social import edges

_IS_PLACEHOLDER = f"cell = ANY({sql.Literal(sorted(cells.PLACEHOLDERS)).as_string()}::text[])"
_PLACEHOLDER = "{} looks like a flag or a missing value. If it is an id, create the account first."
_BLOCKS = "social_block JOIN locked a ON a.id = account_id JOIN locked b ON b.id = target_id"
_DELETE_REQUESTS = f"""
    DELETE FROM social_followrequest WHERE account_id = ANY(ARRAY(SELECT id FROM locked))
    AND {exists("social_follow WHERE follower_id = account_id AND followee_id = target_id")}
"""
_DUE_TO_BE_PULLED = f"""
    SELECT FROM accounts_account WHERE id = ANY(ARRAY(
        SELECT id FROM locked WHERE follower_count + {{added}} > {{threshold}}
    )) AND follower_count > {{threshold}}
    AND NOT {exists("feeds_pulledauthor WHERE account_id = accounts_account.id")}
"""


class Follows(Kind):
    columns = Columns(
        required=("follower", "followee"),
        optional=("created_at",),
        ids=("follower", "followee"),
        times=("created_at",),
        edge_list=True,
    )
    reads = ("accounts_account", "social_follow", "social_block", "feeds_pulledauthor")

    def parse(self, record: Sequence[str]) -> Row:
        follower, followee, created_at = record
        base_id = times.optional_base_id(created_at) if created_at else 0
        return cells.handle(follower, "follower"), cells.handle(followee, "followee"), base_id

    def prepare(self, rows: list[Row]) -> Step:
        handles = IdColumn([row[1] for row in rows] + [row[2] for row in rows])
        return partial(_store, rows, handles, np.array([row[3] for row in rows], np.int64))


def _store(rows: list[Row], handles: IdColumn, base_ids: Numbers, batch: Batch) -> None:
    handles.stage(batch, "staged")
    named = f"SELECT cell AS handle FROM staged WHERE NOT {_IS_PLACEHOLDER}"
    batch.tally.accounts_created += create_accounts(batch, named, columns="handle")
    batch.lock_accounts("SELECT cell FROM staged")
    found = handles.look_up(
        "staged JOIN locked ON handle = cell AND NOT erased",
        *("id", "following_count", "follower_count", "is_group::int"),
    )
    (follower, following, _, by_group), (followee, _, followers, _) = np.hsplit(found, 2)

    row_filter = RowFilter(batch, rows)
    if not (follower.all() and followee.all()):
        [is_placeholder] = handles.look_up(f"staged WHERE {_IS_PLACEHOLDER}", "1")
        placeholders = np.split(is_placeholder == 1, 2)
        for side, account in enumerate([follower, followee]):
            name = f"{{{side}!r}}"
            row_filter.refuse((account == 0) & placeholders[side], _PLACEHOLDER.format(name))
            row_filter.refuse(account == 0, f"Account {name} was erased.")
    row_filter.skip(follower == followee)
    row_filter.refuse(by_group == 1, group_cannot("follow"))
    pair = _pair(follower, followee)
    blocker, blocked = arrays.fetch_numbers(_BLOCKS, "account_id", "target_id")
    blocked_pairs = [_pair(blocker, blocked), _pair(blocked, blocker)]
    row_filter.refuse(np.isin(pair, blocked_pairs), "There is a block between {0!r} and {1!r}.")

    new = row_filter.distinct(follower, followee)
    # A follow cannot exist yet if its follower follows nobody, or its followee has no followers.
    possible = new[(following[new] > 0) & (followers[new] > 0)]
    known = arrays.present("social_follow", possible, follower_id=follower, followee_id=followee)
    new = new[~np.isin(new, known)]

    limit = settings.FEEDSITE_MAX_FOLLOWING
    excess = _over_limit(limit - following, follower, new)
    reason = f"Account {{0!r}} already follows {limit:,} accounts (FEEDSITE_MAX_FOLLOWING)."
    row_filter.refuse(np.isin(pair, pair[excess]), reason)
    new = new[~np.isin(new, excess)]

    row_filter.count_remaining(len(new))
    if len(new):
        _add(batch, follower[new], followee[new], began=since.of_base_ids(base_ids)[new])


def _pair(follower: Numbers, followee: Numbers) -> Numbers:
    return follower << 32 | followee


def _over_limit(allowed: Numbers, follower: Numbers, new: Numbers) -> list[int]:
    """Return the indexes of the new follows that exceed their follower's limit, in file order."""
    _, owner, wanted = np.unique(follower[new], return_inverse=True, return_counts=True)
    taken: Counter[int] = Counter()
    excess = []
    for index in np.sort(new[wanted[owner] > allowed[new]]):
        taken[follower[index]] += 1
        if taken[follower[index]] > allowed[index]:
            excess.append(index)
    return excess


def _add(batch: Batch, follower: Numbers, followee: Numbers, *, began: Numbers) -> None:
    # With both accounts locked, nobody else can add one of these follows.
    arrays.copy_into(
        batch,
        "social_follow",
        follower_id=follower.astype(np.int32),
        followee_id=followee.astype(np.int32),
        since=began,
    )
    execute(_DELETE_REQUESTS)
    account, sides = np.unique(np.concatenate([follower, followee]), return_inverse=True)
    following, followers = (
        np.bincount(side, minlength=len(account)) for side in np.split(sides, 2)
    )
    gains = arrays.as_rows(account=account, following=following, followers=followers)
    batch.write("accounts_account", edges.update_counts_sql(gains))
    # Rebalancing reads every account, so it runs only if one of these must become pulled.
    threshold = settings.FEEDSITE_PULL_ABOVE
    if fetch(_DUE_TO_BE_PULLED.format(added=followers.max(), threshold=threshold)):
        feeds.rebalance_authors()
