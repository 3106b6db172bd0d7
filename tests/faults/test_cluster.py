"""The same trial, with the lists on three shards with replicas."""

import time

import pytest

from tests.cluster import Cluster
from tests.faults.rig import running_rig

pytestmark = pytest.mark.faults


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory, cluster):
    with running_rig(tmp_path_factory.mktemp("faults"), FEEDSITE_CLUSTER_URLS=cluster.urls) as rig:
        yield rig


def busiest_first(cluster):
    return sorted(cluster.primaries(), key=lambda node: -len(node.client.keys("feed:*")))


def test_a_shard_fails_over_to_a_replica_that_lags(cluster, fault):
    with fault("Cluster: failover to a replica that lags") as trial:
        primary = busiest_first(cluster)[0]
        assert primary.client.keys("feed:*")
        primary.stop_replicating()
        trial.load.go_on()
        cluster.fail_over(primary)
        assert not primary.is_primary()


def test_slots_move_to_another_shard(cluster, fault):
    with fault("Cluster: resharding"):
        source, target, _ = busiest_first(cluster)
        feeds = source.client.keys("feed:*")
        cluster.reshard(source, target, keys_at_once=1, between=lambda: time.sleep(0.1))
        assert feeds
        assert set(feeds) <= set(target.client.keys("feed:*"))
