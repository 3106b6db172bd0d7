"""Imports posts, replies and reposts, each at its original time.

A row that comes before the post that it answers, reposts or quotes waits in the temporary table
`waiting` until the end of the file. It keeps its id there, and so its order within a millisecond.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from core import ids
from core.db.sql import exists, int_array
from feeds import actions as feeds
from feedsite.transfer.batch import Batch, execute, fetch, repeats
from feedsite.transfer.kinds import post_rows, post_rules
from feedsite.transfer.kinds.base import StagedKind, Step
from feedsite.transfer.kinds.post_rules import account_ids, is_here
from posts import timelines
from posts.models import DEFAULT_TYPE

WAITING_ROWS_PER_BATCH = 5_000

_IMPORT_LOCK = 0x6665656410

# The backdated ids of a millisecond count up from `base_id`, in the order of the file.
# Each CASE is tested once for the batch, and saves an index probe for each row.
_NUMBER = f"""
    SELECT staged.*, last_id + row_number() OVER (PARTITION BY base_id ORDER BY line) AS id
    FROM staged JOIN (
        SELECT base_id, greatest(
            base_id - 1,
            CASE WHEN (
                SELECT min(id) FROM posts_post WHERE id >= (SELECT min(base_id) FROM staged)
            ) <= (SELECT max(base_id) + {ids.BACKDATED_BIT} FROM staged)
                THEN (SELECT max(id) FROM posts_post WHERE id BETWEEN base_id AND max_id)
            END,
            CASE WHEN EXISTS (SELECT FROM waiting)
                THEN (SELECT max(id) FROM waiting WHERE id BETWEEN base_id AND max_id)
            END
        ) AS last_id
        FROM (SELECT DISTINCT base_id, base_id | {ids.BACKDATED_BIT - 1} AS max_id FROM staged) ms
        OFFSET 0
    ) taken USING (base_id)
"""
_NAMED_ACCOUNTS = """
    SELECT author FROM numbered
    UNION SELECT unnest(string_to_array(addressed, ',')) FROM numbered WHERE addressed IS NOT NULL
"""
_REPOSTED = exists(
    """posts_post WHERE repost_of_id = batch.repost_of_id AND author_id = batch.author_id
    AND deleted_at IS NULL"""
)
_STORED = """
    id, author_id, reply_to_id, in_reply_to_id, repost_of_id, quote_of_id, timelines, external_id,
    audience, media, data, aggregate_key, edited_at
"""
_COMPUTED = {
    "content": "coalesce(content, '')",
    "words": "coalesce(words, '')",
    "excluded": post_rules.EXCLUDED,
    "imported": "true",
    "type": f"coalesce(original_type, type, '{DEFAULT_TYPE}')",
    "mentions": f"CASE WHEN mentioned IS NOT NULL THEN {account_ids('mentioned')} END",
    "tags": "CASE WHEN tags IS NOT NULL THEN ARRAY(SELECT jsonb_array_elements_text(tags)) END",
    "under_group_post": "coalesce(under_group_post, false)",
    "is_plain": """
        coalesce(parent_is_plain, true) AND num_nonnulls(timelines, quote_of_id, aggregate_key) = 0
    """,
}
_INSERT = f"""
    INSERT INTO posts_post ({_STORED}, {", ".join(_COMPUTED)})
    SELECT {_STORED}, {", ".join(_COMPUTED.values())} FROM batch ORDER BY id
    ON CONFLICT DO NOTHING
"""
_GAINS = f"""
    SELECT unnest({timelines.TIMELINE_IDS}) AS timeline, count(*) AS gained FROM batch
    WHERE reply_to_id IS NULL GROUP BY 1
"""
_COUNT_FOR_TIMELINES = """
    UPDATE accounts_account SET post_count = post_count + gained FROM gains WHERE id = timeline
"""
_COUNT_FOR_TARGETS = """
    INSERT INTO posts_counter AS counter (post_id, shard, replies, reposts, quotes)
    SELECT post, 0, count(reply), count(repost), count(quote) FROM (
        SELECT coalesce(reply_to_id, repost_of_id), reply_to_id, repost_of_id, NULL FROM batch
        UNION ALL SELECT quote_of_id, NULL, NULL, quote_of_id FROM batch
    ) targets (post, reply, repost, quote) WHERE post IS NOT NULL GROUP BY 1 ORDER BY 1
    ON CONFLICT (post_id, shard) DO UPDATE SET replies = counter.replies + excluded.replies,
        reposts = counter.reposts + excluded.reposts, quotes = counter.quotes + excluded.quotes
"""
_REACHED = """
    SELECT ARRAY(SELECT DISTINCT author_id FROM batch WHERE reply_to_id IS NULL),
        ARRAY(SELECT timeline FROM gains)
