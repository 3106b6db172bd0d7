import pickle
import time
from unittest import mock

import numpy as np
import pytest

from posts.models import Post
from ranking import affinity, funnel, post_store
from ranking.post_store import WAYS, RecordCache
from tests.app import costs, redis_down
from tests.ranking.helpers import column, live_features, signal_loader


def later(seconds):
    return mock.patch.object(funnel, "time", mock.Mock(time=lambda: time.time() + seconds))


def test_a_repost_has_the_counts_and_content_of_its_original(app, pair):
    reader, author = pair
    fan, sharer = app.accounts("fan sharer")
    plain, clip = author.publish(), author.publish()
    Post.objects.filter(id=clip).update(
        media=[{"content_type": None}, {"content_type": "video/mp4"}]
    )
    for account in (fan, sharer):
        account.add("likes", clip)
    fan.publish(reply_to=clip)
    features = live_features(reader, [sharer.repost(clip), clip, plain])

    assert features["likes"].tolist() == [2, 2, 0]
    assert features["replies"].tolist() == features["reposts"].tolist() == [1, 1, 0]
    assert features["has_video"].tolist() == [1, 1, 0]
    assert features["has_image"].tolist() == [0, 0, 0]
    assert features["is_repost"].tolist() == [1, 0, 0]


def test_warm_features_cost_no_statement_and_one_round_trip(pair):
    reader, author = pair
    load = signal_loader(reader, author.publish_many(30))
    with later(600):
        load()
        with costs() as spent:
            load()
    assert spent() == (0, 1)


@pytest.mark.parametrize(
    ("age", "wait", "likes"), [(0, 0, 0), (0, 2.1, 1), (86_400, 590, 0), (86_400, 601, 1)]
)
def test_counts_are_kept_longer_for_older_posts(pair, age, wait, likes):
    reader, author = pair
    post = author.publish()
    with later(age):
        live_features(reader, [post])
    reader.add("likes", post)
    with later(age + wait):
        assert column(reader, [post], "likes") == [likes]


def test_a_new_follow_counts_at_once_and_for_a_day(app, pair):
    reader, _ = pair
    newcomer = app.account("newcomer")
    posts = [newcomer.publish()]
    assert column(reader, posts, "just_followed") == [0]
    reader.follow(newcomer)
    assert column(reader, posts, "just_followed") == [1]
    app.flush()
    with later(86_401):
        assert column(reader, posts, "just_followed") == [0]


def test_features_come_from_postgresql_while_redis_is_down(pair):
    reader, author = pair
    post = author.publish()
    reader.add("likes", post)
    with redis_down():
        affinity.refresh()
        assert column(reader, [post], "affinity") == [1]


def test_no_candidates_give_no_rows(pair):
    assert len(live_features(pair[0], [])) == 0


def test_an_id_that_postgresql_does_not_have_gets_blank_counts(app):
    [record] = post_store.read(np.array([5]), ages=np.zeros(1), now=time.time())
    assert not any(record.item())


def test_features_can_be_pickled_for_another_process(pair):
    reader, author = pair
    features = live_features(reader, author.publish_many(3)).take(np.array([2, 0]))
    assert pickle.loads(pickle.dumps(features))["newer_posts"].tolist() == [2, 0]


def test_a_full_cache_drops_its_oldest_records_and_never_mixes_them_up():
    shape = np.dtype([("double", "i8")])
    cache = RecordCache(shape, bucket_bits=3)
    ids = np.arange(1, 1001)
    for now, batch in enumerate(np.split(ids, 50), 1):
        cache.put(batch, (batch * 2).view(shape), now=now)

    records, stored_at = cache.get(ids)
    kept = stored_at > 0
    assert kept.sum() == 8 * WAYS
    assert kept[-40:].all()
    assert (records["double"][kept] == ids[kept] * 2).all()
