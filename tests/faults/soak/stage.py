"""The soak's site, with a Redis Cluster and a synchronous standby."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import psycopg

from benchmarks.waiting import wait_for
from tests.cluster import Cluster
from tests.faults.rig import Rig, running_rig
from tests.faults.soak.client import PATIENCE_SECONDS, Client, Traffic
from tests.faults.switches import SMALL_CACHES_VARIABLE
from tests.ops.helpers import programs
from tests.replication.servers import Postgres, Standby
from tests.replication.test_standbys import SYNCHRONOUS

SETTINGS = {
    SMALL_CACHES_VARIABLE: "on",
    "FEEDSITE_FEED_CAP": "48",  # So that lists are trimmed, and pages cross their floors.
    "FEEDSITE_SERVER_WRITES_PER_MINUTE": "100000",
    "FEEDSITE_SEARCHES_PER_MINUTE": "100000",
    "FEEDSITE_EXPORTS_PER_HOUR": "100000",
}
REDIS_LIMITS = ("maxmemory", "16mb", "maxmemory-policy", "volatile-lru")

# The planner cannot know how few events are waiting, and would scan them all.
_USE_INDEXES = "-c enable_seqscan=off -c jit=off"
_WAITING = """
    SELECT ARRAY(SELECT id FROM core_job WHERE kind = ANY(%s)), (SELECT max(id) FROM core_event)
"""
_LEFT = """
    SELECT ARRAY(
        SELECT concat_ws(' ', kind, subject, last_error) FROM core_job WHERE id = ANY(%s)
        UNION ALL (
            SELECT 'the event ' || id FROM core_event WHERE id + 0 <= %s AND (
                place IS NULL
                OR place > coalesce((SELECT place FROM notifications_inboxprogress), 0)
            ) LIMIT 1
        )
    )
"""


@dataclass
class Stage:
    rig: Rig
    cluster: Cluster
    primary: Postgres
    standby: Standby

    def __post_init__(self):
        self.traffic, self.receiver = Traffic(), None
        self._connection, self._lock = None, threading.Lock()

    def client(self, site=None, account=None):
        return Client(self.traffic, site or self.rig.site, account)

    def configure_redis(self):
        """Set what the docs advise. A server forgets it when it is killed."""
        self.rig.redis.client.config_set(*REDIS_LIMITS)
        for node in self.cluster.nodes:
            node.client.config_set(*REDIS_LIMITS, "min-replicas-to-write", 1)

    def children(self, role):
        """Return the processes that do a role's work, oldest first."""
        children = psutil.Process(programs(self.rig.site)[role]).children()
        return sorted(children, key=lambda child: child.create_time())

    def wait_for_jobs(self, *kinds, inboxes=False):
        """Wait for the jobs that exist now. Other clients go on adding more."""
        jobs, last_event = self._row(_WAITING, list(kinds))
        for _ in range(4 * PATIENCE_SECONDS):
            [left] = self._row(_LEFT, jobs, last_event if inboxes else 0)
            if not left:
                return
            self.traffic.pause(0.25)
        raise AssertionError(f"Background work was never done: {left[:10]}")

    def _row(self, statement, *values):
        """All threads share one connection, because opening one costs as much as ten calls."""
        rows = []

        def ask():
            self.traffic.pause(0)
            if not self._connection or self._connection.closed:
                self._connection = psycopg.connect(
                    self.primary.url, autocommit=True, options=_USE_INDEXES
                )
            rows.extend(self._connection.execute(statement, values, prepare=False))
            return True

        with self._lock:
            wait_for(ask, seconds=PATIENCE_SECONDS, every=0.25, despite=(psycopg.OperationalError,))
        return rows[0]


@contextmanager
def running_stage(folder):
    with (
        Cluster(folder) as cluster,
        Postgres(folder) as primary,
        Standby(folder, primary) as standby,
    ):
        primary.configure(**SYNCHRONOUS, wal_keep_size="256MB")
        standby.configure(wal_retrieve_retry_interval="500ms")
        stores = {
            "DATABASE_URL": primary.url,
            "FEEDSITE_STANDBY_URLS": standby.url,
            "FEEDSITE_CLUSTER_URLS": cluster.urls,
            "FEEDSITE_CACHE_CLUSTER_URLS": cluster.urls,
        }
        with running_rig(folder, **SETTINGS, **stores) as rig:
            stage = Stage(rig, cluster, primary, standby)
            stage.configure_redis()
            yield stage
