from datetime import timedelta

import pytest
from django.utils import timezone

from core import ids
from core.jobs import outbox
from core.models import Job
from ranking import affinity, post_store
from ranking.signals import HALF_LIFE
from tests.app import at_once
from tests.ranking.helpers import column, live_features
from tests.ranking.histories import import_rows


@pytest.fixture(autouse=True)
def tiny_slices(monkeypatch):
    monkeypatch.setattr(affinity, "SLICE_ACCOUNTS", 1)


def run_periodic_work(app):
    affinity.schedule()
    app.catch_up()


def test_each_kind_of_engagement_counts_in_its_own_direction(pair):
    reader, author = pair
    liked, hidden = author.publish_many(2)
    reader.add("likes", liked)
    reader.publish(reply_to=liked)
    reader.repost(liked)
    reader.add("hidden", hidden)
    author.add("likes", reader.publish())
    author.add("likes", liked)
    affinity.refresh()

    features = live_features(reader, [liked])
    names = ["affinity", "reverse_affinity", "author_hides", "predicted_engagement"]
    assert [features[name][0] for name in names] == pytest.approx([3, 1, 1, 3 / (2 + 1)], rel=1e-4)


def test_a_refresh_adds_only_what_is_new_and_shows_at_once(pair):
    reader, author = pair
    posts = author.publish_many(3)
    for count, post in enumerate(posts, 1):
        reader.add("likes", post)
        affinity.refresh()
        assert column(reader, [post], "affinity") == [count]


def test_refreshes_at_the_same_time_count_nothing_twice(pair):
    reader, author = pair
    post = author.publish()
    reader.add("likes", post)
    at_once([affinity.refresh] * 4)
    assert column(reader, [post], "affinity") == [1]


def test_a_refresh_does_not_stop_where_an_unfinished_pass_would(pair):
    reader, author = pair
    post = author.publish()
    affinity.count_next_slice(up_to=ids.generate())
    reader.add("likes", post)
    affinity.refresh()
    assert column(reader, [post], "affinity") == [1]


def test_a_pass_runs_at_first_start_and_then_once_an_interval(app, pair, monkeypatch):
    reader, author = pair
    first, second = author.publish_many(2)
    app.catch_up()
    reader.add("likes", first)
    affinity.schedule()
    affinity.schedule()
    assert Job.objects.count() == 1
    app.catch_up()

    reader.add("likes", second)
    run_periodic_work(app)
    assert column(reader, [first], "affinity") == [1]
    monkeypatch.setattr(affinity, "INTERVAL", timedelta())
    run_periodic_work(app)
    assert column(reader, [first], "affinity") == [2]


def test_imported_engagement_is_counted_soon_and_has_decayed_with_its_age(app, pair):
    reader, author = pair
    post = author.publish()
    reader.add("likes", post)
    run_periodic_work(app)

    then = (timezone.now() - HALF_LIFE).isoformat()
    old = {"id": "old", "author": "author", "content": "Hello", "created_at": then}
    import_rows("posts", old, old | {"id": "reply", "author": "reader", "reply_to": "old"})
    run_periodic_work(app)
    assert column(reader, [post], "affinity") == [1.5]

    import_rows("likes", {"account": "reader", "post": "old", "created_at": then})
    run_periodic_work(app)
    post_store.forget()
    assert column(reader, [post], "affinity") == [2]
    assert column(reader, [post], "predicted_engagement") == [2 / (1.5 + 1)]


@pytest.mark.parametrize("slices_by_worker", [1, 2])
def test_a_worker_that_shares_a_refresh_causes_no_second_pass(
    app, pair, monkeypatch, slices_by_worker
):
    """Two accounts make three slices, so in one of the cases the worker ends the pass."""
    app.catch_up()
    passes, count, count_next_slice = set(), affinity._count, affinity.count_next_slice

    def record_pass(viewers, *, after, until):
        passes.add(until)
        count(viewers, after=after, until=until)

    def then_a_worker(**options):
        monkeypatch.setattr(affinity, "count_next_slice", count_next_slice)
        position = count_next_slice(**options)
        affinity.schedule()
        for _ in range(slices_by_worker):
            assert outbox.run_next_slice()
        return position

    monkeypatch.setattr(affinity, "_count", record_pass)
    monkeypatch.setattr(affinity, "count_next_slice", then_a_worker)
    affinity.refresh()
    app.catch_up()

    assert len(passes) == 1
    assert not Job.objects.exists()
