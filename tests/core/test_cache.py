"""Django's cache, for the code of a project that extends feedsite."""

import pytest
from django.core.cache import cache

from tests.app import costs, redis_down


def test_a_value_is_kept_in_redis_as_json(app):
    cache.set("answer", {"is": 42}, timeout=60)

    assert cache.get("answer") == {"is": 42}
    assert app.caches.get("django:1:answer") == b'{"is": 42}'
    assert 0 < app.caches.ttl("django:1:answer") <= 60


def test_many_keys_take_one_round_trip(app):
    values = {f"key-{number}": number for number in range(30)} | {"none": None}

    with costs() as spent:
        assert cache.set_many(values) == []
        assert cache.get_many([*values, "absent"]) == values
        cache.delete_many(values)

    assert spent() == (0, 3)
    assert cache.get_many(values) == cache.get_many([]) == {}


def test_add_incr_and_delete_depend_on_whether_the_key_exists(app):
    assert [cache.add("count", 1), cache.add("count", 5)] == [True, False]
    assert [cache.incr("count", 3), cache.decr("count"), cache.get("count")] == [4, 3, 3]
    assert [cache.delete("count"), cache.delete("count")] == [True, False]
    with pytest.raises(ValueError, match="not found"):
        cache.incr("count")


def test_a_timeout_of_none_is_for_ever_and_zero_expires_at_once(app):
    cache.set("key", 1, timeout=None)
    assert app.caches.ttl("django:1:key") == -1
    assert cache.touch("key")
    assert 0 < app.caches.ttl("django:1:key") <= cache.default_timeout
    assert cache.touch("key", None)
    assert app.caches.ttl("django:1:key") == -1

    cache.set("key", 2, timeout=0)

    assert cache.get("key", "absent") == "absent"
    assert not cache.touch("key", None)


def test_clear_leaves_the_feeds(app, pair):
    others = app.all_keys()
    cache.set_many(dict.fromkeys("abcdef", 1))

    cache.clear()

    assert others
    assert app.all_keys() == others


def test_every_key_is_absent_while_redis_is_down(app):
    cache.set("key", 1)

    with redis_down():
        assert cache.get("key", "absent") == "absent"
        assert cache.set_many({"key": 2}) == ["key"]
        assert not cache.add("other", 1)
