"""A Redis Cluster behind the interface of a single server."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from itertools import cycle
from typing import Any

import redis
from redis.cluster import RedisCluster
from redis.exceptions import AskError, ClusterError, RedisClusterException, TryAgainError

from core.outages import Outage, WritesRefused
from core.redis.store import CONNECTION_OPTIONS, Argument, Command, Store, send


class Cluster(Store):
    """Each command must have a key, and keep to one hash slot.

    A pipeline is one round trip, to all of its shards at once. It is sent on redis-py's
    connections, because redis-py's own pipeline repeats each command that has timed out: a shard
    that hangs would hold a page for one timeout for each key.
    """

    name = "The Redis Cluster"

    def __init__(self, seeds: Sequence[str]) -> None:
        super().__init__(seeds[0])
        self._seeds = cycle(seeds)
        self._client: Any = None  # Making one connects, so it waits for the first call.

    def get_many(self, keys: Sequence[Argument]) -> list[Any]:
        return self.pipeline([(b"GET", key) for key in keys])

    def client(self) -> RedisCluster:
        return RedisCluster.from_url(
            next(self._seeds), redis_connect_func=self._on_connect, **CONNECTION_OPTIONS
        )

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        try:
            client = self._client
            if client is None:
                client = self._client = self.client()
            replies = _ask_shards(client, commands)
            for place, reply in enumerate(replies):
                if isinstance(reply, AskError | TryAgainError):  # `MovedError` is an `AskError`.
                    # The command has not run. redis-py follows its slot to the new shard.
                    name, *arguments = commands[place]
                    replies[place] = client.execute_command(name.decode(), *arguments)  # type: ignore[union-attr]
                elif isinstance(reply, Exception):
                    raise reply
        except RedisClusterException as error:
            raise ClusterError(str(error)) from error
        return replies

    def _outage_of(self, error: redis.RedisError) -> Outage | None:
        if isinstance(error, ClusterError | TryAgainError | AskError) or super()._outage_of(error):
            self._client = None  # The nodes that it knows of may have moved, so ask a seed again.
            # One shard that is down stops every fan-out, but some processes still read the rest.
            return WritesRefused(str(error))
        return None


def _ask_shards(client: Any, commands: Sequence[Command]) -> list[Any]:
    """Return each command's reply, or the error with which its shard answered."""
    places_by_node = defaultdict(list)
    for place, command in enumerate(commands):
        key = command[3 if command[0] in (b"EVAL", b"EVALSHA") else 1]
        places_by_node[client.get_node_from_key(key)].append(place)
    replies: list[Any] = [None] * len(commands)
    connections = []
    with ExitStack() as stack:
        try:
            for node, places in places_by_node.items():
                pool = client.get_redis_connection(node).connection_pool
                connections.append(connection := pool.get_connection())
                stack.callback(pool.release, connection)
                send(connection, [commands[place] for place in places])
            for connection, places in zip(connections, places_by_node.values(), strict=True):
                for place in places:
                    try:
                        replies[place] = connection.read_response()
                    except redis.ResponseError as error:
                        replies[place] = error
        except BaseException:
            for connection in connections:
                connection.disconnect()  # Unread replies would answer the next caller.
            raise
    return replies


@cache
def cluster_at(seeds: tuple[str, ...]) -> Cluster:
    return Cluster(seeds)
