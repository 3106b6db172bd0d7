"""The same trial, with the caches on three shards with replicas."""

import pytest

from tests.cluster import Cluster
from tests.faults.rig import running_rig

pytestmark = pytest.mark.faults


@pytest.fixture(scope="module")
def caches(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("caches")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory, caches):
    folder = tmp_path_factory.mktemp("faults")
    with running_rig(folder, FEEDSITE_CACHE_CLUSTER_URLS=caches.urls) as rig:
        yield rig


def test_a_cache_shard_fails_over_to_a_replica_that_lags(caches, fault):
    with fault("Cache cluster: failover to a replica that lags") as trial:
        primary = max(caches.primaries(), key=lambda node: node.client.dbsize())
        assert primary.client.keys("body:*")
        primary.stop_replicating()
        trial.load.go_on()
        caches.fail_over(primary, meanwhile=trial.load.go_on)
        assert not primary.is_primary()
