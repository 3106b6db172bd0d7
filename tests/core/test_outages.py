import os
import signal
import time
from unittest import mock

import pytest

from benchmarks.waiting import wait_for
from core.redis.store import Store
from tests.app import forget_outages


@pytest.fixture
def thaw(app):
    """Freezes Redis, and gives the call that lets it go on."""
    server = app.redis.info()["process_id"]
    os.kill(server, signal.SIGSTOP)
    yield lambda: os.kill(server, signal.SIGCONT)
    os.kill(server, signal.SIGCONT)
    forget_outages()


def test_only_the_first_call_waits_for_a_frozen_redis(pair, thaw):
    reader, _ = pair
    exchange, in_request = Store._exchange, []

    def note(store, commands):
        in_request.append(commands[0][0] != b"EXISTS")
        return exchange(store, commands)

    with mock.patch.object(Store, "_exchange", note):
        post = reader.publish()
        while in_request.count(False) < 2:
            assert reader.feed(order="ranked") == [post]
            time.sleep(0.02)
    assert in_request.count(True) == 1

    thaw()
    wait_for(lambda: reader.page(order="ranked")["ranked"])
