"""Which cached feeds an import of posts makes stale."""

from threading import Event

import pytest
from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account
from feeds import actions
from feeds.models import PulledAuthor, Site
from feedsite.transfer import importer
from tests.app import at_once
from tests.transfer.test_export import feedsite
from tests.transfer.test_live_site import contents
from tests.transfer.test_post_fields import lines


def versions():
    return dict(Account.objects.values_list("handle", "graph_version")) | {
        "the site": Site.objects.get().generation
    }


def changed_since(before):
    return {name for name, version in versions().items() if version != before[name]}


@pytest.mark.parametrize("is_pulled", [False, True], ids=["pushed", "pulled"])
@pytest.mark.parametrize("timeline", ["asha", "club"])
def test_a_small_import_makes_only_its_readers_feeds_stale(
    app, run_import, request, timeline, is_pulled
):
    if is_pulled:
        request.getfixturevalue("low_threshold")
    asha, other, *fans = app.accounts("asha other a b c")
    owner = app.account("club", kind="group", posting="anyone") if timeline == "club" else asha
    for fan in fans:
        fan.follow(owner)
    app.catch_up()
    asha.publish("live", to=[timeline])
    app.catch_up()
    assert PulledAuthor.objects.exists() == is_pulled
    assert [contents(reader) for reader in (other, asha, *fans)] == [[], *[["live"]] * 4]
    before = versions()

    run_import("posts", lines({"content": "old", "to": timeline}))

    assert [contents(reader) for reader in (other, asha, *fans)] == [[], *[["live", "old"]] * 4]
    assert changed_since(before) == {"asha", timeline, "a", "b", "c"}
    feedsite("audit")


def test_an_import_whose_batches_together_reach_many_feeds_makes_all_stale(
    app, run_import, monkeypatch
):
    monkeypatch.setattr(actions, "MAX_STALE_AT_ONCE", 3)
    monkeypatch.setattr(importer, "MAX_ROWS", 1)
    asha, fan = app.accounts("asha fan")
    fan.follow(asha)
    assert contents(fan) == []
    before = versions()

    run_import("posts", lines({"id": "1"}, {"id": "2"}, {"id": "3"}))

    assert "the site" in changed_since(before)
    assert len(contents(fan)) == 3


def test_a_live_write_that_holds_a_follower_and_waits_for_the_author_does_not_deadlock(
    app, run_import, monkeypatch
):
    fan, asha = app.accounts("fan asha")
    fan.follow(asha)
    assert contents(fan) == []
    before, ids = versions(), accounts.ids_by_handle(["fan", "asha"])
    holds_follower, holds_author = Event(), Event()
    make_stale = actions.make_stale

    def after_both_locks(**arguments):
        holds_author.set()
        assert holds_follower.wait(20)
        return make_stale(**arguments)

    @transaction.atomic
    def live_write():
        accounts.lock(ids["fan"])
        holds_follower.set()
        assert holds_author.wait(20)
        accounts.lock(ids["asha"])

    monkeypatch.setattr(actions, "make_stale", after_both_locks)

    result, _ = at_once([lambda: run_import("posts", lines({"content": "old"})), live_write])

    assert result.error is None
    assert contents(fan) == ["old"]
    assert changed_since(before) == {"asha", "fan"}
