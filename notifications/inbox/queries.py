"""Reading an inbox. Each read is one statement, which also checks the viewer's token."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from django.utils import timezone
from msgspec import Raw, Struct

from accounts.erasure import ERASE_ACCOUNT, SWEEP_ERASED
from core import ids
from core.db.sql import PreparedStatement, Row, exists
from core.ids import MAX_ID
from core.sealing import seal, unseal
from core.validation import Data, Time, described
from feeds.read.viewer import Viewer, ViewerGone
from notifications.inbox import rules
from notifications.inbox.rules import ACTOR, IS_SHOWN, STILL_ADMINISTERS, STILL_MENTIONS
from notifications.models import NotificationType
from posts import hydration
from posts.items import Author, Item
from posts.visibility import BLOCKED_OR_MUTED, hidden_reason, post_rows
from posts.visible_posts import VisiblePost, visible_post_sql

MAX_UNREAD = 100
SHOWN_ACCOUNTS = 3
MAX_COUNTED_SINGLY = 16
"""A notification with more causes is counted from its `size`, and only this many are read."""


class InboxItem(Struct):
    id: str
    type: Annotated[str, described(f"One of {', '.join(NotificationType)}, or the app's own.")]
    count: int
    accounts: Annotated[list[Author], described("The latest three.")]
    post: Item | None
    group: Annotated[Author | None, described("For a request that the viewer gets as an admin.")]
    data: Data
    time: Time
    read: bool


class InboxPage(Struct):
    items: list[InboxItem]
    next: Annotated[str | None, described("The `cursor` of the next page. Null only at the end.")]
    through: Annotated[str, described("Marks as read what had arrived by the first page.")]


class _Cursor(Struct, array_like=True):
    past: int = MAX_ID
    types: Sequence[str] | None = None
    through: int | None = None


class _Found(NamedTuple):
    id: int
    type: str
    bound: int
    """Its latest cause, shown or not. The statement gives notifications in this order."""
    position: int
    """Its latest cause that is shown. A page is in this order."""
    happened: int
    data: str | None
    actors: list[int] | None
    versions: list[int] | None
    total: int
    is_read: bool
    group: tuple[int, int] | None
    post: Row | None


_VIEWER = """(
    SELECT tokens_revoked_at, coalesce(latest, 0) AS latest,
        coalesce(read_through, 0) AS read_through
    FROM accounts_account LEFT JOIN notifications_inbox ON account_id = $viewer
    WHERE id = $viewer AND handle = $handle AND erased_at IS NULL OFFSET 0
) inbox"""
_VIEWER_TYPES = {"viewer": "int", "handle": "text", "oldest": "bigint"}
# With a limit that it cannot see, the planner follows the index and does not sort every row first.
_ROW_BY_ROW = "LIMIT (SELECT NULL::bigint)"
_READ_THROUGH = "greatest(inbox.read_through, n.read_through)"


def _notifications(where: str) -> str:
    return f"""(
        SELECT * FROM notifications_notification n
        WHERE recipient_id = $viewer AND latest > $oldest AND {where} AND {STILL_ADMINISTERS}
            AND (only_actor_id IS NULL OR only_actor_id NOT IN {BLOCKED_OR_MUTED})
        ORDER BY latest DESC {_ROW_BY_ROW}
    ) n"""


def _shown_causes(after: str) -> str:
    return f"""(
        SELECT * FROM notifications_cause
        WHERE notification_id = n.id AND since > {after} ORDER BY since DESC {_ROW_BY_ROW}
    ) c {ACTOR} WHERE {IS_SHOWN}"""


_SEES_POST = exists(
    f"{post_rows('n.post_id')} WHERE {hidden_reason()} IS NULL AND {STILL_MENTIONS}"
)
_UNREAD = PreparedStatement(
    f"""
    SELECT tokens_revoked_at, (
        SELECT count(*) FROM (
            SELECT FROM {_notifications("latest > inbox.read_through AND latest > n.read_through")}
            WHERE CASE WHEN {exists(_shown_causes(f"greatest({_READ_THROUGH}, $oldest)"))}
                THEN n.post_id IS NULL OR {_SEES_POST} END
            LIMIT {MAX_UNREAD}
        ) unread
    ) FROM {_VIEWER}
    """,
    **_VIEWER_TYPES,
)

# Every account for which a cause may be `counted` but not shown, or the reverse.
_DOUBTFUL = f"""doubtful AS MATERIALIZED (
    SELECT ARRAY(
        {BLOCKED_OR_MUTED}
        UNION SELECT id FROM accounts_account WHERE suspended_until > now()
        UNION SELECT subject::int FROM core_job WHERE kind IN ('{ERASE_ACCOUNT}', '{SWEEP_ERASED}')
        UNION SELECT unnest(
            ARRAY[actor, account, (SELECT author_id FROM posts_post WHERE id = post)]
        ) FROM (
            SELECT * FROM core_event WHERE place IS NULL
            UNION ALL SELECT * FROM core_event
            WHERE place > (SELECT max(place) FROM notifications_inboxprogress)
        ) not_yet_in_inboxes
    ) AS accounts
)"""
# `size` cannot serve for reposts: it includes those of private accounts, which may be hidden.
_IS_LARGE = f"""CASE WHEN n.size > $singly AND n.type <> '{NotificationType.REPOST}'
    THEN n.size > (SELECT cardinality(accounts) FROM doubtful) ELSE false END"""
_CORRECTION = f"""(
    SELECT coalesce(sum(({IS_SHOWN} IS TRUE)::int - c.counted::int), 0)
    FROM doubtful, unnest(accounts) account, LATERAL (
        SELECT * FROM notifications_cause
        WHERE (actor_id, recipient_id, type, post)
            = (account, $viewer, n.type, coalesce(n.post_id, 0))
        OFFSET 0
    ) c {ACTOR} WHERE c.notification_id = n.id
)"""
_POST = visible_post_sql("n.post_id", where=STILL_MENTIONS)
# A notification's id is its first cause, so `id < $past` also finds those that belong below `$past`
# only because their later causes are not shown. The addition keeps the planner off the primary key.
_PAGE = PreparedStatement(
    f"""
    WITH {_DOUBTFUL}
    SELECT tokens_revoked_at, inbox.latest, found.* FROM {_VIEWER} LEFT JOIN LATERAL (
        SELECT n.id, n.type, n.latest, position, happened, data, actors, versions,
            CASE WHEN is_large THEN n.size + {_CORRECTION} ELSE total END,
            position <= {_READ_THROUGH},
            (SELECT (id, version) FROM accounts_account WHERE id = n.group_id),
            post
        FROM {_notifications("id + 0 < $past AND ($types IS NULL OR type = ANY($types))")},
            LATERAL (SELECT {_IS_LARGE} AS is_large OFFSET 0) sized,
            LATERAL (
                SELECT max(since) AS position, max(happened) AS happened, count(*) AS total,
                    (array_agg(data))[1] AS data,
                    (array_agg(id) FILTER (WHERE id > 0))[:{MAX_COUNTED_SINGLY}] AS actors,
                    (array_agg(version) FILTER (WHERE id > 0))[:{MAX_COUNTED_SINGLY}] AS versions
                FROM (
                    SELECT since, happened, data, actor.id, actor.version FROM {_shown_causes("0")}
                    LIMIT CASE WHEN is_large THEN {MAX_COUNTED_SINGLY} END
                ) shown HAVING max(since) > $oldest AND max(since) < $past
            ) causes,
            LATERAL (SELECT (SELECT ROW(visible.*) FROM {_POST} visible) AS post OFFSET 0) checked
        WHERE n.post_id IS NULL OR post IS DISTINCT FROM NULL
        LIMIT $count
    ) found ON true
    """,
    **_VIEWER_TYPES,
    past="bigint",
    types="text[]",
    singly="int",
    count="int",
)


def _rows(statement: PreparedStatement, viewer: Viewer, **values: Any) -> list[Row]:
    oldest = ids.first_at(timezone.now() - rules.LIFETIME)
    rows = statement.rows(
        viewer=viewer.id, handle=viewer.credential.handle, oldest=oldest, **values
    )
    if not rows:
        raise ViewerGone
    viewer.credential.check_not_revoked(rows[0][0])
    return rows


def count_unread(viewer: Viewer) -> int:
    return int(_rows(_UNREAD, viewer)[0][1])


def page(
    viewer: Viewer,
    *,
    limit: int,
    cursor: str | None = None,
    types: Sequence[str] | None = None,
    author_data: bool = False,
) -> InboxPage:
    purpose = f"inbox {viewer.id}"
    at = (
        unseal(cursor, _Cursor, purpose=purpose, field="cursor") if cursor else _Cursor(types=types)
    )
    latest, found = _newest(viewer, at, count=limit + 1)
    through = latest if at.through is None else at.through
    following = None
    if len(found) > limit:
        following = seal(_Cursor(found[limit - 1].position, at.types, through), purpose=purpose)
    items = _items(found[:limit], author_data=author_data)
    return InboxPage(items, following, seal(through, purpose=through_purpose(viewer.id)))


def through_purpose(account: int) -> str:
    return f"through {account}"


def _newest(viewer: Viewer, at: _Cursor, *, count: int) -> tuple[int, list[_Found]]:
    """Return the inbox's latest cause, and its first notifications after the cursor.

    One whose latest causes are not shown belongs further down, so this may have to read further.
    """
    asked, types = count, at.types and list(at.types)
    while True:
        rows = _rows(
            _PAGE, viewer, past=at.past, types=types, singly=MAX_COUNTED_SINGLY, count=asked
        )
        found = [_Found(*row[2:]) for row in rows if row[2]]
        least = found[-1].bound if len(found) == asked else 0
        certain = sorted(
            (one for one in found if one.position >= least), key=lambda one: -one.position
        )
        if len(certain) >= count or not least:
            return rows[0][1], certain[:count]
        asked *= 2


def _items(found: list[_Found], *, author_data: bool) -> list[InboxItem]:
    keys = [
        hydration.first_distinct(one.actors or [], one.versions or [], count=SHOWN_ACCOUNTS)
        for one in found
    ]
    wanted = [*{key for some in keys for key in some}, *(one.group for one in found if one.group)]
    accounts = dict(zip(wanted, hydration.authors(wanted, with_data=author_data), strict=True))
    visible = [VisiblePost(*one.post) for one in found if one.post]
    posts = iter(hydration.hydrate(visible, author_data=author_data))
    return [
        InboxItem(
            id=str(one.id),
            type=one.type,
            count=one.total,
            accounts=[accounts[key] for key in actors],
            post=next(posts) if one.post else None,
            group=accounts[one.group] if one.group else None,
            data=Raw((one.data or "{}").encode()),
            time=ids.time_of(one.happened),
            read=one.is_read,
        )
        for one, actors in zip(found, keys, strict=True)
    ]
