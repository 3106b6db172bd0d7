import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ranking import scorers
from ranking.actions import make_live
from ranking.features import NAMES
from ranking.scorers import DefaultScorer, ModelScorer, NetworkScorer
from tests.app import costs
from tests.factories import RankerFactory
from tests.ranking.helpers import synthetic_features

SLIGHTLY_APART = range(60, 80)


def best_first(scorer, features):
    return np.argsort(-scorer.score(features), kind="stable").tolist()


def oldest_first_model(**changes):
    weights = np.array([[name == "newer_posts"] for name in NAMES])
    network = NetworkScorer(np.zeros(len(NAMES)), np.full(len(NAMES), 99), [(weights, np.zeros(1))])
    return RankerFactory(weights=network.to_json() | changes)


@pytest.mark.parametrize("ages", [np.zeros(2000), np.arange(2000), 10**6 + np.arange(2000) / 1000])
def test_with_no_signals_the_default_is_newest_first(ages):
    assert (np.diff(DefaultScorer().score(synthetic_features(ages))) < 0).all()


@pytest.mark.parametrize("signal", [{"given": 8}, {"likes": 20}, {"likes": 4, "reposts": 4}])
def test_a_strong_signal_lifts_a_post_over_a_page_of_slightly_newer_ones(signal):
    assert best_first(DefaultScorer(), synthetic_features(SLIGHTLY_APART, **signal))[0] == 19


@pytest.mark.parametrize("signal", ["has_image", "has_video", "just_followed", "replies"])
def test_a_weak_signal_lifts_a_post_a_little(signal):
    assert (
        0
        < best_first(DefaultScorer(), synthetic_features(SLIGHTLY_APART, **{signal: 1})).index(19)
        < 19
    )


def test_last_months_popular_post_ranks_below_todays_posts():
    assert best_first(DefaultScorer(), synthetic_features([30, 60, 43_200], likes=500)) == [0, 1, 2]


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
