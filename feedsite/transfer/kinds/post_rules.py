"""The rules for imported posts that need the database. They act on the table `batch`."""

from accounts.queries import was_erased
from core import ids
from core.db.sql import exists, hashed
from feedsite.transfer.batch import Batch
from feedsite.transfer.kinds.accounts import group_cannot, refuse_unusable
from posts.timelines import TIMELINE_IDS
from posts.visibility import any_timeline, is_shareable


def erased_post(external_id: str) -> str:
    """Return a subquery with the `id` of the erased post that had this external id, or no row.

    The posts of an erased account keep only a hash of their external ids.
    """
    # With a LIMIT or EXISTS, a planner that has no statistics of the column would scan the table.
    return f"""(
        SELECT max(id) AS id FROM posts_post WHERE external_id_hash = {hashed(external_id)}
        HAVING count(*) > 0
    )"""


def account_ids(handles: str) -> str:
    """Return SQL for the ids of comma-separated handles, in order, without erased accounts."""
    return f"""nullif(ARRAY(
        SELECT id FROM accounts_account WHERE handle = ANY(string_to_array({handles}, ','))
        AND erased_at IS NULL ORDER BY array_position(string_to_array({handles}, ','), handle)
    ), ARRAY[]::int[])"""


def is_here(external_id: str) -> str:
    """Return SQL for whether a reference is empty, or names a stored post."""
    return f"({external_id} IS NULL OR {exists(f'posts_post WHERE external_id = {external_id}')})"


def _named_post(external_id: str) -> str:
    """Return a FROM list with the `post` that a row names, or its original, and its `owner`."""
    return f"""
        posts_post named
        JOIN posts_post post ON post.id = coalesce(named.repost_of_id, named.id)
        JOIN accounts_account owner ON owner.id = post.author_id
        WHERE {external_id} IS NOT NULL AND named.external_id = {external_id}
        OFFSET 0
    """


def _first_listed(handles: str, *, unless: str) -> str:
    """Return SQL for a `listed.name` among comma-separated handles that fails a test, or null."""
    return f"""(
        SELECT min(listed.name) FROM unnest(string_to_array({handles}, ',')) AS listed(name)
        WHERE NOT ({unless})
    )"""


_IS_DELETED = "post.deleted_at IS NOT NULL OR owner.erased_at IS NOT NULL"
RESOLVE = f"""
    SELECT numbered.*, locked.id AS author_id, locked.erased AS author_erased,
        locked.is_group AS by_group, original.*, quote.*,
        CASE
            WHEN addressed <> author THEN {account_ids("addressed")}
            WHEN locked.is_group AND target IS NULL THEN ARRAY[locked.id]
        END AS timelines
    FROM numbered
    LEFT JOIN locked ON locked.handle = numbered.author
    LEFT JOIN LATERAL (
        SELECT
            CASE WHEN NOT is_repost THEN coalesce(post.reply_to_id, post.id) END AS reply_to_id,
            CASE WHEN NOT is_repost AND post.reply_to_id IS NOT NULL THEN post.id END
                AS in_reply_to_id,
            CASE WHEN is_repost THEN post.id END AS repost_of_id,
            CASE WHEN is_repost THEN post.type END AS original_type,
            CASE WHEN is_repost THEN {is_shareable("post")} END AS target_shareable,
            {_IS_DELETED} AS target_deleted,
            CASE WHEN is_repost OR post.is_plain THEN post.is_plain ELSE (
                SELECT is_plain FROM posts_post WHERE id = coalesce(post.reply_to_id, post.id)
            ) END AS parent_is_plain,
            CASE WHEN NOT is_repost AND NOT post.is_plain THEN (
                SELECT {any_timeline("thread", "t.kind = 'group'")} FROM posts_post thread
                WHERE thread.id = coalesce(post.reply_to_id, post.id)
            ) END AS under_group_post
        FROM {_named_post("numbered.target")}
    ) original ON true
    LEFT JOIN LATERAL (
        SELECT post.id AS quote_of_id, {_IS_DELETED} AS quoted_deleted,
            {is_shareable("post")} AS quoted_shareable
        FROM {_named_post("numbered.quoted")}
    ) quote ON true
"""
"""Joins the table `numbered` with the accounts and posts that its rows name."""

