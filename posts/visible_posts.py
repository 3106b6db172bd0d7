"""The part of a post that is never cached, and is read from PostgreSQL for each page."""

from msgspec import Struct

from accounts.queries import BACKEND
from core.db.sql import Row, exists
from posts.visibility import hidden_reason, is_open, post_rows
from social.relations import mutes

_SUBJECT = "coalesce(p.repost_of_id, p.id)"


class VisiblePost(Struct, gc=False):
    """A post that the viewer may see. For a repost, all after `likes` is the original's."""

    id: int
    version: int
    author: int
    author_version: int
    original: int
    """This field and the next three are 0 unless the post is a repost."""
    original_version: int
    original_author: int
    original_author_version: int
    likes: int
    replies: int
    reposts: int
    quotes: int
    liked: bool
    saved: bool
    reposted: bool
    excluded: list[str] | None
    """The `except` list, if the viewer may know it."""
    mentions: list[str] | None
    to: list[str] | None = None
    """Those of its `timelines` that the viewer may know. Plain posts have no more fields."""
    quote: Row | None = None
    """The fields of the quoted post, if the viewer may see it."""
    aggregate: tuple[list[int], list[int]] | None = None
    """In a home feed, the author of each post that it stands for, and each author's version."""

    @property
    def subject(self) -> int:
        """The post that gets a like, save, reply or repost of this one: the original, or itself."""
        return self.original or self.id

    @property
    def subject_author(self) -> int:
        return self.original_author or self.author


def viewer_has(table: str, post: str) -> str:
    return exists(f"{table} WHERE account_id = $viewer AND post_id = {post}")


def viewer_rarely_has(table: str, post: str) -> str:
    """Return `viewer_has` with one probe for a whole page, if its posts are newer than any row."""
    newest = f"SELECT post_id FROM {table} WHERE account_id = $viewer ORDER BY 1 DESC LIMIT 1"
    return f"({post} <= coalesce(({newest}), 0) AND {viewer_has(table, post)})"


def post_joins_sql(post_id: str) -> str:
    """Return a FROM list: the `post_rows` and the `counts`."""
    return f"""
        {post_rows(post_id)}
        CROSS JOIN LATERAL (
            SELECT
                coalesce(sum(likes), 0) AS likes,
                coalesce(sum(replies), 0) AS replies,
                coalesce(sum(reposts), 0) AS reposts,
                coalesce(sum(quotes), 0) AS quotes
            FROM posts_counter WHERE post_id = {_SUBJECT}
        ) counts
    """


def _of_subject(column: str) -> str:
    return f"coalesce(o.{column}, p.{column})"


def _handles(column: str, *, where: str = "true", order: str = "") -> str:
    """Return SQL for the handles of the accounts that a column lists, but not of erased ones."""
    listed = _of_subject(column)
    return f"""CASE WHEN {listed} IS NOT NULL THEN ARRAY(
        SELECT handle FROM accounts_account t
        WHERE id = ANY({listed}) AND erased_at IS NULL AND {where}
        ORDER BY {order or f"array_position({listed}, id)"}
    ) END"""


_REPOSTED = exists(
    f"posts_post WHERE repost_of_id = {_SUBJECT} AND author_id = $viewer AND deleted_at IS NULL"
)
_AUTHOR = _of_subject("author_id")
_PLAIN_FIELDS = f"""
    p.id, coalesce(p.version, p.id) AS version, a.id AS author, a.version AS author_version,
    coalesce(o.id, 0) AS original,
    coalesce(o.version, o.id, 0) AS original_version,
    coalesce(o.author_id, 0) AS original_author,
    coalesce(o.author_version, 0) AS original_author_version,
    counts.*,
    counts.likes > 0 AND {viewer_has("posts_like", _SUBJECT)} AS liked,
    {viewer_rarely_has("posts_save", _SUBJECT)} AS saved,
    counts.reposts > 0 AND {_REPOSTED} AS reposted,
    CASE WHEN {_AUTHOR} = $viewer THEN {_handles("excluded", order="handle")} END AS excluded,
    {_handles("mentions")} AS mentions
"""
# A visible post's only timeline must be open. Of several, one may have turned private.
_TO = _handles(
    "timelines",
    where=f"""(
        cardinality({_of_subject("timelines")}) = 1 OR t.id = {_AUTHOR}
        OR $viewer IN ({BACKEND}, {_AUTHOR}) OR {is_open("t")}
    )""",
)


def _select(post_id: str, fields: str, *, hidden: str, where: str) -> str:
    return f"""LATERAL (
        SELECT {fields} FROM {post_joins_sql(post_id)}
        WHERE CASE WHEN {hidden} IS NULL THEN {where} END
        OFFSET 0
    )"""


def brief_post_sql(post_id: str, *, where: str = "true") -> str:
    """Return a `visible_post_sql` without the quoted post, which is quicker to start."""
    return _select(post_id, f"{_PLAIN_FIELDS}, {_TO} AS to", hidden=hidden_reason(), where=where)


_QUOTE = f"""CASE WHEN {_of_subject("quote_of_id")} IS NOT NULL THEN (
    SELECT ROW(visible.*) FROM (SELECT {_of_subject("quote_of_id")} AS id OFFSET 0) quoted,
        {brief_post_sql("quoted.id", where=f"NOT {mutes('$viewer', 'a.id')}")} visible
) END"""


def visible_post_sql(
    post_id: str,
    *,
    where: str = "true",
    followed: bool = False,
    plain: bool = False,
    aggregate: str = "NULL",
) -> str:
    """Return a lateral subquery that gives the post's `VisiblePost`, or no row if it is hidden.

    `where` is checked last. It may use the post's `post_joins_sql`. `followed` is as in
    `own_reason`. With `plain`, any post that is not plain gives no row.
    """
    hidden = hidden_reason(followed=followed, plain=plain)
    if plain:
        return _select(post_id, _PLAIN_FIELDS, hidden=hidden, where=f"p.is_plain AND {where}")
    fields = f"{_PLAIN_FIELDS}, {_TO} AS to, {_QUOTE} AS quote, {aggregate} AS aggregate"
    return _select(post_id, fields, hidden=hidden, where=where)
