import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ranking import scorers
from ranking.actions import make_live
from ranking.features import NAMES
from ranking.scorers import DefaultScorer, ModelScorer, NetworkScorer
from ranking.signals import Feed
from tests.app import costs
from tests.factories import RankerFactory
from tests.ranking.helpers import synthetic_features

SLIGHTLY_APART = range(60, 80)
RELEASED_FEATURES = """
    age_hours age_minutes just_posted newer_posts gap_minutes likes replies reposts
    quiet_minutes livelier_posts has_image has_video is_repost predicted_engagement author_posts
    author_received author_given author_idle_hours affinity affinity_idle_hours reverse_affinity
    reverse_affinity_idle_hours author_hides just_followed viewer_given viewer_idle_hours
    viewer_delay_minutes feed_pace_hours
"""


def best_first(scorer, features):
    return np.argsort(-scorer.score(features), kind="stable").tolist()


def oldest_first_model(**changes):
    weights = np.array([[name == "newer_posts"] for name in NAMES])
    network = NetworkScorer(np.zeros(len(NAMES)), np.full(len(NAMES), 99), [(weights, np.zeros(1))])
    return RankerFactory(weights=network.to_json() | changes)


@pytest.mark.parametrize("ages", [np.zeros(2000), np.arange(2000), 10**6 + np.arange(2000) / 1000])
def test_with_no_signals_the_default_is_newest_first(ages):
    assert (np.diff(DefaultScorer().score(synthetic_features(ages))) < 0).all()


@pytest.mark.parametrize("signal", [{"given": 8}, {"engagers": 20}])
def test_a_strong_signal_lifts_a_post_over_a_page_of_slightly_newer_ones(signal):
    assert best_first(DefaultScorer(), synthetic_features(SLIGHTLY_APART, **signal))[0] == 19


@pytest.mark.parametrize("signal", ["has_image", "has_video", "just_followed", "engagers"])
def test_a_weak_signal_lifts_a_post_a_little(signal):
    assert (
        0
        < best_first(DefaultScorer(), synthetic_features(SLIGHTLY_APART, **{signal: 1})).index(19)
        < 19
    )


def test_last_months_popular_post_ranks_below_todays_posts():
    assert best_first(DefaultScorer(), synthetic_features([30, 60, 43_200], engagers=500)) == [
        0,
        1,
        2,
    ]


def test_the_live_model_is_noticed_without_a_statement_per_page(app, monkeypatch):
    scorer, features = ModelScorer(), synthetic_features([1, 2, 3])
    assert best_first(scorer, features) == [0, 1, 2]
    make_live(oldest_first_model())
    with costs() as spent:
        scorer.score(features)
    assert spent() == (0, 0)

    monkeypatch.setattr(scorers, "CHECK_SECONDS", 0)
    assert best_first(scorer, features) == [2, 1, 0]
    make_live(None)
    assert best_first(scorer, features) == [0, 1, 2]


def test_a_model_of_other_features_is_replaced_by_the_default_weights(app, caplog):
    make_live(oldest_first_model(features=["retired"]))
    assert best_first(ModelScorer(), synthetic_features([1, 2, 3])) == [0, 1, 2]
    assert "ranker train" in caplog.text


def test_a_model_that_an_earlier_release_stored_keeps_its_scores(app):
    names = RELEASED_FEATURES.split()
    layer = [[[2.0 * (name == "likes")] for name in names], [0.5]]
    stored = {"features": names, "low": [0] * 28, "high": [2] * 28, "layers": [layer]}
    make_live(RankerFactory(weights=stored))
    features = synthetic_features([0, 0], likes=15, engagers=15)

    # It scores the two doublings in its range. That release's weight of 0.6 scores the other two.
    assert ModelScorer().score(features) == pytest.approx([0.5, 0.5 + 2 * 2 + 2 * 0.6])


def test_each_feed_has_its_own_live_model(app):
    for_you = oldest_first_model()
    for_you.feed = Feed.FOR_YOU
    for_you.save()
    make_live(for_you)
    at_home = synthetic_features([1, 2, 3])
    assert best_first(ModelScorer(), at_home) == [0, 1, 2]

    make_live(oldest_first_model())
    assert best_first(ModelScorer(), replace(at_home, feed=Feed.FOR_YOU)) == [2, 1, 0]


def test_a_web_process_does_not_load_scikit_learn(django_db_setup):
    code = "import sys, feedsite.wsgi, feedsite.urls; assert 'sklearn' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_example_in_the_docs_works():
    docs = (Path(__file__).parents[2] / "docs/ranking.md").read_text()
    [example] = [code for code in re.findall(r"```python\n(.*?)```", docs, re.S) if "Video" in code]
    names = {}
    exec(example, names)
    assert best_first(names["VideoFirst"](), synthetic_features([1, 2, 600], has_video=True)) == [
        2,
        0,
        1,
    ]
