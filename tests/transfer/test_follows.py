import pytest
from django.utils import timezone

from accounts.models import Account
from feeds.models import PulledAuthor
from feedsite.transfer.batch import Batch
from social.models import Follow, FollowRequest
from tests.factories import AccountFactory
from tests.transfer.factories import BlockFactory, FollowRequestFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("any_batch_size")]


def account(handle, **fields):
    return AccountFactory(handle=handle, **fields)


def edges():
    pairs = Follow.objects.order_by("since").values_list("follower__handle", "followee__handle")
    return [follower + followee for follower, followee in pairs]


def counts():
    return {a.handle: (a.following_count, a.follower_count) for a in Account.objects.all()}


def test_a_graph_creates_its_accounts_and_exact_counts(run_import):
    result = run_import("follows", "c a\na b\na b\nd d\na c\nc a\nb a\n")

    assert (result.summary, result.error) == (
        "4 added, 2 already present, 1 skipped, 0 refused\nAccounts created: 4",
        None,
    )
    assert edges() == ["ca", "ab", "ac", "ba"]
    assert counts() == {"a": (2, 2), "b": (1, 1), "c": (1, 1), "d": (0, 0)}
    assert len(set(Follow.objects.values_list("since"))) == 4


def test_only_an_import_that_adds_follows_makes_a_cached_feed_stale(run_import):
    follower = account("a")
    run_import("follows", "a b\n")
    after = Account.objects.get(handle="a").graph_version

    result = run_import("follows", "a b\n")

    assert result.summary == "0 added, 1 already present, 0 skipped, 0 refused"
    assert follower.graph_version < after == Account.objects.get(handle="a").graph_version


def test_no_follow_crosses_a_block_either_way(run_import):
    BlockFactory(account=account("a"), target=account("b"))

    result = run_import("follows", "a b\na c\nb a\n")

    assert result.refusals == [
        "line 1: There is a block between 'a' and 'b'.",
        "line 3: There is a block between 'b' and 'a'.",
    ]
    assert edges() == ["ac"]


def test_an_erased_account_neither_follows_nor_is_followed(run_import):
    account("x", erased_at=timezone.now())

    result = run_import("follows", "a x\nx a\n")

    assert result.refusals == [f"line {n}: Account 'x' was erased." for n in (1, 2)]
    assert edges() == []


def test_follows_beyond_the_limit_are_refused_in_file_order(run_import, settings):
    settings.FEEDSITE_MAX_FOLLOWING = 3
    run_import("follows", "a z\n")

    result = run_import("follows", "a z\na y\na y\na x\na b\na b\nb a\n")

    assert result.summary == "3 added, 2 already present, 0 skipped, 2 refused\nAccounts created: 3"
    assert result.refusals[0].startswith("line 5: Account 'a' already follows 3 accounts")
    assert edges() == ["az", "ay", "ax", "ba"]


def test_a_follow_replaces_its_pending_request(run_import):
    private = account("p", private=True)
    for handle in "ab":
        FollowRequestFactory(account=account(handle), target=private)

    run_import("follows", "a p\n")

    assert edges() == ["ap"]
    assert FollowRequest.objects.get().account.handle == "b"


def test_an_author_above_the_threshold_becomes_pulled(run_import, settings):
    settings.FEEDSITE_PULL_ABOVE, settings.FEEDSITE_PUSH_BELOW = 2, 1

    run_import("follows", "a star\nb star\nc star\na b\nc b\n")

    assert PulledAuthor.objects.get().account.handle == "star"


@pytest.mark.parametrize("any_batch_size", [2], indirect=True)
def test_an_interrupted_import_keeps_whole_batches_and_can_be_finished(run_import, monkeypatch):
    graph = "a b\na c\nb c\nc a\n"

    def interrupt_second_batch(batch, drop_tables=Batch.drop_tables):
        if Follow.objects.count() > 2:
            raise KeyboardInterrupt
        drop_tables(batch)

    with monkeypatch.context() as patch:
        patch.setattr(Batch, "drop_tables", interrupt_second_batch)
        stopped = run_import("follows", graph)

    assert stopped.summary.startswith("2 added")
    assert stopped.error.startswith("Interrupted")
    assert counts() == {"a": (2, 0), "b": (0, 1), "c": (0, 1)}
    assert run_import("follows", graph).summary.startswith("2 added, 2 already present")
    assert counts() == {"a": (2, 1), "b": (1, 1), "c": (1, 2)}
