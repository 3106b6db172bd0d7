"""Django's cache, for the code of a project that extends feedsite."""

import redis
from django.conf import settings
from django.core.cache import cache


def test_a_value_is_kept_in_redis_as_json(app):
    cache.set("answer", {"is": 42}, timeout=60)

    assert cache.get("answer") == {"is": 42}
    with redis.Redis.from_url(settings.FEEDSITE_CACHE_URL) as server:
        assert server.get("django:1:answer") == b'{"is": 42}'
