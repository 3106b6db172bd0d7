"""Per-account limits on writes.

They are counted in the write's own transaction, so they are atomic, they hold while Redis is
down, and a failed write uses up nothing. What the server key does as an account has its own count.
"""

from contextvars import ContextVar
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings

from core.db.sql import PreparedStatement, Statement
from core.errors import RateLimited

by_server = ContextVar("by_server", default=False)
"""Whether the current call is made with the server key."""

_PERIODS = {"MINUTE": (timedelta(minutes=1), "a minute"), "HOUR": (timedelta(hours=1), "an hour")}


class Limit(NamedTuple):
    """A kind of write that has its own count."""

    name: str
    writes: str
    """What is counted, for the refusal."""
    setting: str
    """Its name ends in the period."""


class Quota(NamedTuple):
    """A limit as it applies to the current call. Its first fields are `count_sql`'s parameters."""

    kind: str
    period: timedelta
    allowed: int
    """0 means no limit."""
    refusal: str

    @classmethod
    def of(cls, limit: Limit) -> "Quota":
        allowed, kind, who = getattr(settings, limit.setting), limit.name, "An account"
        if allowed and by_server.get():
            own = settings.FEEDSITE_SERVER_WRITES_PER_MINUTE
            allowed, kind = own and max(own, allowed), f"SERVER {kind}"
            who = "For each account, the server key"
        period, per_period = _PERIODS[limit.setting.rpartition("_")[2]]
        refusal = f"{who} may make {allowed:,} {limit.writes} {per_period}."
        return cls(kind, period, allowed if settings.FEEDSITE_RATE_LIMITS else 0, refusal)

    def check(self, wait: int | None) -> None:
        if wait:
            raise RateLimited("rate_limited", self.refusal, retry_after=wait)


def count_sql(account: str, *, source: str = "") -> str:
    """Return SQL that counts one write, if the `source` clause has a row and there is a limit.

    It returns `wait`: null, or the seconds until the period ends if the write is one too many.
    """
    return f"""
        INSERT INTO core_ratewindow AS w (account, kind, ends_at, used)
        SELECT {account}, $kind, clock_timestamp() + $period, 1 {source} WHERE $allowed > 0
        ON CONFLICT (account, kind) DO UPDATE SET
            used = CASE WHEN w.ends_at > statement_timestamp() THEN w.used + 1 ELSE 1 END,
            ends_at = CASE WHEN w.ends_at > statement_timestamp()
                THEN least(w.ends_at, excluded.ends_at) ELSE excluded.ends_at END
        RETURNING CASE WHEN used > $allowed
            THEN greatest(ceil(extract(epoch FROM ends_at - clock_timestamp()))::int, 1)
        END AS wait
    """


QUOTA_TYPES = {"kind": "text", "period": "interval", "allowed": "int"}
_COUNT = PreparedStatement(count_sql("$account"), account="int", **QUOTA_TYPES)
# Waiting for one locked row while holding others would delay their writes, or deadlock.
_PRUNE = Statement(
    """
    DELETE FROM core_ratewindow WHERE (account, kind) IN (
        SELECT account, kind FROM core_ratewindow WHERE ends_at < now() FOR UPDATE SKIP LOCKED
    )
    """
)


def spend(account: int, limit: Limit) -> None:
    """Count one write, or refuse it. A period starts at the first write; 0 means no limit."""
    quota = Quota.of(limit)
    if quota.allowed:
        _COUNT.run_and_check(lambda rows: quota.check(*rows[0]), account=account, **quota._asdict())


def prune() -> None:
    _PRUNE.run()
