import pytest
import redis
from django.core.management import CommandError, call_command

from feedsite.server.ports import LOOPBACK, free_port


def test_it_empties_the_feeds_and_the_cache_and_no_other_database(app, pair, settings):
    urls = [settings.REDIS_URL.removesuffix("/0") + database for database in ("/1", "/2")]
    settings.FEEDSITE_CACHE_URL, settings.FEEDSITE_BROKER_URL = urls
    cache, broker = map(redis.Redis.from_url, urls)
    broker.lpush("feedsite", "a task")
    reader, author = pair
    post = author.publish()
    app.catch_up()
    assert reader.feed() == [post]
    assert all([app.all_keys(), broker.keys()])
    assert cache.keys() or settings.FEEDSITE_CACHE_CLUSTER_URLS

    call_command("clear_redis")

    assert (app.all_keys(), cache.keys()) == ([], [])
    assert broker.keys()
    assert reader.feed() == [post]


@pytest.mark.parametrize(
    "name",
    ["REDIS_URL", "FEEDSITE_CACHE_URL", "FEEDSITE_CLUSTER_URLS", "FEEDSITE_CACHE_CLUSTER_URLS"],
)
def test_a_server_that_is_down_is_named(settings, name):
    url = f"redis://:hunter2@{LOOPBACK}:{free_port()}"
    setattr(settings, name, (url,) if name.endswith("URLS") else url)

    with pytest.raises(CommandError, match=f"Cannot empty the Redis at {name}") as refusal:
        call_command("clear_redis", skip_checks=True)

    assert "hunter2" not in str(refusal.value)
