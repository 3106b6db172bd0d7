"""Time-ordered ids: 43 bits of milliseconds since 1970, then 20 bits that tell them apart.

The database draws them, each above the last even if its clock steps back. They name posts, order
follows and likes, and serve as versions that no other site or restored backup can have used.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from core.db.sql import PreparedStatement, Statement, short_lock_timeout

SEQUENCE_BITS = 20
MAX_ID = 2**63 - 1
# Drawn ids count up from the bottom of their millisecond. Ids made for a past time keep this bit
# set, so the two kinds do not meet.
BACKDATED_BIT = 1 << (SEQUENCE_BITS - 1)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_DRAW_LOCK = 0x6665656401  # The one that `draw_ids` takes.
_WATERMARK_LOCK = 0x6665656402

_DRAW = PreparedStatement("SELECT draw_ids($count)", count="int")
_DRAW_SHARING_LOCK = PreparedStatement(
    f"SELECT draw_ids(1) FROM pg_advisory_xact_lock_shared({_WATERMARK_LOCK})"
)
_DRAW_HOLDING_LOCK = Statement(f"SELECT draw_ids(1) FROM pg_advisory_xact_lock({_WATERMARK_LOCK})")
_SKIP = Statement(
    f"""
    SELECT setval('last_id', greatest(nextval('last_id'), $last))
    FROM pg_advisory_xact_lock({_DRAW_LOCK})
    """,
    last="bigint",
)


def draw(count: int = 1) -> int:
    """Reserve `count` consecutive ids and return the first."""
    return int(_DRAW.value(count=count))


def draw_above_commit_watermark() -> int:
    """Draw an id that no commit_watermark can pass until this transaction has ended."""
    return int(_DRAW_SHARING_LOCK.value())


def draw_commit_watermark() -> int | None:
    """Draw an id below which no transaction is still open, or None if one is slow to end."""
    # Publishers queue behind a waiting lock, so the wait must be short.
    with suppress(TimeoutError), short_lock_timeout():
        return int(_DRAW_HOLDING_LOCK.value())
    return None


def skip_past(id_: int) -> None:
    """Make ids go on from the millisecond after this one's, if the clock has not got there."""
    _SKIP.run(last=id_ | ((1 << SEQUENCE_BITS) - 1))


def span(duration: timedelta) -> int:
    """Return how far ids move in that time."""
    return (duration // _MILLISECOND) << SEQUENCE_BITS


def first_at(moment: datetime) -> int:
    return span(moment - _EPOCH)


def time_of(id_: int) -> datetime:
    return _EPOCH + (id_ >> SEQUENCE_BITS) * _MILLISECOND
