"""Likes of posts that have an external id."""

from collections.abc import Sequence

from core.sql import Row, exists
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch, execute
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import refuse_unusable
from feedsite.transfer.kinds.base import Kind

# Each account and post is looked up once, in the order of its index. Like the API, this locks no
# account: an erasure's second pass removes a like that raced it.
_RESOLVE = """
    SELECT staged.*, account_id, account_erased, post_id, deleted FROM staged
    LEFT JOIN (
        SELECT handle AS account, id AS account_id, erased_at IS NOT NULL AS account_erased
        FROM accounts_account WHERE handle = ANY(ARRAY(SELECT account FROM staged))
    ) likers USING (account)
    LEFT JOIN (
        SELECT external_id AS post, coalesce(repost_of_id, id) AS post_id, CASE
            WHEN repost_of_id IS NULL THEN deleted_at
            ELSE (SELECT deleted_at FROM posts_post WHERE id = named.repost_of_id)
        END IS NOT NULL AS deleted
        FROM posts_post named WHERE external_id = ANY(ARRAY(SELECT post FROM staged)) OFFSET 0
    ) liked USING (post)
"""
_PRESENT = exists("posts_like WHERE account_id = batch.account_id AND post_id = batch.post_id")
# The order keeps two imports from each waiting for a like that the other has inserted.
_INSERT = """
    WITH added AS (
        INSERT INTO posts_like (account_id, post_id, since)
        SELECT account_id, post_id, since FROM (
            SELECT *, coalesce(slot + nextval('backdated_ids'), %(offset)s + line) AS since
            FROM (SELECT account_id, post_id, slot, line FROM batch ORDER BY line) in_file_order
        ) numbered ORDER BY account_id, post_id, line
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
        # The planner takes each array to hold ten values.
        execute("SET LOCAL enable_nestloop = off")
        batch.select("batch", _RESOLVE)

        refuse_unusable(batch, "account")
        batch.refuse("post_id IS NULL", "There is no post {!r}. Import posts first.", "post")
        batch.refuse(f"deleted AND NOT {_PRESENT}", "Post {!r} was deleted.", "post")

        batch.add_the_rest(batch.write("posts_like", _INSERT, offset=batch.id_offset()))
        batch.written["posts_counter"] += batch.tally.added
