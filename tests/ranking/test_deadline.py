"""A site's own scorer, and what happens when it fails or is slow."""

import threading
import time
from contextlib import closing
from itertools import count

import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured

from core.db.sql import Statement
from ranking import deadline, post_store, similar_accounts, time_limit, viewer_store
from ranking.deadline import LIMIT_SECONDS
from ranking.scorer_pool import ScorerPool
from ranking.scorers import ModelScorer
from tests.app import ids_of
from tests.ranking.helpers import live_features


@pytest.fixture
def use_scorer(app, settings, monkeypatch):
    monkeypatch.setattr(deadline, "LIMIT_SECONDS", LIMIT_SECONDS)
    settings.FEEDSITE_WEB_THREADS = 1

    def use(name):
        settings.FEEDSITE_SCORER = f"tests.ranking.scorers.{name}"
        deadline.start()

    yield use
    deadline.stop()


@pytest.fixture
def posts(app, pair):
    posts = pair[1].publish_many(5)
    app.catch_up()
    return posts


def test_a_sites_own_scorer_orders_the_feed(pair, posts, use_scorer, monkeypatch):
    monkeypatch.setattr(deadline, "LIMIT_SECONDS", 5)
    use_scorer("OldestFirst")

    assert pair[0].feed(order="ranked", limit=2) == posts[::-1]


@pytest.mark.parametrize(
    "scorer", ["Sleeps", "Spins", "Raises", "Exits", "ReturnsNan", "ReturnsTooFew"]
)
def test_a_failing_scorer_gives_newest_first_and_uses_up_no_threads(
    pair, posts, use_scorer, scorer
):
    use_scorer(scorer)
    threads = threading.active_count()

    for _ in range(10):
        pages = list(pair[0].pages("/v1/me/feed", limit=2))
        assert [post for page in pages for post in ids_of(page)] == posts
        assert {page["ranked"] for page in pages} == {False}

    assert threading.active_count() <= threads + 1


def test_ranking_returns_after_a_slow_call_but_not_for_an_open_cursor(pair, posts, use_scorer):
    reader, _ = pair
    live_features(reader, posts)  # With the features cached, only the scorer is slow.
    use_scorer("SlowOnce")
    first = reader.get("/v1/me/feed", limit=2)
    time.sleep(0.5)

    assert ids_of(first) + reader.all_ids("/v1/me/feed", cursor=first["next"]) == posts
    assert reader.feed(order="ranked") == posts[::-1]


def test_a_scorer_that_cannot_be_built_stops_the_start():
    with pytest.raises(ImproperlyConfigured, match=r"(?s)FEEDSITE_SCORER.*Missing"):
        ScorerPool("tests.ranking.scorers.Missing", processes=1, timeout=1)


def test_a_scorer_starts_beside_packages_with_our_names(tmp_path, monkeypatch):
    for package in ("core", "ranking"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "mine.py").write_text("class Same:\n    def score(self, rows): return rows\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    with closing(ScorerPool("mine.Same", processes=1, timeout=10)) as pool:
        assert list(pool.score([2, 1])) == [2, 1]


@pytest.mark.parametrize(
    ("store", "statement"),
    [(post_store, "_LOAD"), (viewer_store, "_LOAD"), (similar_accounts, "_READ")],
)
def test_a_page_does_not_wait_for_slow_features(app, pair, posts, monkeypatch, store, statement):
    app.flush()
    post_store.forget()
    with monkeypatch.context() as slow:
        slow.setattr(deadline, "LIMIT_SECONDS", 0.3)
        slow.setattr(store, statement, Statement("SELECT pg_sleep(5)"))
        with pytest.raises(deadline.RankingFailed) as failure, deadline.as_ranking_failure():
            live_features(pair[0], posts)
        assert "canceling statement" in str(failure.value.__cause__.__cause__)
        page = pair[0].page(order="ranked")

    assert (page["ranked"], ids_of(page)) == (False, posts)


def test_loading_and_scoring_share_one_limit(pair, posts, monkeypatch):
    def slowed(function):
        return lambda *arguments, **options: time.sleep(0.3) or function(*arguments, **options)

    monkeypatch.setattr(deadline, "LIMIT_SECONDS", 0.5)
    monkeypatch.setattr(deadline, "has_model", lambda *_: True)
    monkeypatch.setattr(ModelScorer, "score", slowed(ModelScorer.score))
    monkeypatch.setattr(post_store, "read", slowed(post_store.read))
    assert not pair[0].page(order="ranked")["ranked"]


def test_what_was_loaded_before_the_limit_stays_cached(pair, posts, monkeypatch):
    def run_out():
        if next(calls):
            raise TimeoutError

    calls, ids = count(), np.array(posts, np.int64)
    monkeypatch.setattr(post_store, "BATCH", 2)
    monkeypatch.setattr(time_limit, "limit_statements", run_out)
    post_store.forget()
    with pytest.raises(TimeoutError):
        post_store.read(ids, ages=np.zeros(5), now=time.time())
    assert np.count_nonzero(post_store._cache().get(ids)[1]) == 2
