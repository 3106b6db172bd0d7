"""The limits on a search: its text, its time, and how often an account may make one."""

import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error, transaction

from accounts.queries import BACKEND
from core.db import routing
from core.db.sql import PreparedStatement
from core.outages import is_database_outage
from core.rate_limits import Limit, spend

MAX_QUERY_LENGTH = 200
MAX_SECONDS = 1.0
"""A search that has not filled its page by then answers with what it has, and a cursor."""
SEARCH_LIMIT = Limit("SEARCHES", "searches", "FEEDSITE_SEARCHES_PER_MINUTE")

# A count that a crash loses does no harm, so a search waits for neither the disk nor a standby.
_ASYNCHRONOUS_COMMIT = PreparedStatement("SET LOCAL synchronous_commit = off")


def start_timer() -> Callable[[], bool]:
    """Return a function that says whether the search is out of time."""
    deadline = time.monotonic() + MAX_SECONDS
    return lambda: time.monotonic() >= deadline


def count_search(viewer: int) -> None:
    """Count a search on the primary, or refuse it. While that is down, a standby still answers."""

    @transaction.atomic
    def count() -> None:
        _ASYNCHRONOUS_COMMIT.run()
        spend(viewer, SEARCH_LIMIT)

    if viewer == BACKEND or not settings.FEEDSITE_RATE_LIMITS:
        return
    try:
        routing.on_primary(count)
    except Error as error:
        if not (settings.FEEDSITE_STANDBY_URLS and is_database_outage(error)):
            raise
