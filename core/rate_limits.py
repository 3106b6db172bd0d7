"""Per-account limits on writes.

They are counted in the write's own transaction, so they are atomic, they hold while Redis is
down, and a refused write uses up nothing. What the server key does as an account is counted apart.
"""

from contextvars import ContextVar
from datetime import timedelta
from enum import Enum

from django.conf import settings

from core.errors import RateLimited
from core.sql import Statement

by_server = ContextVar("by_server", default=False)
"""Whether the current call is made with the server key."""

_PERIODS = {"MINUTE": (timedelta(minutes=1), "a minute"), "HOUR": (timedelta(hours=1), "an hour")}


class Limit(Enum):
    """Each kind of write, and the setting that limits it. Each has its own count."""

    POSTS = "posts and reposts", "FEEDSITE_POSTS_PER_MINUTE"
    UPLOADS = "uploads", "FEEDSITE_UPLOADS_PER_MINUTE"
    DELETES = "deletions", "FEEDSITE_ACTIONS_PER_MINUTE"
    REACTIONS = "changes to likes, saves and hidden posts", "FEEDSITE_ACTIONS_PER_MINUTE"
    FOLLOWS = "changes to follows", "FEEDSITE_ACTIONS_PER_MINUTE"
    SHIELDS = "changes to blocks and mutes", "FEEDSITE_ACTIONS_PER_MINUTE"
    REPORTS = "reports", "FEEDSITE_REPORTS_PER_MINUTE"
    EXPORTS = "exports", "FEEDSITE_EXPORTS_PER_HOUR"


_COUNT = Statement(
    """
    INSERT INTO core_ratewindow AS w (account, kind, ends_at, used)
    VALUES ($account, $kind, clock_timestamp() + $period, 1)
    ON CONFLICT (account, kind) DO UPDATE SET
        used = CASE WHEN w.ends_at > statement_timestamp() THEN w.used + 1 ELSE 1 END,
        ends_at = CASE WHEN w.ends_at > statement_timestamp()
            THEN least(w.ends_at, excluded.ends_at) ELSE excluded.ends_at END
    RETURNING used, ceil(extract(epoch FROM ends_at - clock_timestamp()))::int
    """,
    account="int",
    kind="text",
    period="interval",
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
    """Count one write, or refuse it. A period starts at the first write; 0 means no limit."""
    writes, setting = limit.value
    allowed, kind, who = getattr(settings, setting), limit.name, "An account"
    if allowed and by_server.get():
        own = settings.FEEDSITE_SERVER_WRITES_PER_MINUTE
        allowed, kind = own and max(own, allowed), f"SERVER {kind}"
        who = "For each account, the server key"
    if not (allowed and settings.FEEDSITE_RATE_LIMITS):
        return
    period, per_period = _PERIODS[setting.rpartition("_")[2]]
    [(used, seconds_left)] = _COUNT.rows(account=account, kind=kind, period=period)
    if used > allowed:
        detail = f"{who} may make {allowed:,} {writes} {per_period}."
        raise RateLimited("rate_limited", detail, retry_after=max(seconds_left, 1))


def prune() -> None:
    _PRUNE.run()