EXCLUDED = """
    CASE WHEN excepted IS NOT NULL THEN ARRAY(
        SELECT id FROM accounts_account WHERE handle = ANY(string_to_array(excepted, ','))
        AND erased_at IS NULL ORDER BY id
    ) END
"""
# This is tested once for the batch, and can save a hash for each row.
_ANY_IS_ERASED = "(SELECT max(external_id_hash) FROM posts_post) IS NOT NULL"
PRESENT = f"""
    {exists("posts_post WHERE external_id = batch.external_id")}
    OR {_ANY_IS_ERASED} AND EXISTS {erased_post("batch.external_id")}
"""
_TARGET_IS_MISSING = "target IS NOT NULL AND coalesce(reply_to_id, repost_of_id) IS NULL"
_QUOTED_IS_MISSING = "quoted IS NOT NULL AND quote_of_id IS NULL"
MUST_WAIT = f"{_TARGET_IS_MISSING} OR {_QUOTED_IS_MISSING}"

_STORED_IS_MORE_VISIBLE = (
    "(audience <> 'public' OR excepted IS NOT NULL OR addressed IS NOT NULL) AND "
) + exists(
    f"""posts_post WHERE external_id = batch.external_id AND deleted_at IS NULL AND (
        audience = 'public' AND batch.audience <> 'public'
        OR NOT coalesce(excluded, ARRAY[]::int[]) @> {EXCLUDED}
        OR addressed IS NOT NULL AND NOT {TIMELINE_IDS}
            <@ coalesce({account_ids("addressed")}, ARRAY[]::int[])
    )"""
)
_IS_ACCOUNT = exists("accounts_account WHERE handle = listed.name AND erased_at IS NULL")
_UNKNOWN = "which is not an account here. Import accounts first."
_NOT_SHAREABLE = "only public posts of public accounts can, and not those of a private group."


def remove_existing(batch: Batch, condition: str) -> None:
    batch.refuse(
        _STORED_IS_MORE_VISIBLE,
        "Post {!r} is already here, and more accounts can see it than this row allows. "
        "An import changes no post: delete it, and import the row with another id.",
        "external_id",
    )
    batch.count_as_present(condition)


def apply(batch: Batch) -> None:
    """Remove the rows that are already stored, and those that break a rule."""
    refuse_unusable(batch, "author")
    remove_existing(batch, PRESENT)
    batch.refuse(
        f"id - base_id >= {ids.BACKDATED_BIT}",
        f"At most {ids.BACKDATED_BIT:,} posts can share one millisecond.",
    )
    _refuse_listed(batch, "excepted", f"`except` names {{!r}}, {_UNKNOWN}", unless=_IS_ACCOUNT)
    if batch.has("addressed IS NOT NULL"):
        _check_timelines(batch)
    if batch.has("mentioned IS NOT NULL"):
        is_or_was = exists("accounts_account WHERE handle = listed.name")
        is_or_was += f" OR {was_erased('listed.name')}"
        _refuse_listed(batch, "mentioned", f"`mentions` names {{!r}}, {_UNKNOWN}", unless=is_or_was)
    batch.refuse("is_repost AND by_group", group_cannot("repost"), "author")
    _check_reference(batch, "target", is_missing=_TARGET_IS_MISSING, verb="reposted")
    if batch.has("quoted IS NOT NULL"):
        _check_reference(batch, "quoted", is_missing=_QUOTED_IS_MISSING, verb="quoted")


def _refuse_listed(batch: Batch, column: str, reason: str, *, unless: str) -> None:
    failing = _first_listed(f"batch.{column}", unless=unless)
    batch.refuse(f"{column} IS NOT NULL AND {failing} IS NOT NULL", reason, failing)


def _check_timelines(batch: Batch) -> None:
    """The author need not be a member: that may have changed since the post was written."""
    # A group that was created after the locks were taken may be missing from `timelines`.
    is_locked = "listed.name IN (SELECT handle FROM locked WHERE NOT erased)"
    _refuse_listed(batch, "addressed", f"`to` names {{!r}}, {_UNKNOWN}", unless=is_locked)
    is_group = exists("accounts_account WHERE handle = listed.name AND kind = 'group'")
    reason = "`to` names {!r}, which is neither a group nor the author."
    _refuse_listed(batch, "addressed", reason, unless=f"listed.name = batch.author OR {is_group}")
    private_group = any_timeline("batch", "t.kind = 'group' AND t.private")
    batch.refuse(
        f"cardinality(timelines) > 1 AND {private_group}",
        "A post to a private group can be on no other timeline.",
    )
    batch.refuse(
        "addressed <> author AND audience <> 'public'",
        "A post to a group cannot have the audience `followers`.",
    )


def _check_reference(batch: Batch, column: str, *, is_missing: str, verb: str) -> None:
    erased = f"EXISTS {erased_post(f'batch.{column}')}"
    is_deleted = f"CASE WHEN {is_missing} THEN {erased} ELSE {column}_deleted END"
    batch.refuse(is_deleted, "Post {!r} was deleted.", column)
    reason = f"Post {{!r}} cannot be {verb}: {_NOT_SHAREABLE}"
    batch.refuse(f"NOT {column}_shareable", reason, column)
