"""Posts of chosen ages, the three kinds of scorer, and what cached feeds hold."""

from datetime import UTC, datetime, timedelta
from itertools import count

import numpy as np
import pytest

from accounts.models import Account
from core import ids
from feeds import actions
from feeds.fanout import delivery
from feeds.store import lists
from posts import timelines
from posts.models import Post
from ranking import deadline
from ranking.actions import make_live
from ranking.features import NAMES
from ranking.scorers import NetworkScorer
from tests.factories import RankerFactory

_sequence = count()


def posted(author, number=1, *, hours, until=None, **fields):
    """Store posts from `hours` ago to `until` hours ago. Return their ids, newest first."""
    now, author_id = datetime.now(UTC), Account.objects.get(handle=author.id).id
    fields.setdefault("is_plain", not fields.keys() & {"aggregate_key", "timelines"})
    posts = [
        Post(
            id=ids.first_at(now - timedelta(hours=age)) + next(_sequence),
            **{"author_id": author_id, "content": "Earlier", "imported": True} | fields,
        )
        for age in np.linspace(hours, hours if until is None else until, number).tolist()
    ]
    timelines.add_entries([post.id for post in Post.objects.bulk_create(posts)])
    actions.bump_generation()
    return [str(post.id) for post in reversed(posts)]


def key_of(caller):
    return lists.feed_keys([Account.objects.get(handle=caller.id).id])[0]


def held_by(caller):
    [cached] = lists.read([key_of(caller)])
    return [str(post) for post in cached.entries["id"]]


def add_followers(app, author, size):
    fans = [app.account(f"{author.id}-fan{n}") for n in range(size)]
    for fan in fans:
        fan.follow(author)
        fan.page()
    return fans


@pytest.fixture
def one_follower_per_slice(monkeypatch):
    monkeypatch.setattr(actions, "BATCH_SIZE", 1)
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 1)


@pytest.fixture
def only_one_follower_is_small(monkeypatch):
    monkeypatch.setattr("posts.actions.SMALL_AUDIENCE", 1)


def newest_first_model():
    weights = -100.0 * np.array([[name == "newer_posts"] for name in NAMES])
    network = NetworkScorer(np.zeros(len(NAMES)), np.full(len(NAMES), 99), [(weights, np.zeros(1))])
    return RankerFactory(weights=network.to_json())


@pytest.fixture(params=["default", "trained", "custom"])
def any_scorer(request, app, settings):
    deadline.stop()
    if request.param == "trained":
        make_live(newest_first_model())
    elif request.param == "custom":
        settings.FEEDSITE_SCORER, settings.FEEDSITE_WEB_THREADS = "tests.feeds.scorers.Newest", 1
        deadline.start()
    yield
    deadline.stop()
