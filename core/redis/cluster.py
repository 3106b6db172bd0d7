"""A Redis Cluster behind the interface of a single server."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import Any

import redis
from redis.cluster import RedisCluster
from redis.exceptions import AskError, ClusterError, RedisClusterException, TryAgainError

from core.outages import Outage, WritesRefused
from core.redis.store import CONNECTION_OPTIONS, Command, Store


class Cluster(Store):
    """Each command must keep to one hash slot. A pipeline is one round trip to each shard."""

    def __init__(self, seeds: Sequence[str]) -> None:
        super().__init__(seeds[0])
        self._seeds = cycle(seeds)
        self._client: Any = None  # Making one connects, so it waits for the first call.

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        try:
            client = self._client
            if client is None:
                client = RedisCluster.from_url(
                    next(self._seeds), redis_connect_func=self._on_connect, **CONNECTION_OPTIONS
                )
                self._client = client
            pipeline = client.pipeline()
            for name, *arguments in commands:
                pipeline.execute_command(name.decode(), *arguments)  # type: ignore[union-attr]
            replies = pipeline.execute(raise_on_error=False)
        except RedisClusterException as error:
            raise ClusterError(str(error)) from error
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return list(replies)

    def _outage_of(self, error: redis.RedisError) -> Outage | None:
        if isinstance(error, ClusterError | TryAgainError | AskError) or super()._outage_of(error):
            self._client = None  # The nodes that it knows of may have moved, so ask a seed again.
            # One shard that is down stops every fan-out, but the other shards can still be read.
            return WritesRefused(str(error))
        return None


@cache
def cluster_at(seeds: tuple[str, ...]) -> Cluster:
    return Cluster(seeds)
