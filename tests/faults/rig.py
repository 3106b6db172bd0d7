"""A real `feedsite up`, and the handles by which a test breaks it."""

import os
import signal
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg

from benchmarks.site import Site, running_site
from benchmarks.waiting import wait_for
from tests.cluster import Server
from tests.faults.switches import FOLDER_VARIABLE, Switches
from tests.ops.helpers import programs

QUEUE = "feedsite:outbox"
SETTINGS = {
    "FEEDSITE_WEB_WORKERS": "2",
    "FEEDSITE_WEB_THREADS": "4",
    "FEEDSITE_WORKER_CONCURRENCY": "2",
    "FEEDSITE_PULL_ABOVE": "10",
    # Counted, but never reached.
    "FEEDSITE_POSTS_PER_MINUTE": "100000",
    "FEEDSITE_ACTIONS_PER_MINUTE": "100000",
    "PYTHONPATH": str(Path(__file__).parent / "startup"),
}


@dataclass
class Rig:
    site: Site
    redis: Server
    switches: Switches

    def sql(self, statement, *values):
        """Return the first value of the result, if there is one."""
        with psycopg.connect(self.site.env["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.description and (cursor.fetchone() or [None])[0]

    def number_of(self, account):
        return self.sql("SELECT id FROM accounts_account WHERE handle = %s", account.id)

    def is_delivered(self, post):
        """Whether the scheduler and the workers are both done with all up to this post."""
        return self.sql(
            """
            SELECT commit_watermark > %s AND NOT EXISTS (
                SELECT FROM core_job WHERE kind = 'deliver_post' AND NOT set_aside AND subject <= %s
            ) FROM feeds_site
            """,
            post,
            post,
        )

    def held(self):
        """Wait until a hook holds something up, and return the number that it noted."""
        wait_for(lambda: self.switches.read("held"))
        return int(self.switches.read("held")[0])

    def kill(self, program):
        """Kill one of `up`'s children, and wait until it has started another."""
        victim = programs(self.site)[program]
        os.kill(victim, signal.SIGKILL)
        wait_for(lambda: programs(self.site)[program] != victim)


def send(number, processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def frozen(pid):
    """Stop a process and its children, and give the children."""
    parent = psutil.Process(pid)
    parent.suspend()
    children = parent.children(recursive=True)
    send(signal.SIGSTOP, children)
    try:
        yield children
    finally:
        send(signal.SIGCONT, [parent, *children])


@contextmanager
def memory_limit(redis, limit, *, policy):
    redis.config_set("maxmemory-policy", policy, "maxmemory", limit)
    try:
        yield
    finally:
        redis.config_set("maxmemory-policy", "noeviction", "maxmemory", 0)


@contextmanager
def running_rig(folder, **settings):
    """PostgreSQL is `up`'s own by default. Redis is the test's, so that it can stay down."""
    (folder / "switches").mkdir()
    redis = Server(folder)
    own = {"REDIS_URL": redis.url, FOLDER_VARIABLE: str(folder / "switches")}
    try:
        with running_site(folder / "data", env=SETTINGS | own | settings) as site:
            yield Rig(site, redis, Switches(folder / "switches"))
    finally:
        redis.kill()
