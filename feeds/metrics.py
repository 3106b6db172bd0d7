"""The metrics of delivering and reading feeds."""

import time
from contextvars import ContextVar

from core.metrics import Counter, Histogram, HitRate

ORDERS = ("ranked", "latest")

_LAG_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600)
_READ_MILLISECONDS = (0.5, 1, 1.5, 2, 3, 5, 7.5, 10, 15, 25, 50, 75, 100, 200, 500, 1000, 5000)
_READ_BOUNDS = [bound / 1000 for bound in _READ_MILLISECONDS]

FANOUT_LAG = Histogram("fanout_lag_seconds", "From a post to its last feed write.", _LAG_BOUNDS)
READ_TIME = {
    order: Histogram("read_seconds", "Time to make a home feed page.", _READ_BOUNDS, order=order)
    for order in ORDERS
}
PAGES = {
    order: Counter("pages", "Home feed pages, by the order asked for.", order=order)
    for order in ORDERS
}
UNRANKED_PAGES = Counter("unranked_pages", "Pages asked for ranked and served newest first.")
SQL_PAGES = Counter("sql_pages", "Pages whose candidates came from PostgreSQL, not from Redis.")
FEED_REBUILDS, AUTHOR_REBUILDS = (
    Counter("rebuilds", "Lists rebuilt from PostgreSQL.", list=kind) for kind in ("feed", "author")
)
FEED_LISTS = HitRate("feed_lists")
AUTHOR_LISTS = HitRate("author_lists")
SESSIONS = HitRate("sessions")


used_sql = ContextVar("used_sql", default=False)
"""Whether the page that is being made has taken candidates from PostgreSQL."""


def begin_page() -> float:
    used_sql.set(False)
    return time.perf_counter()


def end_page(started: float, *, asked_ranked: bool, ranked: bool) -> None:
    order = "ranked" if asked_ranked else "latest"
    READ_TIME[order].observe(time.perf_counter() - started)
    PAGES[order].add()
    if asked_ranked and not ranked:
        UNRANKED_PAGES.add()
    if used_sql.get():
        SQL_PAGES.add()
