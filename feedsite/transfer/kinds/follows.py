"""Follows. They create the accounts that they name, so a bare graph loads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from core.sql import Row, exists
from feeds import actions as feeds
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch, execute, fetch
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import ERASED, create_accounts
from feedsite.transfer.kinds.base import Kind

_ERASED = "SELECT handle FROM locked WHERE erased"
_BLOCKS = """
    SELECT a.handle AS blocker, b.handle AS blocked FROM social_block
    JOIN locked a ON a.id = account_id JOIN locked b ON b.id = target_id
"""
# Nearly all batches have no such pair, and the EXISTS spares them a pass.
_BLOCKED = f"""
    EXISTS ({_BLOCKS})
    AND ((follower, followee) IN ({_BLOCKS}) OR (followee, follower) IN ({_BLOCKS}))
"""
_FOLLOWING = exists(
    "social_follow WHERE follower_id = pair.follower_id AND followee_id = pair.followee_id"
)
# In the order of the primary key, which makes the probes and the inserts cheaper.
_NEW = f"""
    SELECT follower_id, followee_id, line FROM (
        SELECT DISTINCT ON (1, 2) a.id AS follower_id, b.id AS followee_id, line, a.following_count
        FROM batch JOIN locked a ON a.handle = follower JOIN locked b ON b.handle = followee
        ORDER BY 1, 2, 3
    ) pair
    WHERE following_count = 0 OR NOT {_FOLLOWING}
"""
_MOST_FOLLOWING = """
    SELECT max(following_count + gained)
    FROM locked JOIN (SELECT follower_id, count(*) FROM new GROUP BY 1) new (id, gained) USING (id)
"""
_TAKE_OVER_LIMIT = """
    WITH taken AS (
        DELETE FROM new WHERE line IN (
            SELECT line FROM (
                SELECT line, following_count + row_number() OVER (PARTITION BY id ORDER BY line)
                FROM new JOIN locked ON id = follower_id
            ) numbered (line, nth) WHERE nth > {limit}
        ) RETURNING line
    )
    SELECT follower, followee FROM batch JOIN taken USING (line)
"""
_INSERT = """
    INSERT INTO social_follow (follower_id, followee_id, since)
    SELECT follower_id, followee_id, %(offset)s + line FROM new
"""
_END_REQUESTS = """
    DELETE FROM social_followrequest USING new
    WHERE account_id = follower_id AND target_id = followee_id
"""
_COUNT = """
    UPDATE accounts_account
    SET following_count = following_count + following, follower_count = follower_count + followers
    FROM (
        SELECT id, sum(following) AS following, sum(followers) AS followers FROM (
            SELECT follower_id, count(*), 0 FROM new GROUP BY 1
            UNION ALL
            SELECT followee_id, 0, count(*) FROM new GROUP BY 1
        ) ends (id, following, followers) GROUP BY id
    ) gained
    WHERE accounts_account.id = gained.id
"""


class Follows(Kind):
    columns = Columns(("follower", "followee"), edge_list=True)
    reads = ("accounts_account", "social_follow", "social_block")
    staged = 'follower text COLLATE "C", followee text COLLATE "C"'

    def parse(self, record: Sequence[str]) -> Row:
        follower, followee = record
        return cells.handle(follower, "follower"), cells.handle(followee, "followee")

    def store(self, batch: Batch) -> None:
        handles = "SELECT follower AS handle FROM staged UNION SELECT followee FROM staged"
        create_accounts(batch, handles, columns="handle")
        batch.lock_accounts("SELECT handle FROM named")
        batch.take_staged()

        for side in ("follower", "followee"):
            batch.refuse(f"EXISTS ({_ERASED}) AND {side} IN ({_ERASED})", ERASED, side)
        batch.skip("follower = followee")
        batch.refuse(_BLOCKED, "There is a block between {!r} and {!r}.", "follower", "followee")
        batch.select("new", _NEW)
        _refuse_over_limit(batch)

        batch.add_the_rest(batch.write("social_follow", _INSERT, offset=batch.id_offset()))
        if batch.tally.added:
            execute(_END_REQUESTS)
            batch.write("accounts_account", _COUNT)
            feeds.raise_generation()

    @contextmanager
    def importing(self) -> Iterator[None]:
        yield
        feeds.rebalance_authors()


def _refuse_over_limit(batch: Batch) -> None:
    limit = settings.FEEDSITE_MAX_FOLLOWING
    # Numbering every row is slow, and few batches come near the limit.
    [(most,)] = fetch(_MOST_FOLLOWING)
    if most and most > limit:
        batch.select("excess", _TAKE_OVER_LIMIT.format(limit=limit))
        reason = f"Account {{!r}} already follows {limit:,} accounts (FEEDSITE_MAX_FOLLOWING)."
        batch.refuse("(follower, followee) IN (TABLE excess)", reason, "follower")
