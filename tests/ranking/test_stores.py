import pickle
import time
from unittest import mock

import numpy as np
import pytest

from posts.models import Post
from ranking import affinity, funnel, labels, post_store
from ranking.post_store import WAYS, RecordCache
from ranking.scorers import DefaultScorer
from ranking.signals import NOBODY
from tests.app import costs, redis_down
from tests.clock import next_millisecond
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
    assert (record["likes"], record["engagers"], record["author_posts"], record["label"]) == (
        0,
    ) * 4
    assert (record["recent_engagers"] == NOBODY).all()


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


def test_an_author_cannot_lift_its_own_post(app, pair):
    reader, author = pair
    post = author.publish()
    author.add("likes", post)
    author.publish(reply_to=post)
    author.repost(post)
    features = live_features(reader, [post])

    for name in ("likes", "replies", "reposts", "engagers", "engagers_hour"):
        assert features[name] == [0], name
    assert features["quiet_minutes"] == features["idle_minutes"] == features["age_minutes"]


def test_each_account_counts_once(app, pair):
    reader, author = pair
    eager, one, other = app.accounts("eager one other")
    by_one, by_two = author.publish(), author.publish()
    for account in (one, other):
        account.add("likes", by_two)
    eager.add("likes", by_one)
    eager.repost(by_one)
    for _ in range(5):
        eager.publish(reply_to=by_one)
    features = live_features(reader, [by_two, by_one])

    assert features["replies"].tolist() == [0, 1]
    assert features["engagers"].tolist() == features["engagers_hour"].tolist() == [2, 1]
    two_accounts, one_account = DefaultScorer().score(features)
    assert two_accounts > one_account + 0.2


def test_hiding_a_post_tells_at_once_and_so_does_undoing_it(app, pair):
    reader, author = pair
    hidden, other = author.publish_many(2)
    assert column(reader, [other], "author_hides") == [0]
    reader.add("hidden", hidden)
    assert column(reader, [other], "author_hides") == [1]
    reader.remove("hidden", hidden)
    assert column(reader, [other], "author_hides") == [0]


def test_affinity_does_not_need_a_follow(app, pair):
    reader, _ = pair
    post = app.account("stranger").publish()
    reader.add("likes", post)
    affinity.refresh()
    assert column(reader, [post], "affinity") == [1]


@pytest.mark.parametrize("max_labels", [1, 100])
def test_a_scorer_in_another_process_gets_types_and_groups(app, pair, monkeypatch, max_labels):
    monkeypatch.setattr(labels, "MAX_LABELS", max_labels)
    reader, author = pair
    app.group("club", members=[author])
    run = author.publish(type="run", to=["author", "club"])
    posts = [reader.repost(run), author.publish(), run]
    live_features(reader, posts)
    sent = pickle.dumps(live_features(reader, posts).take(np.array([2, 1, 0])))
    monkeypatch.setattr(labels, "_labels", {})
    features = pickle.loads(sent)

    assert features.types.tolist() == ["run", "post", "run"]
    assert features.groups.tolist() == ["club", "", "club"]
    assert features["in_group"].tolist() == [1, 0, 1]


def test_a_post_is_new_if_it_came_after_the_viewers_last_engagement_and_page(app, pair):
    def new_posts():
        app.catch_up()
        explained = reader.page(order="ranked", explain="true")["explanations"]
        return [item["id"] for item in explained if item["features"]["new_since_visit"]]

    reader, author = pair
    reader.add("likes", author.publish())
    next_millisecond()
    after_like = author.publish()
    assert new_posts() == [after_like]
    reader.page(order="ranked")
    next_millisecond()
    after_page = author.publish()
    assert new_posts() == [after_page]
