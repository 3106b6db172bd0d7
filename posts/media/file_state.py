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


class FileStatus(Enum):
    SERVED = auto()
    WITHHELD = auto()
    REMOVED = auto()


class FileState(NamedTuple):
    status: FileStatus
    cache_control: str = PRIVATE_CACHE
    changes_at: datetime | None = None
    """When the suspensions that hide its post end."""


def _hidden_from(viewer: int) -> str:
    return f"{Template(hidden_reason()).substitute(viewer=viewer)} IS NOT NULL"


_STATE = PreparedStatement(
    f"""
    SELECT {_hidden_from(BACKEND)},
        {_hidden_from(_STRANGER)} OR coalesce(cardinality(p.excluded || thread.excluded), 0) > 0,
        (
            SELECT max(suspended_until) FROM accounts_account
            WHERE id = ANY(ARRAY[p.author_id, thread.author_id]) AND suspended_until > now()
        )
    FROM {post_rows("$post")} LEFT JOIN posts_post thread ON thread.id = p.reply_to_id
    WHERE p.deleted_at IS NULL AND a.erased_at IS NULL
    """,
    post="bigint",
)


def state_of(file: MediaFile) -> FileState:
    rows = _STATE.rows(post=file.post_id) if file.post_id else []
    if not rows:
        return FileState(FileStatus.REMOVED)
    [(hidden_from_all, hidden_from_some, suspended_until)] = rows
    if hidden_from_all:
        return FileState(FileStatus.WITHHELD, changes_at=suspended_until)
    return FileState(FileStatus.SERVED, PRIVATE_CACHE if hidden_from_some else PUBLIC_CACHE)
