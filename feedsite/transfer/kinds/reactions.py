"""Imports likes and saves of posts that have an external id."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from django.db import IntegrityError, transaction

from accounts.queries import was_erased
from core.db.sql import Row
from feedsite.transfer import arrays, cells, since, times
from feedsite.transfer.arrays import IdColumn, Numbers, RowFilter
from feedsite.transfer.batch import Batch, execute
from feedsite.transfer.columns import Columns
from feedsite.transfer.kinds.accounts import ERASED, UNKNOWN, group_cannot
from feedsite.transfer.kinds.base import Kind, Step
from feedsite.transfer.kinds.post_rules import erased_post
from posts import counters

_BATCH_LOCK = 0x6665656411
# Nothing else writes to this shard, so its rows can be copied in and no live like waits for them.
_SHARD = counters.SHARDS

# Like the API, this locks no account: an erasure's second pass removes a like added meanwhile.
_ACCOUNTS = "accounts LEFT JOIN accounts_account ON handle = cell"
_IS_ERASED = f"CASE WHEN id IS NULL THEN {was_erased('cell')} ELSE erased_at IS NOT NULL END"
_IS_GROUP = "kind IS NOT DISTINCT FROM 'group'"
# The LIMIT skips the hash for a post that is found, and keeps the planner from reading every post.
_POSTS = f"""
    posts, LATERAL (
        SELECT coalesce(repost_of_id, id) AS post, CASE
            WHEN repost_of_id IS NULL THEN deleted_at
            ELSE (SELECT deleted_at FROM posts_post WHERE id = named.repost_of_id)
        END IS NOT NULL AS deleted
        FROM posts_post named WHERE external_id = cell
        UNION ALL SELECT id, true FROM {erased_post("cell")} erased
        LIMIT 1
    ) found
"""
_ADD_TO_COUNTERS = f"""
    INSERT INTO posts_counter AS counter (post_id, shard, likes)
    SELECT post, {_SHARD}, likes FROM {{gains}}
    ON CONFLICT (post_id, shard) DO UPDATE SET likes = counter.likes + excluded.likes
"""


class _Reactions(Kind):
    columns = Columns(
        required=("account", "post"),
        optional=("created_at",),
        ids=("account", "post"),
        times=("created_at",),
    )
    max_characters = 2_000_000
    table: str
    refusal_of_groups: str | None = None

    def __init__(self) -> None:
        self._has_found_duplicate = False

    def parse(self, record: Sequence[str]) -> Row:
        account, post, created_at = record
        base_id = times.optional_base_id(created_at)
        return cells.handle(account, "account"), cells.post_id(post, "post"), base_id

    def prepare(self, rows: list[Row]) -> Step:
        accounts, posts, base_ids = ([row[column] for row in rows] for column in (1, 2, 3))
        return partial(
            self._store, rows, IdColumn(accounts), IdColumn(posts), np.array(base_ids, np.int64)
        )

    def count(self, batch: Batch, posts: Numbers) -> None:
        """Add the new rows to their posts' counts, if this kind has a count."""

    def _store(
        self, rows: list[Row], accounts: IdColumn, posts: IdColumn, base_ids: Numbers, batch: Batch
    ) -> None:
        execute(f"SELECT pg_advisory_xact_lock({_BATCH_LOCK})")
        accounts.stage(batch, "accounts")
        posts.stage(batch, "posts")
        account, erased, is_group = accounts.look_up(
            _ACCOUNTS, "coalesce(id, 0)", f"({_IS_ERASED})::int", f"({_IS_GROUP})::int"
        )
        post, deleted = posts.look_up(_POSTS, "post", "deleted::int")
        present = partial(arrays.present, self.table, account_id=account, post_id=post)

        row_filter = RowFilter(batch, rows)
        row_filter.refuse(erased == 1, ERASED)
        row_filter.refuse(account == 0, UNKNOWN)
        if self.refusal_of_groups:
            row_filter.refuse(is_group == 1, self.refusal_of_groups)
        row_filter.refuse(post == 0, "There is no post {1!r}. Import posts first.")
        # A stored like of a deleted post counts as already present, and is not refused.
        deleted[present(np.flatnonzero(deleted))] = 0
        row_filter.refuse(deleted == 1, "Post {1!r} was deleted.")

        columns = {
            "account_id": account.astype(np.int32),
            "post_id": post,
            "since": since.of_base_ids(base_ids),
        }
        new = row_filter.distinct(account, post)
        # Looking for each like, or ON CONFLICT, would add 50% to the time of the COPY.
        while True:
            if self._has_found_duplicate:
                new = new[~np.isin(new, present(new))]
            try:
                with transaction.atomic():
                    arrays.copy_into(batch, self.table, **{k: v[new] for k, v in columns.items()})
                break
            except IntegrityError:
                self._has_found_duplicate = True
        row_filter.count_remaining(len(new))
        self.count(batch, post[new])


class Saves(_Reactions):
    table = "posts_save"
    reads = ("accounts_account", "posts_post", table)


class Likes(_Reactions):
    table = "posts_like"
    reads = ("accounts_account", "posts_post", table)
    holds_engagement = True
    refusal_of_groups = group_cannot("like")

    def count(self, batch: Batch, posts: Numbers) -> None:
        post, likes = np.unique(posts, return_counts=True)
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
