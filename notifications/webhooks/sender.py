"""Sending every webhook's events, from one background thread of a worker.

Each hook is an asyncio task, so one that waits for its receiver holds no worker process and no
database connection. Any number of senders can run, because each batch is leased.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from django.db import Error, connections

from core.outages import is_database_outage
from notifications import metrics
from notifications.webhooks import batches, posting, queries
from notifications.webhooks.actions import MAX_WEBHOOKS

POLL_SECONDS = 0.25
POLL_AFTER_ERROR_SECONDS = 1

T = TypeVar("T")

logger = logging.getLogger(__name__)


def start() -> None:
    """Send until the process ends. Call this after any fork."""
    thread = threading.Thread(target=lambda: asyncio.run(Sender().run()), name="webhooks")
    thread.daemon = True
    thread.start()


class Sender:
    def __init__(self) -> None:
        self._database = ThreadPoolExecutor(1, "webhooks-database")
        self._sending: dict[int, asyncio.Task[None]] = {}

    async def run(self) -> None:
        # Looking up a host's name takes a thread, and goes on after its request has timed out.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(4 * MAX_WEBHOOKS))
        while True:
            pause: float = POLL_AFTER_ERROR_SECONDS
            with _logging_errors():
                await self._start_due()
                pause = POLL_SECONDS
            await asyncio.sleep(pause)

    async def run_once(self) -> None:
        """Send what is due now, and wait for the answers."""
        await self._start_due()
        await asyncio.gather(*self._sending.values())
        await self._query(connections.close_all)

    async def _start_due(self) -> None:
        due = await self._query(queries.due)
        self._sending = {hook: task for hook, task in self._sending.items() if not task.done()}
        for hook in due:
            if hook not in self._sending:
                self._sending[hook] = asyncio.create_task(self._send_waiting(hook))

    async def _send_waiting(self, hook: int) -> None:
        with _logging_errors():
            async with posting.new_client() as client:
                while batch := await self._query(batches.take, hook):
                    if batch.events:
                        if error := await posting.post(client, batch):
                            metrics.WEBHOOK_ATTEMPTS["failed"].add()
                            logger.warning("The webhook %s failed. %s", batch.name, error)
                            await self._query(batches.record_failure, batch, error)
                            return
                        metrics.WEBHOOK_ATTEMPTS["delivered"].add()
                        metrics.WEBHOOK_EVENTS.add(len(batch.events))
                    await self._query(batches.record_success, batch)
                    if not batch.has_more:
                        return

    async def _query(self, work: Callable[..., T], *arguments: object) -> T:
        def run() -> T:
            try:
                return work(*arguments)
            except Error:
                connections.close_all()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._database, run)


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_database_outage(error):
            logger.warning("PostgreSQL is unavailable: %s", error)
        else:
            logger.exception("Sending webhooks failed")
