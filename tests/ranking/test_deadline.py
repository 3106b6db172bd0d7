"""A site's own scorer, and what happens when it fails or is slow."""

import threading
import time
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from ranking import deadline
from ranking.scorer_pool import ScorerPool
from tests.app import ids_of


@pytest.fixture
def use_scorer(settings):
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


def test_a_sites_own_scorer_orders_the_feed(pair, posts, use_scorer):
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
    use_scorer("SlowOnce")
    reader, _ = pair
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
