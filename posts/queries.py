"""Reading posts outside the home feed."""

from collections.abc import Sequence
from typing import NamedTuple

from core.db.sql import PreparedStatement, int_array
from core.errors import NotFound
from core.ids import MAX_ID
from core.paging import PageRequest, Slice, cut
from posts.timelines import newest_on
from posts.visibility import BLOCKED, BLOCKED_OR_MUTED, may_read_timeline
from posts.visible_posts import VisiblePost, brief_post_sql, visible_post_sql
from social.profiles import AccountList

MAX_SCANNED = 2_000
"""A page ends early rather than look through more hidden posts than this."""

_ONE = PreparedStatement(
    f"SELECT * FROM {brief_post_sql('$post')} visible", viewer="int", post="bigint"
)
_ORIGINAL = PreparedStatement("SELECT repost_of_id FROM posts_post WHERE id = $post", post="bigint")


class PostsByIds:
    """Returns the posts that the viewer may see and that pass `where`, in the order given."""

    def __init__(self, *, where: str = "true") -> None:
        self._statement = PreparedStatement(
            f"""
            SELECT visible.* FROM unnest($ids) WITH ORDINALITY AS wanted(id, ordinal),
                {visible_post_sql("wanted.id", where=where)} visible
            ORDER BY ordinal
            """,
            viewer="int",
            ids="bigint[]",
        )

    def __call__(self, post_ids: Sequence[int], *, viewer: int) -> list[VisiblePost]:
        rows = self._statement.rows(viewer=viewer, ids=int_array(post_ids))
        return [VisiblePost(*row) for row in rows]


visible = PostsByIds()


def not_found() -> NotFound:
    return NotFound("post_not_found", "There is no such post.")


def one_visible(post_id: int, *, viewer: int) -> VisiblePost:
    """Check a post that the viewer acts on. It lacks its quote, so use `visible` to show it."""
    if rows := _ONE.rows(viewer=viewer, post=post_id):
        return VisiblePost(*rows[0])
    raise not_found()


def subject_of(post_id: int) -> int:
    """Return a repost's original, or the post itself, without checking who may see it."""
    return _ORIGINAL.value(post=post_id) or post_id


class PostList:
    """A list of posts, from a query that gives their `key` and `post` for an `$owner`.

    `filters` has the SQL types of its other parameters, which are null unless a request has them.
    """

    def __init__(self, query: str, *, oldest_first: bool = False, **filters: str) -> None:
        self._no_filters = dict.fromkeys(filters)
        self._start = 0 if oldest_first else MAX_ID
        beyond, order = (">", "key") if oldest_first else ("<", "key DESC")
        # The last row scanned is returned even if it is hidden, because the next page starts there.
        self._statement = PreparedStatement(
            f"""
            SELECT key, ordinal, visible.* FROM (
                SELECT *, row_number() OVER (ORDER BY {order} ROWS UNBOUNDED PRECEDING) AS ordinal
                FROM ({query}) listed WHERE key {beyond} $past
                ORDER BY {order} LIMIT $scan
            ) scanned LEFT JOIN {visible_post_sql("scanned.post")} visible ON true
            WHERE visible.id IS NOT NULL OR ordinal = $scan
            ORDER BY {order} LIMIT $limit
            """,
            viewer="int",
            owner="bigint",
            past="bigint",
            limit="int",
            scan="int",
            **filters,
        )

    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[VisiblePost]:
        past = page_request.past or self._start
        rows = self._statement.rows(
            viewer=viewer,
            owner=owner,
            past=past,
            limit=page_request.lookahead,
            scan=MAX_SCANNED,
            **{**self._no_filters, **page_request.filters},
        )
        page = cut([(key, VisiblePost(*post)) for key, _, *post in rows if post[0]], page_request)
        scan_ended_at = rows[-1][0] if rows and rows[-1][1] == MAX_SCANNED else None
        return Slice(page.items, page.last_key or scan_ended_at)


class _Filtered(NamedTuple):
    """A list that needs another query, on another index, when it is filtered."""

    whole: PostList
    filtered: PostList
    by: str

    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[VisiblePost]:
        chosen = self.filtered if self.by in page_request.filters else self.whole
        return chosen.page(owner, page_request, viewer=viewer)


def _timeline(*, source: str = "", where: str = "true") -> str:
    newest = newest_on(
        "$owner",
        where=f"id < $past AND {where}",
        limit="$scan",
        in_group=f"author_id NOT IN {BLOCKED}",
    )
    return f"""
        SELECT id AS key, id AS post FROM {source} {newest} newest
        WHERE {may_read_timeline("$owner")}
    """


def _replies(where: str, **filters: str) -> PostList:
    return PostList(
        f"""
        SELECT id AS key, id AS post FROM posts_post
        WHERE {where} AND deleted_at IS NULL AND author_id NOT IN {BLOCKED_OR_MUTED}
        """,
        oldest_first=True,
        **filters,
    )


TIMELINE = _Filtered(
    PostList(_timeline()),
    PostList(
        _timeline(source="unnest($types) wanted, LATERAL", where="type = wanted"), types="text[]"
    ),
    by="types",
)
REPLIES = _Filtered(
    _replies("reply_to_id = $owner AND ($direct IS NULL OR in_reply_to_id IS NULL)", direct="bool"),
    # The addition keeps the planner off the index of the whole thread.
    _replies("in_reply_to_id = $parent AND reply_to_id + 0 = $owner", parent="bigint"),
    by="parent",
)
LIKED = PostList("SELECT since AS key, post_id AS post FROM posts_like WHERE account_id = $owner")
SAVED = PostList("SELECT since AS key, post_id AS post FROM posts_save WHERE account_id = $owner")
LIKERS = AccountList("posts_like", owner="post_id", member="account_id")
