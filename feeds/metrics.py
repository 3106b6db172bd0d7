"""The metrics of delivering and reading feeds."""

import threading
import time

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


class _Page(threading.local):
    """Measures the page that the current thread or greenlet is making."""

    started = 0.0
    used_sql = False

    def begin(self) -> None:
        self.started, self.used_sql = time.perf_counter(), False

    def end(self, *, asked_ranked: bool, ranked: bool) -> None:
        order = "ranked" if asked_ranked else "latest"
        READ_TIME[order].observe(time.perf_counter() - self.started)
        PAGES[order].add()
        if asked_ranked and not ranked:
            UNRANKED_PAGES.add()
        if self.used_sql:
            SQL_PAGES.add()


page = _Page()
