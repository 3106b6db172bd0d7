import random
import time
from datetime import timedelta
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from core import ids
from posts.models import Like, Post
from ranking import affinity, funnel
from ranking.features import NAMES
from ranking.learning.replay import replay
from ranking.learning.training import load_history
from ranking.signals import Feed
from tests.ranking.helpers import live_features, synthetic_features
from tests.ranking.histories import PEOPLE, START, circle_rows, history_of, import_rows


def choices_in(rows):
    history = history_of(rows)
    return list(replay(history, history.events, label=""))


@pytest.mark.parametrize("feed", list(Feed))
def test_changing_later_events_changes_no_earlier_feature(feed):
    rows, cut, rng = circle_rows(120), START + 60 * 600, random.Random(0)
    earlier = [row for row in rows if row[4] <= cut]
    other_future = [
        (rng.choice([*PEOPLE, "newcomer"]), *row[1:4], max(row[3], cut) + 1, kind)
        for row in rows
        for kind in ("reply", "repost", "hide")
    ]
    before, after = (
        list(replay(history, history.events[: len(earlier)], label="", feed=feed))
        for history in (history_of(rows), history_of(earlier + other_future))
    )

    assert len(before) == len(earlier) > 50
    for name in ("similarity", "engagers_hour", "new_since_visit"):
        assert any(choice.features[name].any() for choice in before)
    for one, other in zip(before, after, strict=True):
        assert one.chosen == other.chosen
        np.testing.assert_array_equal(one.features.values, other.features.values)


def test_events_of_one_moment_do_not_see_each_other():
    times = {"a": 60, "b": 60, "c": 61}
    rows = [(who, "author", "post", START, START + at, "like") for who, at in times.items()]
    assert [choice.features["likes"][0] for choice in choices_in(rows)] == [0, 0, 2]


def test_a_replay_updates_affinity_once_an_hour_as_the_site_does():
    hour = START - START % 3600
    rows = [("fan", "author", at, hour, hour + at, "like") for at in (1, 3599, 3600)]
    assert [round(choice.features["affinity"][0]) for choice in choices_in(rows)] == [0, 0, 2]


def test_serving_and_replay_give_the_same_features(app, pair, monkeypatch):
    reader, author = pair
    friend, stranger = app.accounts("friend stranger")
    reader.follow(friend)
    app.group("club", members=[friend, reader])
    days_ago = [time.time() - days * 86_400 for days in range(100)]
    old = {"author": "author", "content": "Hello"}
    import_rows(
        "posts",
        old | {"id": "liked", "created_at": days_ago[90]},
        old | {"id": "shared", "created_at": days_ago[80]},
        old | {"id": "photo", "created_at": days_ago[9], "media": ["https://example.com/a.png"]},
        old | {"id": "clip", "created_at": days_ago[2], "media": ["https://example.com/a.mp4"]},
    )
    import_rows("likes", {"account": "reader", "post": "liked", "created_at": days_ago[88]})
    photo, clip = (str(Post.objects.get(external_id=name).id) for name in ("photo", "clip"))
    friend.add("likes", reader.publish())
    reader.add("hidden", friend.publish())
    stranger.add("likes", str(Post.objects.get(external_id="shared").id))
    reader.add("likes", str(Post.objects.get(external_id="shared").id))
    stranger.add("likes", photo)
    stranger.publish(reply_to=photo)
    stranger.publish(reply_to=photo)
    friend.publish(reply_to=clip)
    author.add("likes", clip)
    reader.add("likes", author.publish(reply_to=clip))
    elsewhere = stranger.publish()
    in_club = friend.publish(to=["club"])
    candidates = [friend.repost(elsewhere), in_club, clip, photo]
    affinity.refresh()
    time.sleep(0.005)
    reader.add("likes", photo)

    monkeypatch.setattr("ranking.learning.stores.INTERVAL", timedelta(milliseconds=1))
    history = load_history()
    [choice] = replay(history, history.events[-1:], label="")
    now = ids.time_of(Like.objects.latest("since").since).timestamp()
    reader.remove("likes", photo)
    with mock.patch.object(funnel, "time", mock.Mock(time=lambda: now)):
        served = live_features(reader, candidates)

    assert choice.chosen == 3
    assert [name for name in NAMES if not served[name].any()] == ["similar_interest"]
    for name in NAMES:
        assert choice.features[name] == pytest.approx(served[name], rel=1e-4), name


def test_a_post_dated_ahead_of_the_clock_has_no_negative_feature():
    assert synthetic_features([-5, 1]).values.min() == 0


def test_the_docs_describe_every_feature():
    docs = (Path(__file__).parents[2] / "docs/ranking.md").read_text()
    assert [name for name in NAMES if f"`{name}`" not in docs] == []
