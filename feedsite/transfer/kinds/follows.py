"""Follows. They create the accounts that they name, so a bare graph loads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from core import ids
from core.sql import Row, exists
from feeds import actions as feeds
from feedsite.transfer import cells
from feedsite.transfer.batch import Batch, execute, fetch, repeats
from feedsite.transfer.formats import Columns
from feedsite.transfer.kinds.accounts import ERASED, create_accounts
from feedsite.transfer.kinds.base import Kind

_RESOLVE = """
    SELECT line, a.id AS follower_id, b.id AS followee_id, a.following_count,
        CASE WHEN a.erased THEN a.handle WHEN b.erased THEN b.handle END AS erased
    FROM staged JOIN locked a ON a.handle = follower JOIN locked b ON b.handle = followee
"""
_BLOCKED = """
    (follower_id, followee_id) IN (
        SELECT account_id, target_id FROM social_block WHERE account_id IN (SELECT id FROM locked)
        UNION ALL
        SELECT target_id, account_id FROM social_block WHERE account_id IN (SELECT id FROM locked)
    )
"""
_FOLLOWING = exists(
    "social_follow WHERE follower_id = batch.follower_id AND followee_id = batch.followee_id"
)
_OVER_LIMIT = """
    (follower_id, followee_id) IN (
        SELECT follower_id, followee_id FROM (
            SELECT follower_id, followee_id,
                following_count + row_number() OVER (PARTITION BY follower_id ORDER BY min(line))
            FROM batch GROUP BY follower_id, followee_id, following_count
        ) numbered (follower_id, followee_id, nth) WHERE nth > {limit}
    )
"""
_MOST_FOLLOWING = """
    SELECT max(following_count) + count(*) FROM batch GROUP BY follower_id ORDER BY 1 DESC LIMIT 1
"""
_FOLLOWER = "(SELECT handle FROM accounts_account WHERE id = follower_id)"
_FOLLOWEE = "(SELECT handle FROM accounts_account WHERE id = followee_id)"
_INSERT = """
    INSERT INTO social_follow (follower_id, followee_id, since)
    SELECT follower_id, followee_id, %(since)s + row_number() OVER (ORDER BY line) - 1 FROM batch
"""
_END_REQUESTS = """
    DELETE FROM social_followrequest USING batch
    WHERE account_id = follower_id AND target_id = followee_id
"""
_COUNT = """
    UPDATE accounts_account
    SET following_count = following_count + following, follower_count = follower_count + followers
    FROM (
        SELECT id, sum(following) AS following, sum(followers) AS followers FROM (
            SELECT follower_id, count(*), 0 FROM batch GROUP BY 1
            UNION ALL
            SELECT followee_id, 0, count(*) FROM batch GROUP BY 1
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
        count = batch.select("batch", _RESOLVE)

        batch.refuse("erased IS NOT NULL", ERASED, "erased")
        batch.skip("follower_id = followee_id")
        batch.refuse(_BLOCKED, "There is a block between {!r} and {!r}.", _FOLLOWER, _FOLLOWEE)
        batch.count_as_present(f"following_count > 0 AND {_FOLLOWING}")
        _refuse_over_limit(batch)
        batch.count_as_present(repeats("follower_id, followee_id"))

        batch.tally.added += batch.write("social_follow", _INSERT, since=ids.draw(max(count, 1)))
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
    if any(most > limit for (most,) in fetch(_MOST_FOLLOWING)):
        reason = f"Account {{!r}} already follows {limit:,} accounts (FEEDSITE_MAX_FOLLOWING)."
        batch.refuse(_OVER_LIMIT.format(limit=limit), reason, _FOLLOWER)
