"""A real Redis Cluster on loopback: three shards, each with a replica."""

import subprocess

import redis

from benchmarks.waiting import wait_for
from feedsite.local.private_redis import redis_binary
from feedsite.server.ports import LOOPBACK, free_port

SHARDS = 3
SLOTS = 16_384
NOT_YET = (redis.RedisError,)


class Server:
    """A Redis that a test can kill. It starts from its last SAVE, if there was one."""

    def __init__(self, folder, *options):
        self.port = free_port()
        self.url = f"redis://{LOOPBACK}:{self.port}"
        self.client = redis.Redis(LOOPBACK, self.port, retry=None, socket_timeout=5, protocol=2)
        self._command = [
            *(redis_binary(), "--bind", LOOPBACK, "--port", str(self.port), "--save", ""),
            *("--dir", folder, "--dbfilename", f"{self.port}.rdb", *options),
        ]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(self.client.ping, despite=NOT_YET)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Node(Server):
    def __init__(self, folder):
        bus_port = free_port()
        super().__init__(
            folder,
            *("--cluster-enabled", "yes", "--cluster-port", str(bus_port)),
            *("--cluster-config-file", f"{bus_port}.conf", "--cluster-node-timeout", "1000"),
            *("--repl-diskless-sync-delay", "0", "--cluster-allow-replica-migration", "no"),
        )
        self.address = (LOOPBACK, self.port, bus_port)
        self.id = self.cluster("MYID")

    def cluster(self, *arguments):
        return self.client.execute_command("CLUSTER", *arguments)

    def is_primary(self):
        return self.client.info("replication")["role"] == "master"

    def owners(self):
        """Return the port of each slot's primary, as far as this node knows."""
        ranges = self.cluster("SLOTS")
        return {slot: owner[1] for low, high, owner, *_ in ranges for slot in range(low, high + 1)}

    def stop_replicating(self):
        """Disconnect this node's replica, until this node is started again."""
        self.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
        assert self.client.client_kill_filter(_type="replica")

    def is_ready(self):
        linked = self.client.info("replication").get("master_link_status", "up") == "up"
        return linked and b"cluster_state:ok" in self.cluster("INFO")


class Cluster:
    def __init__(self, folder):
        self._folder, self.nodes = folder, []

    def __enter__(self):
        try:
            self._form()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()

    def _form(self):
        for number in range(2 * SHARDS):
            self.nodes.append(node := Node(self._folder))
            node.cluster("SET-CONFIG-EPOCH", number + 1)
            node.cluster("MEET", *self.nodes[0].address)
        for shard, (primary, replica) in enumerate(zip(*[iter(self.nodes)] * 2, strict=True)):
            first, last = (bound * SLOTS // SHARDS for bound in (shard, shard + 1))
            primary.cluster("ADDSLOTSRANGE", first, last - 1)
            wait_for(lambda p=primary, r=replica: r.cluster("REPLICATE", p.id), despite=NOT_YET)
        self.wait_until_whole()

    @property
    def urls(self):
        """The value of a setting that names this cluster."""
        return ",".join(node.url for node in self.nodes)

    @property
    def settings(self):
        """The settings of a site that keeps both its lists and its caches here."""
        return dict.fromkeys(["FEEDSITE_CLUSTER_URLS", "FEEDSITE_CACHE_CLUSTER_URLS"], self.urls)

    def primaries(self):
        return [node for node in self.nodes if node.is_primary()]

    def wait_until_whole(self):
        """Wait until every node knows of every shard and its replica."""

        def knows_all(node):
            self._restore_lost_slots(node)
            return node.is_ready() and node.cluster("NODES").count(b"slave ") == SHARDS

        wait_for(lambda: all(map(knows_all, self.nodes)), despite=NOT_YET)

    def _restore_lost_slots(self, node):
        """Rarely, a new primary of Redis 7.0 lacks one of its slots, and so refuses every key."""
        if f"slots_assigned:{SLOTS}".encode() not in node.cluster("INFO") and node.is_primary():
            other = next(one for one in self.primaries() if one is not node)
            own = {slot for slot, port in other.owners().items() if port == node.port}
            if lost := own - node.owners().keys():
                node.cluster("ADDSLOTS", *lost)

    def owner_of(self, slot):
        port = self.nodes[0].owners()[slot]
        return next(node for node in self.nodes if node.port == port)

    def fail_over(self, victim, *, meanwhile=lambda: None):
        """Kill a node, wait until every shard has a primary, and bring it back as a replica."""
        victim.kill()
        others = [node for node in self.nodes if node is not victim]
        try:
            meanwhile()
        finally:
            wait_for(lambda: sum(node.is_primary() for node in others) == SHARDS, despite=NOT_YET)
            victim.start()
            self.wait_until_whole()

    def move(self, slot, source, target, *, keys_at_once=10, between=lambda: None):
        """Move a slot as `redis-cli --cluster reshard` does."""
        target.cluster("SETSLOT", slot, "IMPORTING", source.id)
        source.cluster("SETSLOT", slot, "MIGRATING", target.id)
        while keys := source.cluster("GETKEYSINSLOT", slot, keys_at_once):
            source.client.migrate(LOOPBACK, target.port, keys, 0, 5_000)
            between()
        for node in dict.fromkeys([target, source, *self.primaries()]):
            node.cluster("SETSLOT", slot, "NODE", target.id)

    def reshard(self, source, target, **pace):
        """Move every slot that holds a key, and return how many that is."""
        slots = {source.cluster("KEYSLOT", key) for key in source.client.scan_iter()}
        for slot in slots:
            self.move(slot, source, target, **pace)
        return len(slots)
