from datetime import timedelta

import pytest
from django.test import Client
from django.utils import dateformat, timezone

from ranking import auto_training
from ranking.learning.history import TooLittleData
from ranking.learning.training import load_history, train_all
from ranking.models import Ranker, Training
from tests.factories import RankerFactory, StaffFactory
from tests.feeds.helpers import newest_first_model
from tests.ranking.histories import import_loyal_site

LIST = "/admin/ranking/ranker/"


@pytest.fixture
def operator(app):
    client = Client()
    user = StaffFactory(is_superuser=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def test_the_admin_lists_models_with_their_scores_and_rolls_back(operator):
    older, _ = RankerFactory(score=0.412), RankerFactory(score=0.437, is_live=True)
    page = operator.get(LIST).text
    assert "0.412" in page
    assert "0.437" in page

    operator.post(LIST, {"action": "go_live", "_selected_action": older.pk})
    assert Ranker.objects.get(is_live=True) == older
    operator.post(LIST, {"action": "use_default_weights", "_selected_action": older.pk})
    assert not Ranker.objects.filter(is_live=True).exists()


def feeds(operator):
    return operator.get(LIST).context["feeds"]


def test_a_new_site_says_what_is_live_and_what_history_it_lacks(operator, pair):
    reader, author = pair
    reader.add("likes", author.publish())

    page = operator.get(LIST).text

    assert [feed.live for feed in feeds(operator)] == ["The default weights"] * 2
    assert "It has 1, so it needs 499 more" in page
    assert "not been measured" in page
    assert "0 rankers" not in page


def test_each_feed_names_what_really_ranks_it(operator, settings):
    model = newest_first_model()
    Ranker.objects.update(is_live=True, score=0.61, incumbent_score=0.52, against_default=True)
    RankerFactory(feed="for_you", is_live=True, weights={"features": ["retired"]})

    home, for_you = feeds(operator)
    assert home.live == f"Trained model {model.pk}"
    assert "0.610, against 0.520 for the default weights" in home.quality
    assert for_you.live == "The default weights"
    assert "cannot run it" in for_you.about

    settings.FEEDSITE_SCORER = "ranking.scorers.DefaultScorer"
    home, _ = feeds(operator)
    assert (home.live, "They scored 0.520" in home.quality) == ("The default weights", True)

    settings.FEEDSITE_SCORER, settings.FEEDSITE_DISCOVERY = "mine.VideoFirst", False
    home, for_you = feeds(operator)
    assert (home.live, for_you.live) == ("A custom scorer", "Turned off")
    assert "mine.VideoFirst" in home.about


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"score": 0.3, "won": False}, "did no better than what was live"),
        ({"score": 0.41, "won": False}, "may have been luck"),
        ({"score": 0.6, "won": True}, "was replaced later"),
        ({"score": 0.6, "won": None}, "is not live."),
    ],
)
def test_it_says_why_the_last_model_is_not_live(operator, fields, reason):
    model = RankerFactory(incumbent_score=0.4, **fields)

    assert reason in feeds(operator)[0].last_training
    assert reason in operator.get(f"{LIST}{model.pk}/change/").text


def test_it_says_what_the_last_training_lacked(operator):
    import_loyal_site(5)
    with pytest.raises(TooLittleData):
        list(train_all(load_history()))

    lacked = "It needed 50 likes, replies and reposts to train on, and could use 4."
    assert lacked in feeds(operator)[0].last_training


def test_it_says_when_the_site_trains_next(operator, settings, monkeypatch):
    settings.FEEDSITE_AUTO_TRAIN = True
    monkeypatch.setattr(auto_training, "count_engagements", lambda: 600)

    def coming():
        return operator.get(LIST).context["next_training"]

    assert "is due" in coming()
    assert auto_training.claim()
    assert "has started." in coming()
    Training.objects.update(attempts=3)
    assert "3 times and has not finished" in coming()
    auto_training.record_end(550)
    day = dateformat.format(timezone.now() + timedelta(days=7), "j M Y")
    assert f"on {day}, or sooner if it reaches 1,100 likes" in coming()
    auto_training.record_end(15_000)
    assert coming().endswith(f"on {day}.")
    settings.FEEDSITE_AUTO_TRAIN = False
    assert "does not train by itself" in coming()
