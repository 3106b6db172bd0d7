from datetime import timedelta

import pytest
from django.db import connection, transaction

from core import ids
from core.jobs import outbox, pacing
from core.jobs.passes import Passes, Stage
from core.models import Job, Pass, PassPart, RateWindow
from discovery.passes import ALL_PASSES
from ranking import affinity
from tests.app import at_once

LAST, SLICE = 40, 3


def record_numbers(stage):
    def work(_progress, after, last):
        last = min(last, after + SLICE)
        for number in range(after + 1, last + 1):  # The primary key refuses a second time.
            RateWindow.objects.create(
                account=number, kind=stage, ends_at="2100-01-01T00:00Z", used=0
            )
        return last

    return work


def recorded(stage):
    return sorted(RateWindow.objects.filter(kind=stage).values_list("account", flat=True))


@pytest.fixture
def load(monkeypatch):
    def set_to(percent):
        monkeypatch.setattr(pacing, "_load_percent", lambda _: percent)

    set_to(0)
    return set_to


@pytest.fixture
def passes(app, load, monkeypatch):
    def after_the_first(_progress):
        assert len(recorded("first")) == LAST
        return 0, LAST

    stages = [
        Stage(lambda _: (0, LAST), record_numbers("first")),
        Stage(after_the_first, record_numbers("second")),
    ]
    passes = Passes(affinity.REFRESH_AFFINITY, stages, timedelta(hours=1))
    monkeypatch.setitem(outbox.handlers, passes.kind, outbox.Handler(passes.run_job))
    monkeypatch.setattr(pacing, "MAX_PAUSE_SECONDS", 0)
    passes.schedule()
    return passes


def assert_all_was_covered_once():
    assert recorded("first") == recorded("second") == list(range(1, LAST + 1))
    assert Pass.objects.get().stage is None
    assert not PassPart.objects.exists()
    assert not Job.objects.exists()


def test_workers_at_once_cover_each_number_once_and_the_stages_in_order(passes):
    while Job.objects.filter(failures=0).exists():
        at_once([lambda: outbox.drain(seconds=10)] * 4)
    assert_all_was_covered_once()


def test_a_second_worker_does_a_slice_while_the_first_is_in_one(passes):
    stage = passes.stages[0]

    def with_a_second_worker(*arguments):
        passes.stages[0] = stage
        at_once([outbox.run_next_slice])
        assert recorded("first") == [1, 2, 3, 22, 23, 24]
        return stage.work(*arguments)

    for _ in range(2):
        outbox.run_next_slice()
    passes.stages[0] = Stage(stage.bounds, with_a_second_worker)
    outbox.run_next_slice()

    assert recorded("first") == [1, 2, 3, 4, 5, 6, 22, 23, 24]


def test_the_slice_of_a_worker_whose_connection_dies_is_done_again(app, passes):
    def die_in_a_slice():
        with transaction.atomic():
            outbox.run_next_slice()
            connection.close()

    for _ in range(2):
        outbox.run_next_slice()
    at_once([die_in_a_slice])
    assert recorded("first") == [1, 2, 3]

    while Job.objects.filter(failures=0).exists():
        app.catch_up()
    assert_all_was_covered_once()


def test_under_load_one_job_goes_on_alone_and_ends_the_pass(app, passes, load):
    for _ in range(2):
        outbox.run_next_slice()
    assert (Job.objects.count(), PassPart.objects.count()) == (2, 2)

    load(100)
    with transaction.atomic():
        outbox.run_next_slice()
        at_once([outbox.run_next_slice])
    assert (Job.objects.count(), len(recorded("first"))) == (1, 2 * SLICE)
    app.catch_up()
    assert_all_was_covered_once()


def test_a_job_that_is_dropped_loses_no_part(app, passes):
    for _ in range(4):
        outbox.run_next_slice()
    Job.objects.all().delete()
    passes.schedule()
    app.catch_up()
    assert_all_was_covered_once()


def add_idle_accounts(first, last):
    """Each has a follower, and a post of last month that the account before it liked."""
    old = ids.generate() - ids.span(timedelta(days=30))
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            WITH added AS (
                INSERT INTO accounts_account (handle, version, follower_count)
                SELECT 'idle' || n, 1, 1 FROM generate_series({first}, {last}) n RETURNING id
            ), posts AS (
                INSERT INTO posts_post (id, author_id) SELECT {old} + id, id FROM added
            )
            INSERT INTO posts_like (account_id, post_id, since)
            SELECT id - 1, {old} + id, {old} + 100000 + id FROM added
            WHERE id > (SELECT min(id) FROM added);
            ANALYZE accounts_account, posts_post, posts_like
            """
        )


@transaction.atomic
def rows_read_by_each_pass():
    def so_far():
        with connection.cursor() as cursor:
            cursor.execute(
                """
                SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
                WHERE relname = ANY(%s) OR oid IN (
                    SELECT indexrelid FROM pg_index WHERE indrelid::regclass::text = ANY(%s)
                )
                """,
                [["accounts_account", "posts_post", "posts_like", "ranking_activity"]] * 2,
            )
            return cursor.fetchone()[0]

    read = {}
    for passes in (affinity.PASSES, *ALL_PASSES):
        before = so_far()
        passes.catch_up()
        read[passes.kind] = so_far() - before
    return read


@pytest.mark.slow
@pytest.mark.parametrize("likes", [0, 3])
def test_a_pass_reads_no_more_rows_on_a_site_with_more_idle_accounts(app, pair, likes, monkeypatch):
    monkeypatch.setattr("discovery.suggestions.popular.MAX_KEPT", 5)
    monkeypatch.setattr("discovery.suggestions.popular.COMMIT_LAG", 0)
    monkeypatch.setattr("discovery.trends.counting.COMMIT_LAG", 0)
    reader, author = pair
    costs = []
    for first, last in ((1, 3_000), (3_001, 12_000)):
        add_idle_accounts(first, last)
        for passes in (affinity.PASSES, *ALL_PASSES):
            passes.run_full()
        for post in author.publish_many(likes):
            reader.add("likes", post)
        costs.append(rows_read_by_each_pass())

    small, large = costs
    assert all(large[kind] <= small[kind] + 50 for kind in small), costs
    assert max(large.values()) < 300
