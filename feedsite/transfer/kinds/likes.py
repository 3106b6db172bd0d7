"""Likes of posts that have an external id."""

from collections.abc import Sequence

from core import ids
from core.sql import Row, exists
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch, repeats
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import refuse_unusable
from feedsite.transfer.kinds.base import Kind

_RESOLVE = """
    SELECT staged.*, locked.id AS account_id, locked.erased AS account_erased, liked.*
    FROM staged
    LEFT JOIN locked ON locked.handle = account
    LEFT JOIN LATERAL (
        SELECT original.id AS post_id, original.deleted_at IS NOT NULL AS deleted
        FROM posts_post named
        JOIN posts_post original ON original.id = coalesce(named.repost_of_id, named.id)
        WHERE named.external_id = post
        OFFSET 0
    ) liked ON true
"""
_PRESENT = exists("posts_like WHERE account_id = batch.account_id AND post_id = batch.post_id")
_INSERT = """
    WITH added AS (
        INSERT INTO posts_like (account_id, post_id, since)
        SELECT account_id, post_id, coalesce(
            slot + nextval('backdated_ids'), %(now)s + row_number() OVER (ORDER BY line) - 1
        ) FROM batch
        ON CONFLICT DO NOTHING RETURNING post_id
    ), counted AS (
        INSERT INTO posts_counter AS counter (post_id, shard, likes)
        SELECT post_id, 0, count(*) FROM added GROUP BY 1 ORDER BY 1
        ON CONFLICT (post_id, shard) DO UPDATE SET likes = counter.likes + excluded.likes
    )
    SELECT FROM added
"""


class Likes(Kind):
    holds_engagement = True
    columns = Columns(("account", "post"), ("created_at",))
    reads = ("accounts_account", "posts_post", "posts_like")
    staged = 'account text COLLATE "C", post text COLLATE "C", slot bigint'

    def parse(self, record: Sequence[str]) -> Row:
        account, post, created_at = record
        slot = cells.slot(created_at) if created_at.strip() else None
        return cells.handle(account, "account"), cells.post_id(post, "post"), slot

    def store(self, batch: Batch) -> None:
        batch.lock_accounts("SELECT DISTINCT account FROM staged")
        count = batch.select("batch", _RESOLVE)

        refuse_unusable(batch, "account")
        batch.refuse("post_id IS NULL", "There is no post {!r}. Import posts first.", "post")
        batch.count_as_present(_PRESENT)
        batch.refuse("deleted", "Post {!r} was deleted.", "post")
        batch.count_as_present(repeats("account_id, post_id"))

        added = batch.write("posts_like", _INSERT, now=ids.draw(max(count, 1)))
        batch.written["posts_counter"] += added
        batch.tally.added += added
        batch.tally.present += batch.size() - added
