"""Follows. They create the accounts that they name, so a bare graph loads."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from django.conf import settings
from psycopg import sql

from core.db.sql import Row, exists
from feeds import actions as feeds
from feedsite.transfer import arrays, cells, since, times
from feedsite.transfer.arrays import Names, Numbers, Sieve
from feedsite.transfer.batch import Batch, execute, fetch
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.accounts import create_accounts
from feedsite.transfer.kinds.base import Kind, Step
from social import edges

_IS_PLACEHOLDER = f"cell = ANY({sql.Literal(sorted(cells.PLACEHOLDERS)).as_string()}::text[])"
_PLACEHOLDER = "{} reads like a flag or a missing value. If it is an id, create the account first."
_BLOCKS = "social_block JOIN locked a ON a.id = account_id JOIN locked b ON b.id = target_id"
_END_REQUESTS = f"""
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
        slot = times.optional_slot(created_at) if created_at else 0
        return cells.handle(follower, "follower"), cells.handle(followee, "followee"), slot

    def prepare(self, rows: list[Row]) -> Step:
        handles = Names([row[1] for row in rows] + [row[2] for row in rows])
        return partial(_store, rows, handles, np.array([row[3] for row in rows], np.int64))


def _store(rows: list[Row], handles: Names, slots: Numbers, batch: Batch) -> None:
    handles.stage(batch, "staged")
    named = f"SELECT cell AS handle FROM staged WHERE NOT {_IS_PLACEHOLDER}"
    batch.tally.accounts_created += create_accounts(batch, named, columns="handle")
    batch.lock_accounts("SELECT cell FROM staged")
    found = handles.look_up(
        "staged JOIN locked ON handle = cell AND NOT erased",
        *("id", "following_count", "follower_count"),
    )
    (follower, following, _), (followee, _, followers) = np.hsplit(found, 2)

    sieve = Sieve(batch, rows)
    if not (follower.all() and followee.all()):
        placeholders = np.split(handles.where("staged", _IS_PLACEHOLDER), 2)
        for end, account in enumerate([follower, followee]):
            name = f"{{{end}!r}}"
            sieve.refuse((account == 0) & placeholders[end], _PLACEHOLDER.format(name))
            sieve.refuse(account == 0, f"Account {name} was erased.")
    sieve.skip(follower == followee)
    pair = _pair(follower, followee)
    blocker, blocked = arrays.fetch_numbers(_BLOCKS, "account_id", "target_id")
    barred = [_pair(blocker, blocked), _pair(blocked, blocker)]
    sieve.refuse(np.isin(pair, barred), "There is a block between {0!r} and {1!r}.")

    new = sieve.distinct(follower, followee)
    # An account that follows nobody, or that nobody follows, spares the look-up.
    possible = new[(following[new] > 0) & (followers[new] > 0)]
    known = arrays.present("social_follow", possible, follower_id=follower, followee_id=followee)
    new = new[~np.isin(new, known)]

    limit = settings.FEEDSITE_MAX_FOLLOWING
    excess = _beyond(limit - following, follower, new)
    reason = f"Account {{0!r}} already follows {limit:,} accounts (FEEDSITE_MAX_FOLLOWING)."
    sieve.refuse(np.isin(pair, pair[excess]), reason)
    new = new[~np.isin(new, excess)]

    sieve.add_the_rest(len(new))
    if len(new):
        _add(batch, follower[new], followee[new], began=since.of_slots(slots)[new])


def _pair(follower: Numbers, followee: Numbers) -> Numbers:
    return follower << 32 | followee


def _beyond(room: Numbers, follower: Numbers, new: Numbers) -> list[int]:
    """Return the places of the new follows for which, in file order, there is no room."""
    _, whose, wanted = np.unique(follower[new], return_inverse=True, return_counts=True)
    taken: Counter[int] = Counter()
    excess = []
    for place in np.sort(new[wanted[whose] > room[new]]):
        taken[follower[place]] += 1
        if taken[follower[place]] > room[place]:
            excess.append(place)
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
    execute(_END_REQUESTS)
    account, ends = np.unique(np.concatenate([follower, followee]), return_inverse=True)
    following, followers = (np.bincount(end, minlength=len(account)) for end in np.split(ends, 2))
    gains = arrays.as_rows(account=account, following=following, followers=followers)
    batch.write("accounts_account", edges.counting(gains))
    # Rebalancing reads every account, so it is left until one of these needs it.
    threshold = settings.FEEDSITE_PULL_ABOVE
    if fetch(_DUE_TO_BE_PULLED.format(added=followers.max(), threshold=threshold)):
        feeds.rebalance_authors()
