"""Posts, replies and reposts, each at its original time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from core import ids
from core.db.sql import Row, exists
from feeds import actions as feeds
from feedsite.transfer.batch import Batch, execute, repeats
from feedsite.transfer.kinds.accounts import refuse_unusable
from feedsite.transfer.kinds.base import StagedKind, Step
from feedsite.transfer.kinds.posts import rows, waiting
from feedsite.transfer.kinds.posts.erased import erased_post

_ONE_IMPORT_AT_A_TIME = 0x6665656410

# A millisecond's backdated ids run up from its slot, in the order of the file.
_NUMBER = f"""
    SELECT staged.*, last_id + row_number() OVER (PARTITION BY slot ORDER BY line) AS id
    FROM staged JOIN (
        SELECT slot, greatest(
            slot - 1,
            (SELECT max(id) FROM posts_post WHERE id BETWEEN slot AND slot_end),
            (SELECT max(id) FROM waiting WHERE id BETWEEN slot AND slot_end)
        ) AS last_id
        FROM (SELECT DISTINCT slot, slot | {ids.BACKDATED_BIT - 1} AS slot_end FROM staged) slots
        OFFSET 0
    ) taken USING (slot)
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
_STORED_SHOWS_MORE = "(audience <> 'public' OR excepted IS NOT NULL) AND " + exists(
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


class Posts(StagedKind):
    holds_engagement = True
    columns = rows.COLUMNS
    reads = ("accounts_account", "posts_post")
    staged = rows.STAGED

    def parse(self, record: Sequence[str]) -> Row:
        return rows.parse(record)

    def store(self, batch: Batch) -> None:
        batch.select("numbered", _NUMBER)
        _store_numbered(batch)

    @contextmanager
    def importing(self) -> Iterator[None]:
        # Two imports could choose the same id.
        execute(f"SELECT pg_advisory_lock({_ONE_IMPORT_AT_A_TIME})")
        try:
            with waiting.room():
                yield
        finally:
            execute(f"SELECT pg_advisory_unlock({_ONE_IMPORT_AT_A_TIME})")

    def closing_steps(self) -> Iterator[Step]:
        for lines in waiting.lines_ready():
            yield partial(_store_waiting, lines=lines)
        for lines in waiting.lines_left():
            yield partial(_refuse_waiting, lines=lines)


def _store_waiting(batch: Batch, lines: list[int]) -> None:
    batch.select("numbered", waiting.take(lines))
    _store_numbered(batch)


def _refuse_waiting(batch: Batch, lines: list[int]) -> None:
    batch.select("batch", waiting.take(lines))
    _take_out_known(batch, _PRESENT)
    batch.refuse(
        "true",
        "`{}` names post {!r}, which is not here and was not imported.",
        "CASE WHEN is_repost THEN 'repost_of' ELSE 'reply_to' END",
        "target",
    )


def _take_out_known(batch: Batch, condition: str) -> None:
    batch.refuse(
        _STORED_SHOWS_MORE,
        "Post {!r} is already here, and more accounts can see it than this row allows. "
        "An import changes no post: delete it, and import the row with another id.",
        "external_id",
    )
    batch.count_as_present(condition)


def _store_numbered(batch: Batch) -> None:
    batch.lock_accounts("SELECT DISTINCT author FROM numbered")
    batch.select("batch", _RESOLVE)

    refuse_unusable(batch, "author")
    _take_out_known(batch, _PRESENT)
    batch.refuse(
        f"id - slot >= {ids.BACKDATED_BIT}",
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
    waiting.admit(_TARGET_IS_MISSING)
    # A repeated id waits too, to be compared with the post that its first row makes.
    waiting.admit(repeats("external_id"))
    batch.skip(f"is_repost AND {_REPOSTED}")
    batch.skip(repeats("repost_of_id, author_id", among="is_repost"))

    batch.tally.added += batch.write("posts_post", _INSERT)
    if batch.tally.added < batch.size():
        # The app is publishing the same posts through the API, and got there first.
        _take_out_known(batch, f"NOT {exists('posts_post WHERE id = batch.id')}")
    if batch.tally.added:
        reaches_feeds = batch.write("accounts_account", _COUNT_FOR_AUTHORS) > 0
        batch.write("posts_counter", _COUNT_FOR_TARGETS)
        if reaches_feeds:
            # Followers' graph versions would not do: an author's own list has only a generation.
            feeds.bump_generation()
