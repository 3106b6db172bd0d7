import time
from datetime import timedelta

from django.db.models.functions import Now

from core.jobs import outbox
from core.models import Job
from feeds import actions
from feeds.fanout import delivery
from ranking.scorers import ModelScorer
from tests.app import Caller, redis_down
from tests.monitoring.helpers import added_by, lookups, scrape


def test_only_the_server_key_may_scrape(app):
    app.account("asha")

    assert Caller().refusal("GET", "/metrics") == (401, "credential_missing")
    assert Caller(app.token("asha")).refusal("GET", "/metrics") == (403, "server_key_required")
    assert app.server.call("GET", "/metrics")["Content-Type"].startswith("text/plain; version=")


def test_a_new_site_shows_every_series_at_zero(app):
    series = scrape(app)

    assert set(series.values()) == {0}
    assert {layer.split()[0] for layer in lookups(series)} == {
        *("feed_lists", "author_lists", "sessions", "ranker_posts", "ranker_viewers"),
        *("content_process", "content_redis", "authors_process", "authors_redis"),
    }


def test_a_cold_page_misses_every_layer_and_a_warm_one_hits(app):
    reader, author = app.accounts("reader author")
    reader.follow(author)
    author.publish_many(3)
    app.catch_up()

    cold, warm = (added_by(app, lambda: reader.page(order="ranked")) for _ in range(2))

    assert lookups(cold) == {
        "feed_lists miss": 1,
        "ranker_posts miss": 3,
        "ranker_viewers miss": 1,
        "content_process miss": 3,
        "content_redis miss": 3,
        "authors_process miss": 1,
        "authors_redis miss": 1,
    }
    assert lookups(warm) == {
        "feed_lists hit": 1,
        "ranker_posts hit": 3,
        "ranker_viewers hit": 1,
        "content_process hit": 3,
        "authors_process hit": 1,
    }
    assert (cold["rebuilds_total feed"], warm["rebuilds_total feed"]) == (1, 0)
    assert warm["pages_total ranked"] == warm["read_seconds_count ranked"] == 1
    assert warm["sql_pages_total"] == warm["unranked_pages_total"] == 0


def test_a_stale_list_is_a_miss(app, pair):
    actions.bump_generation()

    added = added_by(app, pair[0].page)

    assert lookups(added) == {"feed_lists miss": 1}
    assert added["rebuilds_total feed"] == 1


def test_pulled_authors_lists_are_counted_apart(app, low_threshold):
    author, *readers = app.accounts("author a b c")
    for reader in readers:
        reader.follow(author)
    actions.rebalance_authors()

    added = added_by(app, lambda: [reader.page() for reader in readers])

    assert added["rebuilds_total author"] == lookups(added)["author_lists miss"] == 1
    assert lookups(added)["author_lists hit"] == 2


def test_a_lost_session_is_a_miss(app, pair):
    reader, author = pair
    author.publish_many(3)
    app.catch_up()
    cursor = reader.page(order="ranked", limit=1)["next"]

    assert lookups(added_by(app, lambda: reader.page(cursor=cursor)))["sessions hit"] == 1
    app.flush()
    assert lookups(added_by(app, lambda: reader.page(cursor=cursor)))["sessions miss"] == 1


def test_only_pages_that_were_asked_for_ranked_count_as_unranked(app, pair, monkeypatch):
    reader, author = pair
    author.publish()
    app.catch_up()
    monkeypatch.setattr(ModelScorer, "live", lambda *_: 1 / 0)

    added = added_by(app, lambda: [reader.page(order=order) for order in ("ranked", "latest")])

    assert added["pages_total ranked"] == added["pages_total latest"] == 1
    assert added["unranked_pages_total"] == 1


def test_with_redis_down_each_page_counts_once_as_from_sql(app, pair):
    reader, author = pair
    author.publish()

    with redis_down():
        added = added_by(app, lambda: [reader.page(order=order) for order in ("ranked", "latest")])

    assert added["sql_pages_total"] == 2
    assert added_by(app, reader.page)["sql_pages_total"] == 0


def test_lag_runs_from_the_post_to_the_end_of_its_last_slice(app, monkeypatch):
    monkeypatch.setattr(actions, "BATCH_SIZE", 2)
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 1)
    author, *readers = app.accounts("author a b c")
    for reader in readers:
        reader.follow(author)
    started = time.monotonic()
    author.publish()

    assert added_by(app, outbox.run_next_slice)["fanout_lag_seconds_count"] == 0
    time.sleep(0.06)
    added = added_by(app, app.catch_up)

    assert added["fanout_lag_seconds_count"] == added["fanout_lag_seconds_bucket +Inf"] == 1
    assert added["fanout_lag_seconds_bucket 0.05"] == 0
    assert 0.06 < added["fanout_lag_seconds_sum"] < time.monotonic() - started


def test_the_backlog_leaves_out_jobs_that_were_set_aside(app, pair):
    _, old, failed = pair[1].publish_many(3)
    Job.objects.filter(subject=old).update(not_before=Now() - timedelta(seconds=90))
    Job.objects.filter(subject=failed).update(not_before=Now() - timedelta(days=1), set_aside=True)

    series = scrape(app)

    assert series["backlog_jobs deliver_post"] == 2
    assert 90 <= series["backlog_age_seconds deliver_post"] < 120
    assert series["set_aside_jobs deliver_post"] == 1
    app.catch_up()
    assert scrape(app)["backlog_age_seconds deliver_post"] == 0
