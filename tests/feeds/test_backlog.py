"""With a backlog, several posts share a slice, and each is still delivered or set aside alone."""

from contextlib import suppress

import pytest
from django.db.models.functions import Now

from accounts import queries as accounts
from core.jobs import outbox
from core.models import Job
from core.outages import Outage
from core.redis import news
from feeds.fanout import delivery, watermark
from feeds.store import watermarks
from posts.actions import DELIVER_POST
from tests.app import at_once, costs, redis_down, round_trips
from tests.feeds.helpers import add_followers, held_by


@pytest.fixture(params=[0, 100], ids=["old worker", "new worker"])
def any_worker(request, monkeypatch):
    monkeypatch.setattr(outbox, "_slices_to_watch", request.param)


def waiting():
    jobs = Job.objects.filter(kind=DELIVER_POST, set_aside=False).order_by("id")
    return [str(post) for post in jobs.values_list("subject", flat=True)]


def break_delivery(monkeypatch, author, error):
    follower_batches, broken = delivery.follower_batches, accounts.get(author.id).id

    def fail(audiences, **options):
        if any(broken in timelines for timelines, _ in audiences):
            raise error
        return follower_batches(audiences, **options)

    monkeypatch.setattr(delivery, "follower_batches", fail)


def test_an_authors_posts_cost_the_queries_and_round_trips_of_one(app, pair):
    reader, author = pair
    earlier = author.publish()
    app.catch_up()
    posts = author.publish_many(5)[::-1]

    with costs() as spent:
        delivery.deliver_batch([(int(post), 0) for post in posts])

    assert spent() == (2, 3)
    assert held_by(reader) == [earlier, *posts]


def test_a_slice_takes_the_oldest_jobs_up_to_a_limit(app, pair, any_worker):
    reader, author = pair
    posts = author.publish_many(outbox.MAX_BATCH + 2)[::-1]

    outbox.run_next_slice()
    watermark.advance_watermarks()

    assert (held_by(reader), waiting()) == (posts[:-2], posts[-2:])
    assert int(posts[-3]) <= watermarks.lowest_watermark() < int(posts[-2])


def test_overlapping_audiences_each_get_their_own_posts_and_news(app, monkeypatch):
    asha, ben, both, of_asha, of_ben = app.accounts("asha ben both of_asha of_ben")
    for reader, author in ((both, asha), (both, ben), (of_asha, asha), (of_ben, ben)):
        reader.follow(author)
    everyone = asha, ben, both, of_asha, of_ben
    for reader in everyone:
        reader.page()
    app.catch_up()
    first, deleted, second, third = asha.publish(), ben.publish(), asha.publish(), ben.publish()
    ben.delete(f"/v1/posts/{deleted}")
    sent = []
    monkeypatch.setattr(news, "send", sent.append)

    outbox.run_next_slice()

    assert waiting() == []
    assert held_by(both) == [first, second, third]
    assert held_by(asha) == held_by(of_asha) == [first, second]
    assert held_by(ben) == held_by(of_ben) == [third]
    assert {*sent[0].feeds} == {accounts.get(reader.id).id for reader in everyone}


def test_small_audiences_share_a_slice_and_a_round_trip_for_their_followers(app):
    trips = []
    for count in (2, 2, 5):  # The first prepares the statements.
        authors = [app.account(f"author{len(trips)}-{n}") for n in range(count)]
        fans = [add_followers(app, author, size)[0] for size, author in enumerate(authors, 1)]
        app.catch_up()
        posts = [author.publish() for author in authors]

        with round_trips() as spent:
            outbox.run_next_slice()

        assert [held_by(fan) for fan in fans] == [[post] for post in posts]
        trips += spent
    assert trips[1] == trips[2]


@pytest.mark.usefixtures("only_one_follower_is_small")
def test_a_small_audience_does_not_share_a_slice_with_a_large_one(app, pair):
    reader, small = pair
    big = app.account("big")
    add_followers(app, big, 4)
    big_post, small_post = big.publish(), small.publish()

    outbox.run_next_slice()

    assert (held_by(reader), waiting()) == ([small_post], [big_post])


def test_posts_at_different_positions_each_resume_at_their_own(app, one_follower_per_slice):
    author = app.account("author")
    fans = add_followers(app, author, 3)
    first = author.publish()
    outbox.run_next_slice()
    second = author.publish()

    outbox.run_next_slice()

    assert [held_by(fan) for fan in fans] == [[first, second], [first], []]
    app.catch_up()
    assert [held_by(fan) for fan in fans] == [[first, second]] * 3


def test_many_audiences_divide_a_slice(app, monkeypatch, one_follower_per_slice):
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 2)
    monkeypatch.setattr(delivery, "MAX_FULL_AUDIENCES", 1)
    authors = app.accounts("asha ben")
    fans = [fan for author in authors for fan in add_followers(app, author, 2)]
    first, second = (author.publish() for author in authors)

    outbox.run_next_slice()

    assert [held_by(fan) for fan in fans] == [[first], [], [second], []]


def test_two_workers_never_take_the_same_job(app, pair):
    reader, author = pair
    posts = author.publish_many(outbox.MAX_BATCH + 6)

    at_once([outbox.run_next_slice] * 2)
    app.catch_up()

    assert sorted(held_by(reader)) == sorted(posts)


@pytest.mark.parametrize(("error", "delivered_at_once"), [(ValueError, True), (SystemExit, False)])
def test_only_the_job_that_fails_or_ends_its_worker_is_set_aside(
    app, pair, monkeypatch, error, delivered_at_once
):
    monkeypatch.setattr(outbox, "_slices_to_watch", 100)
    reader, author = pair
    broken = app.account("broken")
    reader.follow(broken)
    reader.page()
    before, bad, after = author.publish(), broken.publish(), author.publish()
    break_delivery(monkeypatch, broken, error)

    with suppress(SystemExit):
        outbox.run_next_slice()
    assert waiting() == ([bad] if delivered_at_once else [before, bad, after])
    for _ in range(outbox.MAX_FAILURES + 2):
        Job.objects.update(not_before=Now())
        with suppress(SystemExit):
            outbox.run_next_slice()

    assert (waiting(), Job.objects.get(set_aside=True).subject) == ([], int(bad))
    assert held_by(reader) == [before, after]
    assert reader.feed() == [after, bad, before]


def test_an_outage_leaves_every_job_of_a_batch_as_it_was(app, pair, any_worker):
    pair[1].publish_many(3)
    before = list(Job.objects.order_by("id").values())

    with redis_down(), pytest.raises(Outage):
        outbox.run_next_slice()

    assert list(Job.objects.order_by("id").values()) == before
