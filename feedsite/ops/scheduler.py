"""Periodic work. Each chore is safe to run twice at once, so schedulers need no leader."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

from core import backlog, events, outbox, rate_limits
from core.outages import Outage, is_database_outage
from feeds.settling import settle
from feedsite.monitoring import set_aside
from feedsite.monitoring.history import take_sample
from feedsite.ops import pruning
from posts import idempotency
from posts.media import upkeep
from ranking import affinity

TICK_SECONDS = 0.5
CHORES: dict[Callable[[], None], float] = {
    settle: 0,
    outbox.sweep: 1,
    take_sample: 2,
    affinity.schedule: 5,
    backlog.log_stall: 5,
    events.prune: 5,
    upkeep.sweep: 10,
    idempotency.prune: 60,
    rate_limits.prune: 60,
    set_aside.prune: 3_600,
    pruning.prune: 3_600,
}
"""The seconds between runs of each."""

logger = logging.getLogger(__name__)


def run(stop: threading.Event) -> None:
    # The chores run here, not in a worker, where a backlog would hold up the cure for backlogs.
    due = dict.fromkeys(CHORES, 0.0)
    while not stop.is_set():
        for chore, interval in CHORES.items():
            if due[chore] <= time.monotonic():
                due[chore] = time.monotonic() + interval
                _attempt(chore)
        stop.wait(TICK_SECONDS)


def _attempt(chore: Callable[[], None]) -> None:
    try:
        chore()
    except Outage:
        pass  # The store has logged it.
    except Exception as error:
        if is_database_outage(error):
            logger.warning("PostgreSQL is unavailable: %s", error)
        else:
            logger.exception("%s.%s failed", chore.__module__, chore.__name__)
    close_old_connections()
