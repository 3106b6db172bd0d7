"""When a worker process runs the outbox's jobs: at a wake-up, or on a timer if none can come."""

import logging
import threading
import time

from django.db import Error, connection

from core.jobs import outbox, wakeup
from core.outages import Outage, is_database_outage

SECONDS_AT_ONCE = 2
CHECK_SECONDS = 1
POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()


def drain() -> bool:
    """Run jobs for a while, and return whether any may be left. An outage leaves them waiting."""
    try:
        with _one_at_a_time:
            return outbox.drain(seconds=SECONDS_AT_ONCE)
    except Outage:
        pass  # The store has logged it.
    except Error as error:
        if not is_database_outage(error):
            raise
        logger.warning("PostgreSQL is unavailable: %s", error)
        connection.close()
    return False


def poll_while_broker_is_down() -> None:
    """Start a thread, which has a connection only during an outage. Call this after any fork."""
    threading.Thread(target=_poll, name="outbox", daemon=True).start()


def _poll() -> None:
    while True:
        time.sleep(CHECK_SECONDS)
        try:
            while wakeup.is_broker_down():
                if not drain():
                    time.sleep(POLL_SECONDS)
        except Exception:
            logger.exception("Polling the outbox failed")
        connection.close()
