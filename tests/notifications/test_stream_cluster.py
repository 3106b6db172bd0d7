"""Waking streams through a Redis Cluster. These tests run only with `pytest --cluster`."""

import pytest

from benchmarks.waiting import wait_for
from tests.notifications.streaming import live_on, streaming_rig

CHANNEL = "feedsite:news:0"


@pytest.fixture(scope="module")
def cluster(pytestconfig):
    return pytestconfig.cluster or pytest.skip("This needs --cluster.")


def listened_to(cluster):
    return [node for node in cluster.nodes if node.client.pubsub_numsub(CHANNEL)[0][1]]


def test_streams_are_woken_through_a_resharding_and_the_loss_of_any_node(cluster, tmp_path):
    """The timer is off, and the lists are on another server, so each event was woken by news."""
    with (
        streaming_rig(tmp_path, FEEDSITE_CACHE_CLUSTER_URLS=cluster.urls) as rig,
        rig.switches.on("no sweep"),
        live_on(rig) as live,
    ):
        reader, author = live.pair()
        stream = live.open(reader)

        def check_woken():
            post = author.publish()
            assert stream.next("posts").ids == [post]

        def published_to():
            stats = {node: node.client.info("commandstats") for node in cluster.nodes}
            return [node for node in cluster.nodes if "cmdstat_publish" in stats[node]]

        for node in cluster.nodes:
            node.client.config_resetstat()
        wait_for(lambda: listened_to(cluster))
        check_woken()
        slot = cluster.nodes[0].cluster("KEYSLOT", CHANNEL)
        source = cluster.owner_of(slot)
        cluster.move(slot, source, next(n for n in cluster.primaries() if n is not source))
        check_woken()

        for nodes in (published_to, lambda: listened_to(cluster)):
            # The first may only show that the process subscribed again.
            cluster.fail_over(nodes()[0], meanwhile=lambda: [check_woken() for _ in range(2)])
            check_woken()
        assert "Traceback" not in rig.site.output()
