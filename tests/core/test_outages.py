import os
import signal
import time
from contextlib import closing
from unittest import mock

import pytest
from django.db import connection, connections, transaction

from benchmarks.waiting import wait_for
from core.db import routing
from core.db.sql import Statement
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


def test_a_read_that_finds_its_connection_closed_in_a_transaction_is_repeated(app):
    def reader():
        with transaction.atomic():
            return Statement("SELECT 1").value()

    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid]
        )

    assert routing.read(reader) == 1
