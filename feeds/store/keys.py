"""The Redis keys of accounts' lists and of the delivery watermark, and the store that has them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.conf import settings

from core.conf import from_settings
from core.redis.cluster import Cluster, cluster_at
from core.redis.store import Store, store_at

BUCKETS = 64
"""Lists share this many hash tags, so that on a cluster one script call can still serve many."""
WATERMARK_KEY = b"watermark"
"""On a cluster each bucket has its own."""

_BUCKET_WATERMARKS = [b"watermark:{%d}" % bucket for bucket in range(BUCKETS)]


@from_settings
def list_store() -> Store:
    seeds = settings.FEEDSITE_CLUSTER_URLS
    return cluster_at(seeds) if seeds else store_at(settings.REDIS_URL)


def is_cluster() -> bool:
    return isinstance(list_store(), Cluster)


def keys_for(kind: bytes, accounts: Iterable[int]) -> list[bytes]:
    pattern = kind + b":{%d}:%d"
    return [pattern % (account % BUCKETS, account) for account in accounts]


def watermark_keys() -> list[bytes]:
    return _BUCKET_WATERMARKS if is_cluster() else [WATERMARK_KEY]


def by_watermark(keys: Sequence[bytes]) -> dict[bytes, Sequence[bytes]]:
    """Group the keys that one script call can serve, under the key of their delivery watermark."""
    if not is_cluster():
        return {WATERMARK_KEY: keys}
    groups = defaultdict(list)
    for key in keys:
        groups[_BUCKET_WATERMARKS[int(key.rpartition(b":")[2]) % BUCKETS]].append(key)
    return dict(groups)
