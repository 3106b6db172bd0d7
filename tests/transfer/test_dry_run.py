import pytest

from feeds.models import Site
from tests.transfer.test_export import exported

FILES = {
    "accounts": "id\na\nnew\nb\nnew\nbad/id\n",
    "follows": "a b\nnew a\nb c\nb b\nnew a\nnew b\n",
    "blocks": "account,target\na,b\nc,b\na,zed\na,b\n",
    "mutes": "account,target\na,b\na,c\na,zed\na,b\n",
    "posts": "id,author,content,created_at,reply_to,to,quote_of\n"
    "1,a,x,2020-01-01,2\n2,b,x,2020-01-01,\nlive,a,x,2020-01-01,\n3,a,x,2020-01-01,2\n"
    "4,a,x,2020-01-01,9\n5,b,x,2020-01-01,,club,live\n6,b,x,2020-01-01,,a\n",
    "likes": "account,post\na,live\nb,live\nb,9\nb,live\n",
    "saves": "account,post\na,live\nb,9\na,live\n",
    "admins": "group,account\nclub,a\nclub,b\nclub,c\na,b\n",
    "requests": "follower,followee\na,shy\na,b\nb,c\na,shy\n",
}


@pytest.mark.parametrize("kind", FILES)
def test_a_dry_run_predicts_the_import_and_changes_nothing(
    app, run_import, any_batch_size, tmp_path, kind
):
    a, b, c = app.accounts("a b c")
    app.account("shy", private=True)
    club = app.account("club", kind="group")
    club.add("blocks", c)
    app.server.put("/v1/accounts/club/admins/b")
    a.follow(b, club)
    c.add("blocks", b)
    a.add("mutes", c)
    a.add("likes", a.publish(external_id="live"))
    run_import("follows", "a c\n")
    before = exported(tmp_path / "before"), Site.objects.get().generation

    dry = run_import(kind, FILES[kind], "--dry-run")

    assert (exported(tmp_path / "after"), Site.objects.get().generation) == before
    real = run_import(kind, FILES[kind])
    assert not real.summary.startswith("0 added")
    first, *rest = real.summary.splitlines()
    assert (dry.summary.splitlines(), dry.refusals) == (
        [f"{first} (dry run)", *rest],
        real.refusals,
    )
    assert dry.error == "Some rows were refused. Nothing was written."
