from typing import Any

import redis
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from redis.exceptions import RedisClusterException

from core.redis.cluster import cluster_at
from core.redis.store import Store, store_at


class Command(BaseCommand):
    help = "Empty the site's Redis databases, as after a restore."

    def handle(self, **options: Any) -> None:
        names: dict[Store, str] = {}
        for name in ("REDIS_URL", "FEEDSITE_CACHE_URL"):
            if url := getattr(settings, name):
                names.setdefault(store_at(url), name)
        for name in ("FEEDSITE_CLUSTER_URLS", "FEEDSITE_CACHE_CLUSTER_URLS"):
            if seeds := getattr(settings, name):
                names.setdefault(cluster_at(seeds), name)
        for store, name in names.items():
            try:
                with store.client() as client:
                    client.flushdb(asynchronous=True)
            except (redis.RedisError, RedisClusterException) as error:
                raise CommandError(f"Cannot empty the Redis at {name}: {error}") from None
            self.stdout.write(f"Emptied the Redis at {name}.")
