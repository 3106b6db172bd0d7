"""The part of a post that is never cached, and is read from PostgreSQL for each page."""

from msgspec import Struct

from core.db.sql import exists
from posts.visibility import hidden_reason, post_rows

_SUBJECT = "coalesce(p.repost_of_id, p.id)"


class VisiblePost(Struct, gc=False):
    """A post that the viewer may see. For a repost, counts and viewer state are the original's."""

    id: int
    author: int
    author_version: int
    original: int
    """This field and the next two are 0 unless the post is a repost."""
    original_author: int
    original_author_version: int
    likes: int
    replies: int
    reposts: int
    liked: bool
    saved: bool
    reposted: bool
    excluded: list[str] | None
    """The `except` list of the post or its original, if the viewer may know it."""

    @property
    def subject(self) -> int:
        """The post that gets a like, save, reply or repost of this one: the original, or itself."""
        return self.original or self.id

    @property
    def subject_author(self) -> int:
        return self.original_author or self.author


def viewer_has(table: str, post: str) -> str:
    return exists(f"{table} WHERE account_id = $viewer AND post_id = {post}")


def post_joins_sql(post_id: str) -> str:
    """Return a FROM list: the `post_rows` and the `counts`."""
    return f"""
        {post_rows(post_id)}
        CROSS JOIN LATERAL (
            SELECT
                coalesce(sum(likes), 0) AS likes,
                coalesce(sum(replies), 0) AS replies,
                coalesce(sum(reposts), 0) AS reposts
            FROM posts_counter WHERE post_id = {_SUBJECT}
        ) counts
    """


def visible_post_sql(post_id: str, *, where: str = "true", followed: bool = False) -> str:
    """Return a lateral subquery that gives the post's `VisiblePost`, or no row if it is hidden.

    `where` is checked last. It may use the post's `post_joins_sql`.
    `followed` says that it keeps only the viewer's own posts and followed accounts' posts.
    """
    reposted = exists(
        f"posts_post WHERE repost_of_id = {_SUBJECT} AND author_id = $viewer AND deleted_at IS NULL"
    )
    return f"""LATERAL (
        SELECT
            p.id, a.id AS author, a.version,
            coalesce(o.id, 0) AS original,
            coalesce(o.author_id, 0) AS original_author,
            coalesce(o.author_version, 0) AS original_author_version,
            counts.*,
            counts.likes > 0 AND {viewer_has("posts_like", _SUBJECT)} AS liked,
            {viewer_has("posts_save", _SUBJECT)} AS saved,
            counts.reposts > 0 AND {reposted} AS reposted,
            CASE WHEN coalesce(o.author_id, p.author_id) = $viewer
                AND coalesce(o.excluded, p.excluded) IS NOT NULL THEN ARRAY(
                SELECT handle FROM accounts_account
                WHERE id = ANY(coalesce(o.excluded, p.excluded)) AND erased_at IS NULL ORDER BY 1
            ) END AS excluded
        FROM {post_joins_sql(post_id)}
        WHERE CASE WHEN {hidden_reason(followed=followed)} IS NULL THEN {where} END
        OFFSET 0
    )"""
