"""The hit rates of the caches that hydration reads."""

from core.metrics import HitRate

CONTENT_IN_PROCESS = HitRate("content_process")
CONTENT_IN_REDIS = HitRate("content_redis")
AUTHORS_IN_PROCESS = HitRate("authors_process")
AUTHORS_IN_REDIS = HitRate("authors_redis")
