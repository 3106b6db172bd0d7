"""The site's latest posts and engagement as a history, small enough to hold in memory."""

from functools import lru_cache

import numpy as np
from django.db import connection

from ranking.learning.history import EVENT, FOLLOW, PUBLISHED, History
from ranking.signals import Act, Records, seconds_of, sql_has_media

MOST_ROWS = 500_000
"""Of each of posts, likes and hides. The history starts where the first of them runs out."""

_START = """
    SELECT greatest(
        0,
        (SELECT id FROM posts_post ORDER BY 1 DESC OFFSET %(most)s LIMIT 1),
        (SELECT since FROM posts_like ORDER BY 1 DESC OFFSET %(most)s LIMIT 1),
        (SELECT since FROM posts_hide ORDER BY 1 DESC OFFSET %(most)s LIMIT 1)
    )
"""
_POSTS = f"""
    SELECT id, author_id, coalesce(reply_to_id, repost_of_id, id), reply_to_id IS NOT NULL,
        {sql_has_media("p", "image")}, {sql_has_media("p", "video")}
    FROM posts_post p WHERE id > %(start)s AND deleted_at IS NULL ORDER BY id
"""
_ACTS = f"""
    SELECT since, account_id, post_id, {Act.LIKE} FROM posts_like WHERE since > %(start)s
    UNION ALL SELECT since, account_id, post_id, {Act.HIDE} FROM posts_hide WHERE since > %(start)s
    UNION ALL SELECT id, author_id, coalesce(reply_to_id, repost_of_id),
        CASE WHEN reply_to_id IS NULL THEN {Act.REPOST} ELSE {Act.REPLY} END
    FROM posts_post
    WHERE id > %(start)s AND deleted_at IS NULL AND coalesce(reply_to_id, repost_of_id) IS NOT NULL
    ORDER BY 1
"""
_FOLLOWS = "SELECT followee_id, since FROM social_follow WHERE follower_id = %(viewer)s"


def load() -> History:
    [[start]] = _columns(_START, 1, most=MOST_ROWS)
    ids, authors, targets, is_reply, has_image, has_video = _columns(_POSTS, 6, start=start)
    since, viewers, acted_on, acts = _columns(_ACTS, 4, start=start)
    accounts = np.union1d(authors, viewers)

    # The counts of a post from before the start are not known, so nothing can be said of it.
    kept = np.isin(targets, ids) | (is_reply == 1)
    ids = ids[kept]
    posts = np.zeros(len(ids), dtype=PUBLISHED)
    posts["at"], posts["author"] = seconds_of(ids), accounts.searchsorted(authors[kept])
    posts["is_reply"] = is_reply[kept]
    posts["subject"] = ids.searchsorted(np.where(posts["is_reply"], ids, targets[kept]))
    posts["has_image"], posts["has_video"] = has_image[kept], has_video[kept]

    kept = np.isin(acted_on, ids)
    events = np.zeros(kept.sum(), dtype=EVENT)
    events["at"], events["viewer"] = seconds_of(since[kept]), accounts.searchsorted(viewers[kept])
    events["post"], events["act"] = ids.searchsorted(acted_on[kept]), acts[kept]

    @lru_cache(maxsize=1_000)
    def follows_of(viewer: int) -> Records:
        followees, since = _columns(_FOLLOWS, 2, viewer=accounts[viewer])
        known = accounts.take(accounts.searchsorted(followees), mode="clip") == followees
        follows = np.zeros(known.sum(), dtype=FOLLOW)
        follows["at"] = seconds_of(since[known])
        follows["author"] = accounts.searchsorted(followees[known])
        return follows

    return History(posts, events, len(accounts), follows_of)


def _columns(sql: str, width: int, **values: int) -> np.ndarray:
    """Stream a query's whole numbers into an array, with a row for each of its columns."""
    with connection.cursor() as cursor:
        rows = cursor.stream(sql, {name: int(value) for name, value in values.items()})
        return np.fromiter(rows, dtype=(np.int64, width)).T
