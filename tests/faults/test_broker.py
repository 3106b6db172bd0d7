"""The same trial, with the broker on a server of its own."""

from contextlib import ExitStack

import pytest

from tests.cluster import Server
from tests.faults.rig import frozen, memory_limit, running_rig

pytestmark = pytest.mark.faults


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("broker"))
    yield server
    server.kill()


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory, broker):
    with running_rig(tmp_path_factory.mktemp("faults"), FEEDSITE_BROKER_URL=broker.url) as rig:
        yield rig


def test_posts_are_delivered_while_the_broker_is_frozen(broker, fault):
    with ExitStack() as thaw, fault("The broker frozen, until the trial has ended") as trial:
        thaw.enter_context(frozen(broker.process.pid))
        trial.end_fault()
        trial.load.go_on(posts=20)


def test_posts_are_delivered_while_the_broker_is_full(broker, fault):
    with ExitStack() as limit, fault("The broker full, until the trial has ended") as trial:
        limit.enter_context(memory_limit(broker.client, 1, policy="noeviction"))
        trial.end_fault()
        trial.load.go_on(posts=20)


def test_posts_are_delivered_while_the_broker_is_stopped(broker, fault):
    with fault("The broker stopped, until the trial has ended") as trial:
        broker.kill()
        trial.end_fault()
        trial.load.go_on(posts=20)
