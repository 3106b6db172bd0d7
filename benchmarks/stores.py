"""Direct access to a site's stores. The API would hide a failed delivery by using PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import psutil
import psycopg
import redis
from django.test import override_settings

from benchmarks.site import Site
from benchmarks.waiting import wait_for
from feeds.store import lists, watermarks

FEEDS_PER_READ = 200

# This polls often, because benchmarks time these waits.
_wait = partial(wait_for, seconds=600, every=0.002)


class Stores:
    """A site's PostgreSQL and Redis."""

    def __init__(self, site: Site) -> None:
        self._postgres = psycopg.connect(site.env["DATABASE_URL"], autocommit=True)
        self._redis = redis.Redis.from_url(site.env["REDIS_URL"])
        # Points the product's own decoder at this site.
        self._site_settings = override_settings(
            REDIS_URL=site.env["REDIS_URL"], FEEDSITE_CLUSTER_URLS=()
        )

    def close(self) -> None:
        self._postgres.close()
        self._redis.close()

    def sql(self, statement: str, parameters: Any = None) -> list[tuple[Any, ...]]:
        cursor = self._postgres.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []

    @contextmanager
    def redis_off(self) -> Iterator[None]:
        server = psutil.Process(self._redis.info()["process_id"])
        server.suspend()
        try:
            yield
        finally:
            server.resume()

    def backlog(self) -> int:
        return int(self.sql("SELECT count(*) FROM core_job")[0][0])

    def wait_for_delivery(self) -> None:
        """Wait for the outbox to empty. A job leaves it only after its last write to Redis."""
        any_job = "SELECT FROM core_job WHERE not_before <= now() OR failures > 0 LIMIT 1"
        _wait(lambda: not self._postgres.execute(any_job).rowcount, "The outbox did not empty.")

    def wait_until_idle(self) -> None:
        """Wait for what follows an import: affinities, trends, vacuums and a checkpoint."""
        passing = "SELECT FROM core_pass WHERE full_requested OR stage IS NOT NULL"
        if self.sql("SELECT to_regclass('core_pass')") == [(None,)]:  # A baseline may be older.
            passing = "SELECT FROM ranking_refresh WHERE past_changed OR position IS NOT NULL"
        _wait(lambda: not self._postgres.execute(passing).rowcount, "The passes did not end.")
        self.wait_for_delivery()
        self._postgres.execute("VACUUM ANALYZE")
        self.checkpoint()

    def wait_until_held(self, post: int, *, by: str) -> None:
        _wait(lambda: post in dict(self.cached_feeds([by]))[by], f"Post {post} did not arrive.")

    def wait_for_watermark(self, post: int) -> None:
        with self._site_settings:
            _wait(
                lambda: watermarks.lowest_watermark() >= post,
                f"Post {post} stayed above the delivery watermark.",
            )

    def checkpoint(self) -> None:
        """Flush what loading has written, so that PostgreSQL does not do it while being timed."""
        self._postgres.execute("CHECKPOINT")

    def redis_bytes(self) -> int:
        return int(self._redis.info("memory")["used_memory"])

    def list_bytes(self) -> int:
        """Return the memory of the feeds' and the pulled authors' lists alone."""
        keys = {key for kind in ("feed", "by") for key in self._redis.scan_iter(f"{kind}:*", 1_000)}
        return sum(self._redis.memory_usage(key, samples=0) or 0 for key in keys)

    def drop_feeds(self, accounts: Sequence[str]) -> None:
        rows = self.sql("SELECT id FROM accounts_account WHERE handle = ANY(%s)", [list(accounts)])
        with self._site_settings:
            lists.drop(lists.feed_keys(number for (number,) in rows))

    def cached_feeds(self, accounts: Sequence[str]) -> Iterator[tuple[str, set[int]]]:
        """Yield each account with the post ids in its Redis list: none, if it has no list."""
        query = "SELECT handle, id FROM accounts_account WHERE handle = ANY(%s)"
        for start in range(0, len(accounts), FEEDS_PER_READ):
            batch = list(accounts[start : start + FEEDS_PER_READ])
            numbers: dict[str, int] = dict(self._postgres.execute(query, [batch]).fetchall())
            with self._site_settings:
                feeds = lists.read(lists.feed_keys(numbers[name] for name in batch), renew=False)
            for account, feed in zip(batch, feeds, strict=True):
                yield account, set(feed.entries["id"].tolist() if feed else ())
