"""Training on the site's own history, and making the new model live if it is better."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db import connection

from posts.timelines import ON_TIMELINE, TIMELINE_IDS
from ranking.actions import make_live
from ranking.auto_training import record_shortage
from ranking.learning.fitting import MAX_EVENTS, Examples
from ranking.learning.history import EVENT, FOLLOW, PUBLISHED, History, TooLittleData, require
from ranking.learning.metrics import EventRanks, ndcg, scores_of, wins_by_more_than_noise
from ranking.learning.replay import at_most, replay
from ranking.models import Ranker
from ranking.scorers import DefaultScorer, scorer_of
from ranking.signals import Feed, Interaction, Records, seconds_of, sql_has_media

TRAINING_SHARE = 0.8
MIN_HELD_OUT = 20
MAX_HELD_OUT = 25_000
MAX_ROWS = 500_000
"""The limit for each of posts, likes and hides. The history starts late enough to meet all."""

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
        {sql_has_media("p", "image")}, {sql_has_media("p", "video")},
        EXISTS (
            SELECT FROM unnest(timelines) timeline, accounts_account a
            WHERE timelines IS NOT NULL AND a.id = timeline AND a.kind = 'group'
        )
    FROM posts_post p WHERE id > %(start)s AND deleted_at IS NULL ORDER BY id
"""
_ENTRIES = f"""
    SELECT unnest({TIMELINE_IDS}), id FROM posts_post WHERE id > %(start)s AND {ON_TIMELINE}
"""
_ACTS = f"""
    SELECT since, account_id, post_id, {Interaction.LIKE} FROM posts_like WHERE since > %(start)s
    UNION ALL SELECT since, account_id, post_id, {Interaction.HIDE}
    FROM posts_hide WHERE since > %(start)s
    UNION ALL SELECT id, author_id, coalesce(reply_to_id, repost_of_id),
        CASE WHEN reply_to_id IS NULL THEN {Interaction.REPOST} ELSE {Interaction.REPLY} END
    FROM posts_post
    WHERE id > %(start)s AND deleted_at IS NULL AND coalesce(reply_to_id, repost_of_id) IS NOT NULL
    ORDER BY 1
"""
_FOLLOWS = "SELECT followee_id, since FROM social_follow WHERE follower_id = %(viewer)s"


def train_all(history: History) -> Iterator[Ranker]:
    """Train a model for each feed. Raise `TooLittleData` if no feed has enough."""
    shortages = []
    feeds = list(Feed) if settings.FEEDSITE_DISCOVERY else [Feed.HOME]
    for feed in feeds:
        try:
            ranker = train(history, feed)
        except TooLittleData as shortage:
            shortages.append(shortage)
            record_shortage(feed, shortage.figures)
        else:
            record_shortage(feed, None)
            yield ranker
    if len(shortages) == len(feeds):
        raise shortages[0]


def train(history: History, feed: Feed) -> Ranker:
    earlier, later = history.split(TRAINING_SHARE)
    earlier, later = at_most(MAX_EVENTS, earlier), at_most(MAX_HELD_OUT, later)

    examples = Examples(len(earlier))
    for choice in replay(history, earlier, label="Replaying", feed=feed):
        examples.add(choice)
    network = examples.fit()

    incumbent = scorer_of(Ranker.objects.filter(feed=feed, is_live=True).first())
    scorers = {"new": scores_of(network), "incumbent": scores_of(incumbent)}
    results = EventRanks.run(scorers, replay(history, later, label="Comparing", feed=feed))
    require(len(results.viewers), MIN_HELD_OUT, "to test on")
    # Ranking a post high counts against a scorer if the viewer then hid it.
    sign = np.where(results.is_hide, -1, 1)
    scores, to_beat = (sign * ndcg(results.ranks[name]) for name in scorers)

    ranker = Ranker.objects.create(
        feed=feed,
        weights=network.to_json(),
        score=float(scores.mean()),
        incumbent_score=float(to_beat.mean()),
        events=examples.events,
        held_out_events=len(results.viewers),
        won=wins_by_more_than_noise(scores - to_beat, results.viewers),
        against_default=isinstance(incumbent, DefaultScorer),
    )
    if ranker.won:
        make_live(ranker)
    return ranker


def load_history() -> History:
    """Load the site's latest posts and engagements, few enough to fit in memory."""
    [[start]] = _columns(_START, 1, most=MAX_ROWS)
    ids, authors, targets, is_reply, has_image, has_video, in_group = _columns(
        _POSTS, 7, start=start
    )
    timelines, entered = _columns(_ENTRIES, 2, start=start)
    since, viewers, acted_on, acts = _columns(_ACTS, 4, start=start)
    accounts = np.unique(np.concatenate([authors, viewers, timelines]))

    # Drop reposts of posts from before the start, because the counts of those are not known.
    kept = np.isin(targets, ids) | (is_reply == 1)
    ids = ids[kept]
    posts = np.zeros(len(ids), dtype=PUBLISHED)
    posts["at"], posts["author"] = seconds_of(ids), accounts.searchsorted(authors[kept])
    posts["is_reply"] = is_reply[kept]
    posts["subject"] = ids.searchsorted(np.where(posts["is_reply"], ids, targets[kept]))
    posts["has_image"], posts["has_video"] = has_image[kept], has_video[kept]
    posts["in_group"] = in_group[kept]

    kept = np.isin(entered, ids)
    entries = accounts.searchsorted(timelines[kept]), ids.searchsorted(entered[kept])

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

    return History(posts, events, len(accounts), follows_of, entries)


def _columns(sql: str, width: int, **values: int) -> np.ndarray:
    """Stream a query's integers into an array, with a row for each of its columns."""
    with connection.cursor() as cursor:
        rows = cursor.stream(sql, {name: int(value) for name, value in values.items()})
        return np.fromiter(rows, dtype=(np.int64, width)).T
