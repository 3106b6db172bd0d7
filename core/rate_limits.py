"""Per-account limits on writes.

They are counted in the write's own transaction, so they are atomic, they hold while Redis is
down, and a refused write uses up nothing.
"""

from enum import Enum

from django.conf import settings

from core.errors import RateLimited
from core.sql import Statement


class Limit(Enum):
    """Each kind of write, and the setting that limits it. Each has its own count."""

    POSTS = "posts and reposts", "FEEDSITE_POSTS_PER_MINUTE"
    UPLOADS = "uploads", "FEEDSITE_UPLOADS_PER_MINUTE"
    DELETES = "deletions", "FEEDSITE_ACTIONS_PER_MINUTE"
    REACTIONS = "changes to likes, saves and hidden posts", "FEEDSITE_ACTIONS_PER_MINUTE"
    FOLLOWS = "changes to follows", "FEEDSITE_ACTIONS_PER_MINUTE"
    SHIELDS = "changes to blocks and mutes", "FEEDSITE_ACTIONS_PER_MINUTE"
    REPORTS = "reports", "FEEDSITE_REPORTS_PER_MINUTE"


_COUNT = Statement(
    """
    INSERT INTO core_ratewindow AS w (account, kind, ends_at, used)
    VALUES ($account, $kind, clock_timestamp() + interval '1 minute', 1)
    ON CONFLICT (account, kind) DO UPDATE SET
        used = CASE WHEN w.ends_at > statement_timestamp() THEN w.used + 1 ELSE 1 END,
        ends_at = CASE WHEN w.ends_at > statement_timestamp()
            THEN least(w.ends_at, excluded.ends_at) ELSE excluded.ends_at END
    RETURNING used, ceil(extract(epoch FROM ends_at - clock_timestamp()))::int
    """,
    account="int",
    kind="text",
)
# To wait for one write while holding other windows would hold up their writes, or deadlock.
_PRUNE = Statement(
    """
    DELETE FROM core_ratewindow WHERE (account, kind) IN (
        SELECT account, kind FROM core_ratewindow WHERE ends_at < now() FOR UPDATE SKIP LOCKED
    )
    """
)


def spend(account: int, limit: Limit) -> None:
    """Count one write, or refuse it. A minute starts at the first write; 0 means no limit."""
    writes, setting = limit.value
    per_minute = getattr(settings, setting)
    if not (per_minute and settings.FEEDSITE_RATE_LIMITS):
        return
    [(used, seconds_left)] = _COUNT.rows(account=account, kind=limit.name)
    if used > per_minute:
        detail = f"An account may make {per_minute:,} {writes} a minute."
        raise RateLimited("rate_limited", detail, retry_after=max(seconds_left, 1))


def prune() -> None:
    _PRUNE.run()
