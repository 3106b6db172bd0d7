"""Summing every process's measurements in PostgreSQL, where restarts do not lose them."""

import atexit
import logging
import threading
import time

from django.db import Error, connection

from core import metrics
from core.db.sql import Statement
from core.metrics import Readings
from core.models import Total

SAVE_EVERY_SECONDS = 2

logger = logging.getLogger(__name__)

# In key order, so that two processes cannot deadlock.
_ADD = Statement(
    """
    INSERT INTO core_total AS total (key, value)
    SELECT * FROM unnest($keys, $amounts) ORDER BY 1
    ON CONFLICT (key) DO UPDATE SET value = total.value + excluded.value
    """,
    keys="text[]",
    amounts="float8[]",
)


def read() -> Readings:
    return dict(Total.objects.values_list("key", "value"))


def save() -> None:
    """Add what this process has recorded. If PostgreSQL is down, it is kept for the next call."""
    try:
        with metrics.unsaved() as amounts:
            if amounts:
                _ADD.run(keys=list(amounts), amounts=list(amounts.values()))
    except Error as error:
        logger.warning("Measurements cannot be saved just now: %s", error)
        connection.close()


def keep_saving() -> None:
    """Save from a thread with its own connection. Call this after any fork."""

    def save_for_ever() -> None:
        while True:
            time.sleep(SAVE_EVERY_SECONDS)
            save()

    threading.Thread(target=save_for_ever, name="totals", daemon=True).start()
    atexit.register(save)
