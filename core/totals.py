"""Summing every process's measurements in PostgreSQL, where they outlast restarts and Redis."""

import logging
import threading

from django.db import Error, connection

from core import metrics
from core.metrics import Readings
from core.models import Total
from core.sql import Statement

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
    """Add what this process has recorded. If PostgreSQL is down, it waits for the next time."""
    try:
        with metrics.unsaved() as amounts:
            if amounts:
                _ADD.run(keys=list(amounts), amounts=list(amounts.values()))
    except Error as error:
        logger.warning("Measurements cannot be saved just now: %s", error)
        connection.close()


def keep_saving() -> None:
    """Save from a thread with its own connection. No thread survives a fork, so call it after."""
    threading.Thread(target=_save_until_exit, name="totals", daemon=False).start()


def _save_until_exit() -> None:
    # A forked process skips `atexit`, but it does end its main thread and wait for the others.
    main, is_running = threading.main_thread(), True
    while is_running:
        main.join(SAVE_EVERY_SECONDS)
        is_running = main.is_alive()
        save()
    connection.close()
