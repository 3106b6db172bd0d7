"""Caches on a Redis Cluster. These tests run only with `pytest --cluster`."""

import signal
from contextlib import contextmanager
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from redis.connection import Connection

from benchmarks.waiting import wait_for
from core.outages import Outage
from core.redis.cache import cache_store
from feedsite.server import preflight
from posts import hydration
from tests.app import costs, forget_outages, ids_of

KEYS = [f"key:{number}" for number in range(30)]


@pytest.fixture
def cluster(request):
    yield request.config.cluster or pytest.skip("This needs --cluster.")
    forget_outages()


@pytest.fixture
def posts(cluster, app, pair):
    reader, author = pair
    posts = {author.publish(f"Post {number}"): f"Post {number}" for number in range(20)}
    app.catch_up()
    reader.page()
    return posts


@contextmanager
def hanging(cluster, node):
    node.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        node.process.send_signal(signal.SIGCONT)
        cluster.wait_until_whole()
        wait_for(lambda: cache_store().get_many(KEYS), despite=(Outage,))


def texts(reader, path="/v1/me/feed", **query):
    """Read a page as a process would that has no bodies of its own."""
    hydration._bodies._local.clear()
    return {item["id"]: item["content"] for item in reader.get(path, **query)["items"]}


def test_bodies_on_several_shards_are_read_in_one_round_trip(cluster, app, pair, posts):
    reader, _ = pair
    assert sum(bool(node.client.keys("body:*")) for node in cluster.primaries()) > 1

    with costs() as spent:
        assert texts(reader, order="latest") == posts

    assert spent() == (1, 2)
    assert app.redis.keys("body:*") == []


def test_a_shard_that_hangs_is_asked_once(cluster, app):
    store, node = cache_store(), cluster.primaries()[-1]
    store.get_many(KEYS)
    send = Connection.send_packed_command

    with (
        hanging(cluster, node),
        mock.patch.object(
            Connection, "send_packed_command", autospec=True, side_effect=send
        ) as sent,
        pytest.raises(Outage),
    ):
        store.get_many(KEYS)

    assert [call.args[0].port for call in sent.call_args_list].count(node.port) == 1


def test_pages_are_right_while_a_cache_shard_is_lost_and_after_it(
    cluster, app, pair, posts, settings
):
    settings.FEEDSITE_CLUSTER_URLS = ()  # Only the caches are lost.
    reader, author = pair
    app.catch_up()
    first = reader.page(order="ranked", limit=5)
    [primary] = [node for node in cluster.primaries() if node.client.keys("orders:*")]
    deleted = min(posts.keys() - ids_of(first))
    primary.stop_replicating()
    author.delete(f"/v1/posts/{deleted}")
    del posts[deleted]
    app.catch_up()

    def check_pages():
        assert texts(reader, order="latest") == texts(reader, order="ranked") == posts
        assert texts(reader, "/v1/me/for-you") == posts
        rest = texts(reader, order="ranked", cursor=first["next"])
        assert {*ids_of(first), *rest} == posts.keys()
        assert reader.get("/v1/me/suggestions")["items"] == []

    cluster.fail_over(primary, meanwhile=check_pages)

    wait_for(lambda: reader.page(order="ranked")["ranked"])
    check_pages()


def test_values_are_found_in_the_middle_of_a_resharding_and_after_it(cluster, app):
    store, (source, target, _) = cache_store(), cluster.primaries()
    store.pipeline([(b"SET", key, key) for key in KEYS])

    def check_values():
        assert store.get_many(KEYS) == [key.encode() for key in KEYS]

    slots = {source.cluster("KEYSLOT", key) for key in source.client.keys("key:*")}
    assert slots
    for slot in slots:
        cluster.move(slot, source, target, between=check_values)
    check_values()


@pytest.mark.parametrize("name", preflight.REDIS_SETTINGS)
def test_a_role_does_not_start_with_a_node_as_a_single_server(cluster, app, settings, name):
    for node in cluster.nodes:
        setattr(settings, name, node.url)
        with pytest.raises(ImproperlyConfigured, match=f"{name} must name a single server"):
            preflight.check(["scheduler"])


def test_with_both_clusters_only_the_broker_is_a_single_server(cluster, app, pair, posts, settings):
    reader, _ = pair
    settings.REDIS_URL = settings.FEEDSITE_CACHE_URL = ""

    preflight.check(["clear_redis"])
    assert reader.page(order="ranked")["ranked"]
    assert app.redis.keys("[^_]*") == [settings.OUTBOX_QUEUE.encode()]
    call_command("clear_redis")
    assert not any(node.client.dbsize() for node in cluster.primaries())

    settings.FEEDSITE_BROKER_URL = ""
    with pytest.raises(ImproperlyConfigured, match="Set REDIS_URL"):
        preflight.check(["clear_redis"])
