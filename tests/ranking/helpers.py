"""Computing features for tests, from a live site's posts or from given values."""

import numpy as np

from accounts.models import Account
from posts.models import Post
from ranking import funnel
from ranking.features import compute_features
from ranking.signals import AFFINITY, POST, Signals, ViewerActivity


def signal_loader(viewer, posts):
    """Return a function that loads these posts' signals and makes no other query."""
    account = Account.objects.get(handle=viewer.id)
    ids = np.array(posts, dtype=np.int64)
    authors = np.array([Post.objects.get(id=post).author_id for post in posts], dtype=np.int32)
    return lambda: funnel.load_signals(
        account.id, ids, authors, graph_version=account.graph_version
    )


def live_features(viewer, posts):
    return compute_features(signal_loader(viewer, posts)())


def column(viewer, posts, name):
    return [round(value, 2) for value in live_features(viewer, posts)[name].tolist()]


def synthetic_features(ages_in_minutes, **signals):
    """Return the features of posts of these ages. Each keyword sets a signal of the last post."""
    now, count = 1_700_000_000, len(ages_in_minutes)
    posts, affinities = np.zeros(count, dtype=POST), np.zeros(count, dtype=AFFINITY)
    for name, value in signals.items():
        (posts if name in POST.names else affinities)[name][-1] = value
    return compute_features(
        Signals(now, 60.0 * np.array(ages_in_minutes), posts, affinities, ViewerActivity())
    )
