"""Transactions whose statements share round trips."""

from contextlib import suppress

import pytest
from django.db import DataError, OperationalError, close_old_connections, transaction

from core.db.sql import PreparedStatement, pipelined_transaction
from core.models import Job
from tests.app import round_trips

ADD = PreparedStatement(
    "INSERT INTO core_job (kind, subject, priority) VALUES ('test', 6 / $by, 1) RETURNING subject",
    by="int",
)
COUNT = PreparedStatement("SELECT count(*) FROM core_job")


class Refused(Exception):
    pass


def refuse(rows):
    raise Refused(rows)


def subjects():
    return list(Job.objects.order_by("id").values_list("subject", flat=True))


@pytest.fixture(params=[False, True], ids=["direct", "as behind PgBouncer"])
def pooled(app, settings, request):
    settings.FEEDSITE_PGBOUNCER = request.param


def test_every_kind_of_read_sees_the_statements_before_it(pooled):
    with pipelined_transaction():
        ADD.run(by=1)
        assert COUNT.value() == 1
        ADD.run(by=2)
        assert subjects() == [6, 3]
        ADD.run(by=3)

    assert subjects() == [6, 3, 2]


@pytest.mark.parametrize(
    ("fail", "error"),
    [
        (lambda: ADD.run(by=0), DataError),
        (lambda: ADD.run_and_check(refuse, by=2), Refused),
        (lambda: refuse([]), Refused),
    ],
)
def test_a_failure_commits_nothing(pooled, fail, error):
    committed = []

    @pipelined_transaction()
    def write():
        transaction.on_commit(lambda: committed.append(True))
        ADD.run(by=1)
        fail()
        ADD.run(by=3)

    with pytest.raises(error):
        write()

    assert (subjects(), COUNT.value(), committed) == ([], 0, [])


def test_it_can_be_marked_for_rollback(pooled):
    with pipelined_transaction():
        ADD.run(by=1)
        transaction.set_rollback(True)

    assert subjects() == []


def test_inside_another_transaction_it_does_not_commit(pooled):
    with transaction.atomic():
        with pipelined_transaction():
            ADD.run(by=1)
        assert subjects() == [6]
        transaction.set_rollback(True)

    assert subjects() == []


@pytest.mark.parametrize("inner", [transaction.atomic, pipelined_transaction])
def test_an_inner_block_undoes_only_its_own_statements(pooled, inner):
    with pipelined_transaction():
        ADD.run(by=1)
        with suppress(Refused), inner():
            ADD.run(by=2)
            refuse([])
        ADD.run(by=3)

    assert subjects() == [6, 2]


def test_a_connection_lost_among_the_statements_is_an_outage(pooled):
    disconnect = PreparedStatement("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)")

    @pipelined_transaction()
    def write():
        ADD.run(by=1)
        disconnect.run()
        ADD.run(by=2)

    with pytest.raises(OperationalError):
        write()
    close_old_connections()

    assert COUNT.value() == 0


def test_a_publish_takes_four_round_trips_and_a_like_two(app, pair, settings):
    settings.FEEDSITE_RATE_LIMITS = True
    reader, author = pair
    reader.add("likes", author.publish())  # It prepares the statements.

    with round_trips() as publishing:
        post = author.publish()
    with round_trips() as liking:
        reader.add("likes", post)

    assert (publishing, liking) == ([4], [2])
