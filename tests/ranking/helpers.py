"""Looking at a live site's posts as the ranker does."""

import numpy as np

from accounts.models import Account
from posts.models import Post
from ranking import stores


def request_for(viewer, posts):
    """Return a call that gathers these posts' features, with the look-ups already made."""
    account = Account.objects.get(handle=viewer.id)
    ids = np.array(posts, dtype=np.int64)
    authors = np.array([Post.objects.get(id=post).author_id for post in posts], dtype=np.int32)
    return lambda: stores.gather(account.id, ids, authors, graph_version=account.graph_version)


def gathered(viewer, posts):
    return request_for(viewer, posts)()


def column(viewer, posts, name):
    return [round(value, 2) for value in gathered(viewer, posts)[name].tolist()]
