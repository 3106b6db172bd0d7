"""Reading posts outside the home feed."""

from collections.abc import Sequence

from core.db.sql import PreparedStatement, int_array
from core.errors import NotFound
from core.ids import MAX_ID
from core.paging import PageRequest, Slice, cut
from posts.hydration import hydrate
from posts.items import Item
from posts.visibility import may_see_any_by
from posts.visible_posts import VisiblePost, visible_post_sql
from social.profiles import AccountList
from social.relations import mutes

MAX_SCANNED = 2_000
"""A page ends early rather than look through more hidden posts than this."""

_BY_IDS = PreparedStatement(
    f"""
    SELECT visible.* FROM unnest($ids) WITH ORDINALITY AS wanted(id, ordinal),
        {visible_post_sql("wanted.id")} visible
    ORDER BY ordinal
    """,
    viewer="int",
    ids="bigint[]",
)
_ORIGINAL = PreparedStatement("SELECT repost_of_id FROM posts_post WHERE id = $post", post="bigint")


def not_found() -> NotFound:
    return NotFound("post_not_found", "There is no such post.")


def visible(post_ids: Sequence[int], *, viewer: int) -> list[VisiblePost]:
    """Return the posts that the viewer may see, in the order given."""
    return [VisiblePost(*row) for row in _BY_IDS.rows(viewer=viewer, ids=int_array(post_ids))]


def one_visible(post_id: int, *, viewer: int) -> VisiblePost:
    if found := visible([post_id], viewer=viewer):
        return found[0]
    raise not_found()


def subject_of(post_id: int) -> int:
    """Return a repost's original, or the post itself, without checking who may see it."""
    return _ORIGINAL.value(post=post_id) or post_id


class PostList:
    """A list of posts, from a query that gives their `key` and `post` for an `$owner`.

    `where` is a further test of each visible post `p`.
    """

    def __init__(self, query: str, *, oldest_first: bool = False, where: str = "true") -> None:
        self._start = 0 if oldest_first else MAX_ID
        beyond, order = (">", "key") if oldest_first else ("<", "key DESC")
        # The last row scanned is returned even if it is hidden, because the next page starts there.
        self._statement = PreparedStatement(
            f"""
            SELECT key, ordinal, visible.* FROM (
                SELECT *, row_number() OVER (ORDER BY {order} ROWS UNBOUNDED PRECEDING) AS ordinal
                FROM ({query}) listed WHERE key {beyond} $past
                ORDER BY {order} LIMIT $scan
            ) scanned LEFT JOIN {visible_post_sql("scanned.post", where=where)} visible ON true
            WHERE visible.id IS NOT NULL OR ordinal = $scan
            ORDER BY {order} LIMIT $limit
            """,
            viewer="int",
            owner="bigint",
            past="bigint",
            limit="int",
            scan="int",
        )

    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[Item]:
        past = page_request.past or self._start
        rows = self._statement.rows(
            viewer=viewer, owner=owner, past=past, limit=page_request.lookahead, scan=MAX_SCANNED
        )
        page = cut([(key, VisiblePost(*post)) for key, _, *post in rows if post[0]], page_request)
        scan_ended_at = rows[-1][0] if rows and rows[-1][1] == MAX_SCANNED else None
        return Slice(hydrate(page.items), page.last_key or scan_ended_at)


ON_TIMELINE = "reply_to_id IS NULL AND deleted_at IS NULL"
"""The posts in an author's timeline and in followers' feeds. The index `post_timeline` has them."""

_POSTS = "SELECT id AS key, id AS post FROM posts_post"
TIMELINE = PostList(
    f"{_POSTS} WHERE author_id = $owner AND {ON_TIMELINE} AND {may_see_any_by('$owner')}"
)
REPLIES = PostList(
    f"{_POSTS} WHERE reply_to_id = $owner AND deleted_at IS NULL",
    oldest_first=True,
    where=f"NOT {mutes('$viewer', 'p.author_id')}",
)
LIKED = PostList("SELECT since AS key, post_id AS post FROM posts_like WHERE account_id = $owner")
SAVED = PostList("SELECT since AS key, post_id AS post FROM posts_save WHERE account_id = $owner")
LIKERS = AccountList("posts_like", owner="post_id", member="account_id")
