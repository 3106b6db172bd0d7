"""Looking at a live site's posts as the ranker does."""

import numpy as np

from accounts.models import Account
from posts.models import Post
from ranking import stores
from ranking.features import compute_features
from ranking.signals import POST, TIE, Habits, Signals


def request_for(viewer, posts):
    """Return a call that gathers these posts' features, with the look-ups already made."""
    account = Account.objects.get(handle=viewer.id)
    ids = np.array(posts, dtype=np.int64)
    authors = np.array([Post.objects.get(id=post).author_id for post in posts], dtype=np.int32)
    return lambda: stores.gather(account.id, ids, authors, graph_version=account.graph_version)


def gathered(viewer, posts):
    return compute_features(request_for(viewer, posts)())


def column(viewer, posts, name):
    return [round(value, 2) for value in gathered(viewer, posts)[name].tolist()]


def invented(ages_in_minutes, **signals):
    """Describe posts of these ages. Each keyword gives the last post a value of a signal."""
    now, count = 1_700_000_000, len(ages_in_minutes)
    posts, ties = np.zeros(count, dtype=POST), np.zeros(count, dtype=TIE)
    for name, value in signals.items():
        (posts if name in POST.names else ties)[name][-1] = value
    return compute_features(Signals(now, 60.0 * np.array(ages_in_minutes), posts, ties, Habits()))
