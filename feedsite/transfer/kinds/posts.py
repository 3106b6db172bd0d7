"""Imports posts, replies and reposts, each at its original time.

A reply or a repost that comes before its target waits in the temporary table `waiting` until the
end of the file. It keeps its id there, and so its order within a millisecond.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from core import ids
from core.db.sql import exists, hashed, int_array
from feeds import actions as feeds
from feedsite.transfer.batch import Batch, execute, fetch, repeats
from feedsite.transfer.kinds import post_rows
from feedsite.transfer.kinds.accounts import refuse_unusable
from feedsite.transfer.kinds.base import StagedKind, Step

WAITING_ROWS_PER_BATCH = 5_000

_IMPORT_LOCK = 0x6665656410


def erased_post(external_id: str) -> str:
    """Return a subquery with the `id` of the erased post that had this external id, or no row.

    The posts of an erased account keep only a hash of their external ids.
    """
    # With a LIMIT or EXISTS, a planner that has no statistics of the column would scan the table.
    return f"""(
        SELECT max(id) AS id FROM posts_post WHERE external_id_hash = {hashed(external_id)}
        HAVING count(*) > 0
    )"""


# The backdated ids of a millisecond count up from `base_id`, in the order of the file.
_NUMBER = f"""
    SELECT staged.*, last_id + row_number() OVER (PARTITION BY base_id ORDER BY line) AS id
    FROM staged JOIN (
        SELECT base_id, greatest(
            base_id - 1,
            (SELECT max(id) FROM posts_post WHERE id BETWEEN base_id AND max_id),
            (SELECT max(id) FROM waiting WHERE id BETWEEN base_id AND max_id)
        ) AS last_id
        FROM (SELECT DISTINCT base_id, base_id | {ids.BACKDATED_BIT - 1} AS max_id FROM staged) ms
        OFFSET 0
    ) taken USING (base_id)
"""
_RESOLVE = """
    SELECT numbered.*, locked.id AS author_id, locked.erased AS author_erased, original.*
    FROM numbered
    LEFT JOIN locked ON locked.handle = numbered.author
    LEFT JOIN LATERAL (
        SELECT
            CASE WHEN NOT is_repost THEN coalesce(post.reply_to_id, post.id) END AS reply_to_id,
            CASE WHEN is_repost THEN post.id END AS repost_of_id,
            post.deleted_at IS NOT NULL OR owner.erased_at IS NOT NULL AS target_deleted,
            post.audience = 'public' AND NOT owner.private AS target_public
        FROM posts_post named
        JOIN posts_post post ON post.id = coalesce(named.repost_of_id, named.id)
        JOIN accounts_account owner ON owner.id = post.author_id
        WHERE named.external_id = numbered.target
        OFFSET 0
    ) original ON true
"""
_PRESENT = f"""
    {exists("posts_post WHERE external_id = batch.external_id")}
    OR EXISTS {erased_post("batch.external_id")}
"""
_TARGET_IS_MISSING = "target IS NOT NULL AND coalesce(reply_to_id, repost_of_id) IS NULL"
_TARGET_IS_DELETED = f"""
    CASE WHEN {_TARGET_IS_MISSING} THEN EXISTS {erased_post("batch.target")} ELSE target_deleted END
"""
_EXCEPTED = "unnest(string_to_array(batch.excepted, ',')) AS listed(name)"
_UNKNOWN_EXCEPTED = f"""(
    SELECT min(listed.name) FROM {_EXCEPTED}
    WHERE NOT {exists("accounts_account WHERE handle = listed.name AND erased_at IS NULL")}
)"""
_EXCLUDED = """
    CASE WHEN excepted IS NOT NULL THEN ARRAY(
        SELECT id FROM accounts_account WHERE handle = ANY(string_to_array(excepted, ','))
        AND erased_at IS NULL ORDER BY id
    ) END
"""
_STORED_IS_MORE_VISIBLE = "(audience <> 'public' OR excepted IS NOT NULL) AND " + exists(
    f"""posts_post WHERE external_id = batch.external_id AND deleted_at IS NULL AND (
        audience = 'public' AND batch.audience <> 'public'
        OR NOT coalesce(excluded, ARRAY[]::int[]) @> {_EXCLUDED}
    )"""
)
_REPOSTED = exists(
    """posts_post WHERE repost_of_id = batch.repost_of_id AND author_id = batch.author_id
    AND deleted_at IS NULL"""
)
_STORED = "id, author_id, reply_to_id, repost_of_id, external_id, audience, media, data"
_INSERT = f"""
    INSERT INTO posts_post ({_STORED}, content, words, excluded, imported)
    SELECT {_STORED}, coalesce(content, ''), coalesce(words, ''), {_EXCLUDED}, true
    FROM batch ORDER BY id
    ON CONFLICT DO NOTHING
