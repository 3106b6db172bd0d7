import time

import numpy as np
import pytest

from accounts.models import Account
from ranking import affinity, interest_store, similar_accounts, similarity
from ranking.for_you import FROM_FOLLOWING, Interest, Reason, pick_candidates
from ranking.learning.replay import Event, Replay
from ranking.learning.training import load_history
from ranking.models import PartnerList
from ranking.signals import Feed
from ranking.similarity import Partners, Similar
from tests.app import costs, ids_of
from tests.ranking.helpers import column
from tests.ranking.histories import circle_rows, import_log


def number(caller):
    return Account.objects.get(handle=caller.id).id


def similar_to(caller):
    found = similar_accounts.read(number(caller))
    handles = [Account.objects.get(id=account).handle for account in found.accounts]
    return dict(zip(handles, found.cosines.astype(float).round(2).tolist(), strict=True))


@pytest.fixture
def twin(app, pair):
    """An account that liked the same post as the reader."""
    twin, post = app.account("twin"), pair[1].publish()
    for account in (pair[0], twin):
        account.add("likes", post)
    affinity.refresh()
    return twin


def test_only_public_engagement_with_others_makes_accounts_similar(app, pair):
    reader, author = pair
    liker, replier, sharer, saver, hider = app.accounts("liker replier sharer saver hider")
    post = author.publish()
    liker.add("likes", post)
    reader.add("likes", post)
    replier.publish(reply_to=post)
    sharer.repost(post)
    saver.add("saves", post)
    hider.add("hidden", post)
    author.add("likes", post)
    for other in author.publish_many(3):
        liker.add("likes", other)
    affinity.refresh()

    assert similar_to(reader) == {"liker": 0.5, "replier": 1, "sharer": 1}
    assert similar_to(saver) == similar_to(hider) == similar_to(author) == {}


def test_a_later_pass_adds_a_partner_to_both_sides_and_counts_none_twice(app, pair, twin):
    reader, author = pair
    post = author.publish()
    reader.add("likes", post)
    affinity.refresh()
    late = app.account("late")
    late.add("likes", post)
    affinity.refresh()
    affinity.refresh()

    assert similar_to(reader) == {"twin": 0.71, "late": 0.71}
    assert similar_to(late) == {"reader": 0.71}


def test_a_post_that_a_similar_account_liked_comes_earlier(app, pair, twin):
    reader, author = pair
    by_twin, by_stranger = author.publish(), author.publish()
    twin.add("likes", by_twin)
    app.account("stranger").add("likes", by_stranger)
    app.catch_up()

    assert column(reader, [by_stranger, by_twin], "similarity") == [0, 100]
    page = ids_of(reader.page(order="ranked"))
    assert page.index(by_twin) < page.index(by_stranger)


def test_erasure_removes_an_account_from_every_list(app, pair, twin):
    reader, _ = pair
    assert similar_to(reader) == {"twin": 1}
    app.server.delete("/v1/accounts/twin")
    app.catch_up()
    assert list(PartnerList.objects.values_list("account", "accounts", "totals")) == [
        (number(reader), [], [])
    ]
    assert similar_to(reader) == {}


def test_a_slice_ends_when_it_has_enough_engagements(app, pair, twin, monkeypatch):
    monkeypatch.setattr(similar_accounts, "SLICE_ENGAGEMENTS", 1)
    PartnerList.objects.all().delete()
    affinity.request_full_recount()
    for _ in range(2):  # The first one only starts the pass.
        affinity.PASSES.run_slice(up_to=0)
    assert PartnerList.objects.get().account_id == number(pair[0])
    affinity.refresh()
    assert PartnerList.objects.count() == 2


def test_interest_is_in_others_posts_that_the_viewer_has_not_engaged_with(app, pair, twin):
    reader, author = pair
    post = author.publish()
    for liked in (post, twin.publish(), reader.publish()):
        twin.add("likes", liked)
    twin.add("saves", author.publish())
    viewer = number(reader)
    interest_store.read(viewer, now=time.time())
    with costs() as spent:
        interest, authors, _ = interest_store.read(viewer, now=time.time())

    assert spent() == (0, 1)
    assert (interest.posts.tolist(), authors.tolist()) == ([int(post)], [number(author)])


def test_the_site_and_the_replay_find_the_same_similar_accounts_and_interest(app):
    rows = circle_rows(30, start=int(time.time()) - 40_000)[:-2]
    app.accounts(" ".join({"writer", *(row[0] for row in rows)}))
    import_log(rows)
    affinity.refresh()
    history, now = load_history(), time.time()
    numbers = np.array(sorted(Account.objects.values_list("id", flat=True)))
    handle = circle_rows(30)[-1][0]
    viewer = Account.objects.get(handle=handle).id

    state, last_post = Replay(history), len(history.posts) - 1
    choice = state.choice(Event(now, numbers.searchsorted(viewer), last_post, 0), Feed.FOR_YOU)
    replayed, live = (
        state.stores.similar(numbers.searchsorted(viewer)),
        similar_accounts.read(viewer),
    )

    assert numbers[replayed.accounts].tolist() == live.accounts.tolist() != []
    assert replayed.cosines == pytest.approx(live.cosines, rel=1e-4)
    [score] = interest_store.read(viewer, now=now)[0].scores
    assert choice.features["similar_interest"][choice.chosen] == pytest.approx(
        1e4 * score, rel=1e-4
    )


def test_only_the_most_frequent_partners_are_kept(monkeypatch):
    monkeypatch.setattr(similarity, "MAX_SIMILAR", 2)
    partners = Partners().plus(np.array([9, 5, 9]), np.ones(3)).plus(np.array([7]), np.array([1.5]))
    assert (partners.accounts.tolist(), partners.totals.tolist()) == ([7, 9], [1.5, 2])


def test_accounts_that_share_low_bits_are_not_mixed_up():
    similar = Similar(np.array([3, 8]), np.array([0.25, 0.5]))
    indices, cosines = similar.find(np.array([3 + 2**20, 8, -1, 3]))
    assert (indices.tolist(), cosines.tolist()) == ([1, 3], [0.5, 0.25])


def test_candidates_come_once_with_their_first_reason():
    following = np.arange(1_000, 500, -1)
    picked = pick_candidates(
        following=following,
        similar=Interest(np.array([7, 1_000]), np.array([2.0, 1.0])),
        popular=np.array([7, 9]),
        newest=np.array([2_000, 9]),
    )
    assert picked.ids.tolist() == [2_000, *following[:FROM_FOLLOWING], 9, 7]
    assert picked.reasons[[0, 1, -2, -1]].tolist() == [
        *(Reason.POPULAR, Reason.FOLLOWING, Reason.POPULAR, Reason.SIMILAR)
    ]
    assert picked.interest[[0, 1, -2, -1]].tolist() == [0, 1, 0, 2]
    assert picked.origins[[0, 1, -2, -1]].tolist() == [504, 0, 503, 500]
