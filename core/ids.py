"""Time-ordered ids: 43 bits of milliseconds since 1970, then 20 bits of sequence number.

The database generates them, each above the last even if its clock steps back. They identify posts
and order follows and likes. They also serve as versions, which a restored backup never reuses.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from core.db.sql import PreparedStatement, Statement, short_lock_timeout

SEQUENCE_BITS = 20
MAX_ID = 2**63 - 1
# The sequence number of a generated id counts up from zero. An id that is made for a past time has
# this bit set, so the two kinds never collide.
BACKDATED_BIT = 1 << (SEQUENCE_BITS - 1)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_GENERATE_LOCK = 0x6665656401  # The one that `draw_ids` takes.
_WATERMARK_LOCK = 0x6665656402

_GENERATE = PreparedStatement("SELECT draw_ids($count)", count="int")
_GENERATE_SHARING_LOCK = PreparedStatement(
    f"SELECT draw_ids(1) FROM pg_advisory_xact_lock_shared({_WATERMARK_LOCK})"
)
_GENERATE_HOLDING_LOCK = Statement(
    f"SELECT draw_ids(1) FROM pg_advisory_xact_lock({_WATERMARK_LOCK})"
)
_SKIP = Statement(
    f"""
    SELECT setval('last_id', greatest(nextval('last_id'), $last))
    FROM pg_advisory_xact_lock({_GENERATE_LOCK})
    """,
    last="bigint",
)


def generate(count: int = 1) -> int:
    """Reserve `count` consecutive ids and return the first."""
    return int(_GENERATE.value(count=count))


def generate_above_commit_watermark() -> int:
    """Generate an id that the commit watermark cannot pass until this transaction has ended."""
    return int(_GENERATE_SHARING_LOCK.value())


def generate_commit_watermark() -> int | None:
    """Generate an id below which no transaction is still open, or None if one is slow to end."""
    # Publishers queue behind a waiting lock, so the wait must be short.
    with suppress(TimeoutError), short_lock_timeout():
        return int(_GENERATE_HOLDING_LOCK.value())
    return None


def skip_past(id_: int) -> None:
    """Make new ids start after this id's millisecond, even if the clock is behind it."""
    _SKIP.run(last=id_ | ((1 << SEQUENCE_BITS) - 1))


def span(duration: timedelta) -> int:
    """Return the difference between two ids that are that long apart."""
    return (duration // _MILLISECOND) << SEQUENCE_BITS


def first_at(moment: datetime) -> int:
    return span(moment - _EPOCH)


def backdated_range(moment: datetime) -> tuple[int, int]:
    """Return the first and last id for posts that the API dates to that millisecond.

    They are above those that a millisecond generates, and below those that imports choose.
    """
    first = first_at(moment)
    return first + BACKDATED_BIT // 2, first + BACKDATED_BIT - 1


def time_of(id_: int) -> datetime:
    return _EPOCH + (id_ >> SEQUENCE_BITS) * _MILLISECOND
