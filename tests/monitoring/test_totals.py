import pytest
from django.db import connection

from core import totals
from core.db.sql import Statement
from feeds.metrics import FANOUT_LAG, SQL_PAGES
from tests.app import at_once, costs


def test_nothing_is_lost_or_doubled_when_threads_record_and_save_at_once(app):
    def work():
        for _ in range(10):
            for _ in range(500):
                SQL_PAGES.add()
            totals.save()

    at_once([work] * 4)

    assert SQL_PAGES.value(totals.read()) == 20_000


def test_an_idle_process_saves_nothing(app):
    with costs() as spent:
        totals.save()

    assert spent() == (0, 0)


def test_what_cannot_be_saved_is_kept_for_the_next_time(app):
    backend = Statement("SELECT pg_backend_pid()").value()
    terminate = Statement("SELECT pg_terminate_backend($pid, 5000)", pid="int")
    at_once([lambda: terminate.run(pid=backend)])
    SQL_PAGES.add(2)

    totals.save()
    assert connection.connection is None
    SQL_PAGES.add()
    totals.save()

    assert SQL_PAGES.value(totals.read()) == 3


@pytest.mark.parametrize(
    ("observed", "share", "expected"),
    [
        ([], 0.99, None),
        ([0], 0.5, 0.0025),
        ([0.6, 0.7, 0.8, 1], 0.5, 0.75),
        ([0.001] * 98 + [20] * 2, 0.99, 20),
        ([1e6], 0.99, 3600),
    ],
)
def test_quantiles_are_estimated_from_the_buckets(app, observed, share, expected):
    for seconds in observed:
        FANOUT_LAG.observe(seconds)
    totals.save()

    assert FANOUT_LAG.quantile(share, totals.read()) == pytest.approx(expected)
