from typing import Any

import redis
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from redis.exceptions import RedisClusterException

from core.redis.store import CONNECTION_OPTIONS


class Command(BaseCommand):
    help = "Empty the site's Redis databases, as after a restore."

    def handle(self, **options: Any) -> None:
        self._clear("REDIS_URL", redis.Redis, settings.REDIS_URL)
        if settings.FEEDSITE_CACHE_URL != settings.REDIS_URL:
            self._clear("FEEDSITE_CACHE_URL", redis.Redis, settings.FEEDSITE_CACHE_URL)
        if seeds := settings.FEEDSITE_CLUSTER_URLS:
            self._clear("FEEDSITE_CLUSTER_URLS", redis.RedisCluster, seeds[0])

    def _clear(self, name: str, kind: type[redis.Redis | redis.RedisCluster], url: str) -> None:
        try:
            with kind.from_url(url, **CONNECTION_OPTIONS) as client:
                client.flushdb(asynchronous=True)
        except (redis.RedisError, RedisClusterException) as error:
            raise CommandError(f"Cannot empty the Redis at {name}: {error}") from None
        self.stdout.write(f"Emptied the Redis at {name}.")
