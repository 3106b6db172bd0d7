"""Whether a file is served, withheld or removed, which follows from the state of its post."""

from datetime import datetime
from enum import Enum, auto
from string import Template
from typing import NamedTuple

from accounts.queries import BACKEND
from core.db.sql import PreparedStatement
from posts.media.addresses import PRIVATE_CACHE, PUBLIC_CACHE
from posts.models import MediaFile
from posts.visibility import hidden_reason, post_rows

_STRANGER = -1
"""A viewer with no edge to any account. No account has this id."""
_NAMES_FILE = "coalesce(media, '[]') @> jsonb_build_array(jsonb_build_object('key', $key))"


class FileStatus(Enum):
    SERVED = auto()
    WITHHELD = auto()
    REMOVED = auto()


class FileState(NamedTuple):
    status: FileStatus
    cache_control: str = PRIVATE_CACHE
    changes_at: datetime | None = None
    """When the first of the suspensions that concern its post ends."""


def _hidden_from(viewer: int) -> str:
    return f"{Template(hidden_reason()).substitute(viewer=viewer)} IS NOT NULL"


_STATE = PreparedStatement(
    f"""
    SELECT {_hidden_from(BACKEND)},
        {_hidden_from(_STRANGER)} OR coalesce(cardinality(p.excluded || thread.excluded), 0) > 0,
        (
            SELECT min(suspended_until) FROM accounts_account WHERE suspended_until > now()
            AND id = ANY(ARRAY[p.author_id, thread.author_id] || p.timelines || thread.timelines)
        ),
        (SELECT edited_at IS NOT NULL AND NOT {_NAMES_FILE} FROM posts_post WHERE id = p.id),
        EXISTS (SELECT FROM posts_postversion WHERE post_id = p.id AND {_NAMES_FILE})
    FROM {post_rows("$post")} LEFT JOIN posts_post thread ON thread.id = p.reply_to_id
    WHERE p.deleted_at IS NULL AND a.erased_at IS NULL
    """,
    post="bigint",
    key="text",
)


def state_of(file: MediaFile) -> FileState:
    rows = _STATE.rows(post=file.post_id, key=file.key) if file.post_id else []
    if not rows:
        return FileState(FileStatus.REMOVED)
    [(hidden_from_all, hidden_from_some, suspended_until, is_dropped, is_in_version)] = rows
    if is_dropped:  # By an edit. Moderators still see the earlier versions of a reported post.
        return FileState(FileStatus.WITHHELD if is_in_version else FileStatus.REMOVED)
    if hidden_from_all:
        return FileState(FileStatus.WITHHELD, changes_at=suspended_until)
    cache_control = PRIVATE_CACHE if hidden_from_some else PUBLIC_CACHE
    return FileState(FileStatus.SERVED, cache_control, suspended_until)
