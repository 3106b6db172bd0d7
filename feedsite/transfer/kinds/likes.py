"""Likes of posts that have an external id."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from django.db import IntegrityError, transaction

from core import ids
from core.sql import Row
from feedsite.transfer import arrays, cells
from feedsite.transfer.arrays import Names, Numbers, Sieve
from feedsite.transfer.batch import Batch, execute, fetch
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import ERASED, UNKNOWN
from feedsite.transfer.kinds.base import Kind, Step
from posts import counters

_ONE_BATCH_AT_A_TIME = 0x6665656411
# Nothing else writes to this shard, so its rows can be copied in and no live like waits for them.
_SHARD = counters.SHARDS

# Like the API, this locks no account: an erasure's second pass removes a like that raced it.
_LIKERS = "likers JOIN accounts_account ON handle = cell"
# Without the OFFSET, the planner would read every post for each batch.
_LIKED = """
    liked, LATERAL (
        SELECT coalesce(repost_of_id, id) AS post, CASE
            WHEN repost_of_id IS NULL THEN deleted_at
            ELSE (SELECT deleted_at FROM posts_post WHERE id = named.repost_of_id)
        END IS NOT NULL AS deleted
        FROM posts_post named WHERE external_id = cell OFFSET 0
    ) found
"""
_ADD_TO_COUNTERS = f"""
    INSERT INTO posts_counter AS counter (post_id, shard, likes)
    SELECT post, {_SHARD}, likes FROM {{gains}}
    ON CONFLICT (post_id, shard) DO UPDATE SET likes = counter.likes + excluded.likes
"""


class Likes(Kind):
    holds_engagement = True
    columns = Columns(("account", "post"), ("created_at",))
    reads = ("accounts_account", "posts_post", "posts_like")
    max_characters = 2_000_000

    def __init__(self) -> None:
        self._has_met_a_known_like = False

    def parse(self, record: Sequence[str]) -> Row:
        account, post, created_at = record
        slot = cells.slot(created_at) if created_at.strip() else 0
        return cells.handle(account, "account"), cells.post_id(post, "post"), slot

    def prepare(self, rows: list[Row]) -> Step:
        likers, liked, slots = ([row[column] for row in rows] for column in (1, 2, 3))
        return partial(self._store, rows, Names(likers), Names(liked), np.array(slots, np.int64))

    def _store(
        self, rows: list[Row], likers: Names, liked: Names, slots: Numbers, batch: Batch
    ) -> None:
        execute(f"SELECT pg_advisory_xact_lock({_ONE_BATCH_AT_A_TIME})")
        likers.stage(batch, "likers")
        liked.stage(batch, "liked")
        account, erased = likers.look_up(_LIKERS, "id", "(erased_at IS NOT NULL)::int")
        post, deleted = liked.look_up(_LIKED, "post", "deleted::int")
        present = partial(arrays.present, "posts_like", account_id=account, post_id=post)

        sieve = Sieve(batch, rows)
        sieve.refuse(account == 0, UNKNOWN)
        sieve.refuse(erased == 1, ERASED)
        sieve.refuse(post == 0, "There is no post {1!r}. Import posts first.")
        # A like that came before the post was deleted is already present, and no fault.
        deleted[present(np.flatnonzero(deleted))] = 0
        sieve.refuse(deleted == 1, "Post {1!r} was deleted.")

        since = _since(slots)
        new = sieve.distinct(account, post)
        # Looking for each like, or ON CONFLICT, would take half as long again as the COPY.
        while True:
            if self._has_met_a_known_like:
                new = new[~np.isin(new, present(new))]
            try:
                _add(batch, account[new], post[new], since=since[new])
                break
            except IntegrityError:
                self._has_met_a_known_like = True
        sieve.add_the_rest(len(new))
        _count(batch, post[new])


def _since(slots: Numbers) -> Numbers:
    """Return ids in file order: in each slot's millisecond, or of this moment where it is 0."""
    count, order = len(slots), np.arange(len(slots))
    reserve = f"(nextval('backdated_ids') + {count - 1}) % {ids.BACKDATED_BIT}"
    [(last,)] = fetch(f"SELECT setval('backdated_ids', {reserve})")
    within = (last - order[::-1]) % ids.BACKDATED_BIT
    return np.where(slots, slots + within, ids.draw(count) + order)


@transaction.atomic
def _add(batch: Batch, account: Numbers, post: Numbers, *, since: Numbers) -> None:
    arrays.copy_into(
        batch, "posts_like", account_id=account.astype(np.int32), post_id=post, since=since
    )


def _count(batch: Batch, liked: Numbers) -> None:
    post, likes = np.unique(liked, return_counts=True)
    shard, every = np.full(len(post), _SHARD), np.arange(len(post))
    old = arrays.present("posts_counter", every, post_id=post, shard=shard)
    gains = arrays.as_rows(post=post[old], likes=likes[old])
    batch.write("posts_counter", _ADD_TO_COUNTERS.format(gains=gains))
    new = np.delete(every, old)
    arrays.copy_into(
        batch,
        "posts_counter",
        post_id=post[new],
        shard=shard[new].astype(np.int16),
        likes=likes[new].astype(np.int32),
    )
