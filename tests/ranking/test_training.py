import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from ranking import deadline
from ranking.learning import training
from ranking.learning.fitting import Examples
from ranking.learning.metrics import EventRanks
from ranking.learning.replay import Choice, replay
from ranking.learning.training import load_history, train
from ranking.models import Ranker
from ranking.scorers import DEFAULT_WEIGHTS
from ranking.signals import Feed
from tests.app import Caller
from tests.clock import next_millisecond
from tests.ranking.helpers import synthetic_features
from tests.ranking.histories import import_loyal_site

AGES = range(10)


def run(action):
    output = io.StringIO()
    call_command("ranker", action, stdout=output)
    return output.getvalue()


@pytest.fixture
def fresh_scorer():
    """A process keeps its model for a few seconds, so reset it to keep tests independent."""
    deadline.stop()
    yield
    deadline.stop()


@pytest.fixture(scope="module")
def hides_images():
    """A model of viewers who like any post without a picture, and hide those with one."""
    examples = Examples(400)
    for number in range(200):
        examples.add(Choice(0, synthetic_features(AGES), number % 10, is_hide=False))
        examples.add(Choice(0, synthetic_features(AGES, has_image=True), 9, is_hide=True))
    return examples.fit()


def test_hides_count_against_a_post(hides_images):
    scores = hides_images.score(synthetic_features(AGES, has_image=True))
    assert scores[-1] < scores[:-1].min() - 1


def test_a_feature_that_never_varied_keeps_its_default_weight(hides_images):
    change = hides_images.score(synthetic_features(AGES, engagers=1023)) - hides_images.score(
        synthetic_features(AGES)
    )
    assert change == pytest.approx([0] * 9 + [10 * DEFAULT_WEIGHTS["engagers"]], abs=1e-4)


def test_a_model_goes_live_only_if_it_beats_the_live_one(app, settings, fresh_scorer):
    import_loyal_site(400)
    assert "now live" in run("train")
    first = Ranker.objects.get(feed=Feed.HOME)
    assert first.score > first.incumbent_score
    assert (first.events, first.held_out_events) == (320, 80)

    second = train(load_history(), Feed.HOME)
    assert second.score == second.incumbent_score == first.score
    assert list(Ranker.objects.filter(feed=Feed.HOME, is_live=True)) == [first]

    run("refresh")
    page = Caller(settings.FEEDSITE_SERVER_KEY, "person0").page(order="ranked")
    assert "person1" in [item["author"]["id"] for item in page["items"][:3]]


@pytest.mark.parametrize(("wins", "goes_live"), [(11, False), (19, True)])
def test_a_model_must_win_by_more_than_noise(app, monkeypatch, hides_images, wins, goes_live):
    """Of 20 events by 20 viewers, the new model ranks some better and the rest worse."""
    rows = [[viewer, False, *((1, 2) if viewer < wins else (2, 1))] for viewer in range(20)]
    monkeypatch.setattr(Examples, "fit", lambda _: hides_images)
    monkeypatch.setattr(EventRanks, "run", lambda scorers, _: EventRanks.of(rows, list(scorers)))
    ranker = train(load_history(), Feed.HOME)

    assert ranker.score > ranker.incumbent_score
    stored = Ranker.objects.get()
    assert (stored.is_live, stored.won, stored.against_default) == (goes_live, goes_live, True)


def test_a_members_candidates_include_the_posts_in_its_groups(app, pair):
    reader, _ = pair
    member = app.account("member")
    app.group("club", members=[reader, member])
    member.publish()
    reader.add("likes", member.publish(to=["club"]))

    history = load_history()
    [choice] = replay(history, history.events, label="")
    assert choice.features["in_group"].tolist() == [1]


@pytest.mark.parametrize("posts", [0, 30])
def test_too_little_data_gives_a_clear_error(app, posts):
    if posts:
        import_loyal_site(posts)
    with pytest.raises(CommandError, match=f"too little data: {posts * 4 // 5} usable events"):
        run("train")
    assert not Ranker.objects.exists()


def test_a_long_history_is_cut_to_its_latest_part(app, monkeypatch):
    import_loyal_site(100)
    monkeypatch.setattr(training, "MAX_ROWS", 60)
    history = load_history()
    assert 30 < len(history.events) == len(history.posts) <= 60
    assert (history.events["at"] > history.posts["at"][history.events["post"]]).all()


def test_candidates_are_what_the_viewers_feed_held_then(app, pair):
    reader, author = pair
    stranger, followed_later = app.accounts("stranger followed_later")
    _, liked = author.publish_many(2)
    stranger.publish(reply_to=liked)
    followed_later.publish()
    reader.add("likes", stranger.publish())
    reader.add("likes", liked)
    next_millisecond()
    reader.follow(followed_later)
    author.publish()

    history = load_history()
    _, choice = replay(history, history.events, label="")
    assert (len(choice.features), choice.chosen) == (2, 1)
    assert np.array_equal(choice.features["replies"], [0, 1])
