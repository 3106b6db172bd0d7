"""The hit rates of the caches that the ranker's features come from."""

from core.metrics import HitRate

POST_STORE = HitRate("ranker_posts")
VIEWER_STORE = HitRate("ranker_viewers")