"""
_COUNT_FOR_AUTHORS = """
    UPDATE accounts_account SET post_count = post_count + gained
    FROM (SELECT author_id, count(*) AS gained FROM batch WHERE reply_to_id IS NULL GROUP BY 1) new
    WHERE id = author_id
"""
_COUNT_FOR_TARGETS = """
    INSERT INTO posts_counter AS counter (post_id, shard, replies, reposts)
    SELECT coalesce(reply_to_id, repost_of_id), 0, count(reply_to_id), count(repost_of_id)
    FROM batch WHERE coalesce(reply_to_id, repost_of_id) IS NOT NULL GROUP BY 1 ORDER BY 1
    ON CONFLICT (post_id, shard) DO UPDATE
    SET replies = counter.replies + excluded.replies, reposts = counter.reposts + excluded.reposts
"""
_WAITING_COLUMNS = """
    line, id, external_id, author, base_id, audience, target, is_repost, content, words, media,
    data, excepted
"""
_CAN_BE_STORED = f"(target IS NULL OR {exists('posts_post WHERE external_id = waiting.target')})"


class Posts(StagedKind):
    holds_engagement = True
    columns = post_rows.COLUMNS
    reads = ("accounts_account", "posts_post")
    staged = post_rows.STAGED
    parse = staticmethod(post_rows.parse)

    def store(self, batch: Batch) -> None:
        batch.select("numbered", _NUMBER)
        _store_numbered(batch)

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
                yield partial(_store_waiting, query)
        for query in _take_waiting("true"):
            yield partial(_refuse_waiting, query)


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


def _store_waiting(query: str, batch: Batch) -> None:
    batch.select("numbered", query)
    _store_numbered(batch)


def _refuse_waiting(query: str, batch: Batch) -> None:
    batch.select("batch", query)
    _remove_existing(batch, _PRESENT)
    batch.refuse(
        "true",
        "`{}` names post {!r}, which is not here and was not imported.",
        "CASE WHEN is_repost THEN 'repost_of' ELSE 'reply_to' END",
        "target",
    )


def _remove_existing(batch: Batch, condition: str) -> None:
    batch.refuse(
        _STORED_IS_MORE_VISIBLE,
        "Post {!r} is already here, and more accounts can see it than this row allows. "
        "An import changes no post: delete it, and import the row with another id.",
        "external_id",
    )
    batch.count_as_present(condition)


def _store_numbered(batch: Batch) -> None:
    batch.lock_accounts("SELECT DISTINCT author FROM numbered")
    batch.select("batch", _RESOLVE)

    refuse_unusable(batch, "author")
    _remove_existing(batch, _PRESENT)
    batch.refuse(
        f"id - base_id >= {ids.BACKDATED_BIT}",
        f"At most {ids.BACKDATED_BIT:,} posts can share one millisecond.",
    )
    batch.refuse(
        f"excepted IS NOT NULL AND {_UNKNOWN_EXCEPTED} IS NOT NULL",
        "`except` names {!r}, which is not an account here. Import accounts first.",
        _UNKNOWN_EXCEPTED,
    )
    batch.refuse(_TARGET_IS_DELETED, "Post {!r} was deleted.", "target")
    batch.refuse(
        "is_repost AND NOT target_public",
        "Post {!r} cannot be reposted: only public posts of public accounts can.",
        "target",
    )
    _move_to_waiting(_TARGET_IS_MISSING)
    # A repeated id waits too, so that it is compared with the post from its first row.
    _move_to_waiting(repeats("external_id"))
    batch.skip(f"is_repost AND {_REPOSTED}")
    batch.skip(repeats("repost_of_id, author_id", among="is_repost"))

    batch.tally.added += batch.write("posts_post", _INSERT)
    if batch.tally.added < batch.size():
        # The app is publishing the same posts through the API, and stored some of them first.
        _remove_existing(batch, f"NOT {exists('posts_post WHERE id = batch.id')}")
    if batch.tally.added:
        reaches_feeds = batch.write("accounts_account", _COUNT_FOR_AUTHORS) > 0
        batch.write("posts_counter", _COUNT_FOR_TARGETS)
        if reaches_feeds:
            # Bumping graph versions is not enough, because an author's list has no graph version.
            feeds.bump_generation()