"""
_WAITING_COLUMNS = """
    line, id, external_id, author, base_id, audience, target, is_repost, content, words, media,
    data, excepted, addressed, quoted, type, mentioned, tags, aggregate_key, edited_at
"""
_CAN_BE_STORED = f"{is_here('waiting.target')} AND {is_here('waiting.quoted')}"


class Posts(StagedKind):
    holds_engagement = True
    columns = post_rows.COLUMNS
    reads = ("accounts_account", "posts_post")
    staged = post_rows.STAGED
    parse = staticmethod(post_rows.parse)

    def __init__(self) -> None:
        self._stale_limit = feeds.MAX_STALE_AT_ONCE
        """How many more feeds this import may make stale one by one."""

    def store(self, batch: Batch) -> None:
        self._store_rows(_NUMBER, batch)

    @contextmanager
    def importing(self) -> Iterator[None]:
        # Two imports could choose the same id.
        execute(f"SELECT pg_advisory_lock({_IMPORT_LOCK})")
        try:
            columns = f"line bigint PRIMARY KEY, id bigint UNIQUE, {self.staged}"
            execute(f"CREATE TEMPORARY TABLE waiting ({columns})")
            yield
        finally:
            execute("DROP TABLE IF EXISTS pg_temp.waiting")
            execute(f"SELECT pg_advisory_unlock({_IMPORT_LOCK})")

    def final_steps(self) -> Iterator[Step]:
        # A row that is stored may be the target of another waiting row, so this repeats.
        has_progressed = True
        while has_progressed:
            has_progressed = False
            for query in _take_waiting(_CAN_BE_STORED):
                has_progressed = True
                yield partial(self._store_rows, query)
        for query in _take_waiting("true"):
            yield partial(_refuse_waiting, query)

    def _store_rows(self, numbered: str, batch: Batch) -> None:
        batch.select("numbered", numbered)
        batch.lock_accounts(_NAMED_ACCOUNTS)
        batch.select("batch", post_rules.RESOLVE)

        post_rules.apply(batch)
        _move_to_waiting(post_rules.MUST_WAIT)
        # A repeated id waits too, so that it is compared with the post from its first row.
        _move_to_waiting(repeats("external_id"))
        batch.skip(f"is_repost AND {_REPOSTED}")
        batch.skip(repeats("repost_of_id, author_id", among="is_repost"))

        batch.tally.added += batch.write("posts_post", _INSERT)
        if batch.tally.added < batch.size():
            # The app is publishing the same posts through the API, and stored some of them first.
            post_rules.remove_existing(batch, f"NOT {exists('posts_post WHERE id = batch.id')}")
        batch.write("posts_counter", _COUNT_FOR_TARGETS)
        if batch.select("gains", _GAINS):
            _add_to_timelines(batch)
            self._make_feeds_stale()

    def _make_feeds_stale(self) -> None:
        if not self._stale_limit:
            feeds.bump_generation()
            return
        [(authors, on)] = fetch(_REACHED)
        self._stale_limit -= feeds.make_stale(
            authors=authors, timelines=on, limit=self._stale_limit
        )


def _add_to_timelines(batch: Batch) -> None:
    batch.write("accounts_account", _COUNT_FOR_TIMELINES)
    if in_groups := fetch("SELECT id FROM batch WHERE addressed <> author"):
        timelines.add_entries([post for (post,) in in_groups])
        batch.written["posts_timelineentry"] += len(in_groups)


def _move_to_waiting(condition: str) -> None:
    moved = f"DELETE FROM batch WHERE {condition} RETURNING {_WAITING_COLUMNS}"
    execute(f"WITH moved AS ({moved}) INSERT INTO waiting ({_WAITING_COLUMNS}) TABLE moved")


def _take_waiting(condition: str) -> Iterator[str]:
    """Yield a query for each batch of waiting rows, which deletes the rows and returns them."""
    after = 0
    while rows := fetch(
        f"SELECT line FROM waiting WHERE line > {after} AND {condition} "
        f"ORDER BY line LIMIT {WAITING_ROWS_PER_BATCH}"
    ):
        lines = [line for (line,) in rows]
        taken = f"DELETE FROM waiting WHERE line = ANY('{int_array(lines)}') RETURNING *"
        yield f"WITH taken AS ({taken}) TABLE taken"
        after = lines[-1]


def _refuse_waiting(query: str, batch: Batch) -> None:
    batch.select("batch", query)
    post_rules.remove_existing(batch, post_rules.PRESENT)
    reason = "`{}` names post {!r}, which is not here and was not imported."
    batch.refuse(f"NOT {is_here('batch.quoted')}", reason, "'quote_of'", "quoted")
    batch.refuse(
        "true",
        reason,
        "CASE WHEN target IS NULL THEN 'quote_of' WHEN is_repost THEN 'repost_of' "
        "ELSE 'reply_to' END",
        "coalesce(target, quoted)",
    )
