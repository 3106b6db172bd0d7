from datetime import timedelta
from functools import partial
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.models import Account
from core import events, ids
from core.jobs import outbox, pacing
from core.models import Job, Pass
from posts.models import Like
from ranking import affinity, post_store
from ranking.models import Activity, Affinity, ChangedAccount, PartnerList
from ranking.signals import HALF_LIFE
from ranking.similarity import RECENT_ENGAGERS
from tests.app import at_once
from tests.ranking.helpers import column, live_features
from tests.ranking.histories import import_rows


@pytest.fixture(autouse=True)
def tiny_slices(monkeypatch):
    monkeypatch.setattr(affinity, "SLICE_ACCOUNTS", 1)


def run_periodic_work(app):
    affinity.PASSES.schedule()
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
    affinity.PASSES.run_slice(up_to=ids.generate())
    reader.add("likes", post)
    affinity.refresh()
    assert column(reader, [post], "affinity") == [1]


def test_a_pass_runs_at_first_start_and_then_once_an_interval(app, pair, monkeypatch):
    reader, author = pair
    first, second = author.publish_many(2)
    app.catch_up()
    reader.add("likes", first)
    affinity.PASSES.schedule()
    affinity.PASSES.schedule()
    assert Job.objects.count() == 1
    app.catch_up()

    reader.add("likes", second)
    run_periodic_work(app)
    assert column(reader, [first], "affinity") == [1]
    an_interval_later = ids.generate()
    monkeypatch.setattr("core.jobs.passes._ago", lambda _: an_interval_later)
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


@pytest.mark.parametrize("slices_by_worker", [1, 2, 3, 4])
def test_a_worker_that_shares_a_refresh_causes_no_second_pass(app, pair, slices_by_worker):
    """Two accounts make two slices, so in some of the cases the worker ends the pass."""
    app.catch_up()
    now = ids.generate()
    assert affinity.PASSES.run_slice(up_to=now)
    until = Pass.objects.get().until
    affinity.PASSES.schedule()
    for _ in range(slices_by_worker):
        outbox.run_next_slice()
    while affinity.PASSES.run_slice(up_to=now):
        pass
    app.catch_up()

    assert Pass.objects.get().until == until
    assert not Job.objects.exists()


def act_at_random(people, posts, random, count):
    for _ in range(count):
        person, post = random.choice(people), random.choice(posts)
        match random.choice(["like", "like", "like", "reply", "repost"]):
            case "like":
                person.add("likes", post)
            case "reply":
                person.publish(reply_to=post)
            case "repost":
                person.repost(post)


def stored():
    totals = {}
    for model in (Affinity, Activity):
        for row in model.objects.values():
            key = tuple(row.pop(name) for name in list(row) if name.endswith("_id"))
            totals |= {(*key, name): value for name, value in row.items() if value}
    for account, partners, amounts in PartnerList.objects.values_list():
        totals |= {(account, one, "partner"): n for one, n in zip(partners, amounts, strict=True)}
    return totals


@pytest.mark.slow
def test_passes_over_the_changed_accounts_give_what_passes_over_all_give(app):
    random, people = Random(1), app.accounts(" ".join(f"p{n}" for n in range(16)))
    posts = [people[0].publish()]
    affinity.refresh()
    for _ in range(8):
        act_at_random(people, posts[:2], random, 8)
        with transaction.atomic():
            ChangedAccount.objects.bulk_create(
                map(ChangedAccount, Account.objects.values_list("id", flat=True))
            )
            affinity.refresh()
            of_all = stored()
            transaction.set_rollback(True)
        affinity.refresh()
        assert stored() == pytest.approx(of_all)
        posts.insert(1, random.choice(people).publish())


@pytest.mark.slow
def test_the_earliest_account_that_a_new_like_can_be_a_partner_of_is_found(app):
    author, last, *earlier = app.accounts(" ".join(f"p{n}" for n in range(RECENT_ENGAGERS + 2)))
    post = author.publish()
    for account in (*earlier, author):
        account.add("likes", post)
    affinity.refresh()
    last.add("likes", post)
    affinity.refresh()

    partners = PartnerList.objects.get(account__handle=earlier[0].id).accounts
    assert Account.objects.get(handle=last.id).id in partners


@pytest.mark.slow
def test_workers_that_share_passes_give_what_a_full_recount_gives(app, monkeypatch):
    people = app.accounts("a b c d e f")
    posts = [one.publish() for one in people]
    app.catch_up()
    monkeypatch.setattr(pacing, "_load_percent", lambda _: 0)
    monkeypatch.setattr("core.jobs.passes.SLICE_ROWS", 3)

    def work_until(now):
        while not Pass.objects.filter(stage=None, until__gte=now).exists():
            affinity.PASSES.run_slice(up_to=now, in_job=True)

    for half in (posts[:3], posts[3:]):
        for person in people:
            for post in half:
                person.add("likes", post)
        at_once([partial(work_until, ids.generate())] * 3)
    shared = stored()
    affinity.PASSES.run_full()

    assert len(shared) > 100
    assert shared == pytest.approx(stored())


def test_a_like_is_counted_if_a_pass_ends_between_it_and_its_event(pair):
    reader, author = pair
    post = author.publish()
    affinity.refresh()
    reader.add("likes", post)
    affinity.PASSES.run_slice(up_to=ids.generate())
    Pass.objects.update(until=Like.objects.get().since)
    affinity.refresh()
    assert column(reader, [post], "affinity") == [1]


def test_a_scheduled_pass_leaves_writes_that_may_not_have_committed(pair):
    reader, author = pair
    affinity.refresh()
    reader.add("likes", author.publish())
    affinity.PASSES.run_slice(up_to=Pass.objects.get().until + 1)
    assert Pass.objects.get().until < Like.objects.get().since


def test_likes_whose_events_were_pruned_are_counted(pair, monkeypatch):
    reader, author = pair
    post = author.publish()
    affinity.refresh()
    reader.add("likes", post)
    monkeypatch.setattr(events, "LIFETIME", timedelta(seconds=-1))
    events.prune()
    affinity.refresh()
    assert column(reader, [post], "affinity") == [1]


def test_an_undone_like_stays_only_if_it_was_counted_and_until_a_full_recount(pair):
    reader, author = pair
    counted, uncounted = author.publish_many(2)
    reader.add("likes", counted)
    affinity.refresh()
    reader.add("likes", uncounted)
    for post in (counted, uncounted):
        reader.delete(f"/v1/me/likes/{post}")
    affinity.refresh()
    assert column(reader, [counted], "affinity") == [1]
    affinity.PASSES.run_full()
    assert column(reader, [counted], "affinity") == [0]
