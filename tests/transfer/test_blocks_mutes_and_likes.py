import io

import pytest
from django.core.management import call_command
from django.db.models.functions import Now

from social.models import Mute

pytestmark = pytest.mark.usefixtures("any_batch_size")


@pytest.mark.parametrize("kind", ["blocks", "mutes"])
def test_blocks_and_mutes_apply_on_the_next_read_of_a_cached_feed(app, pair, run_import, kind):
    reader, author = pair
    author.follow(reader)
    author.publish()
    app.catch_up()

    rows = "account,target\nreader,author\nreader,reader\nreader,nobody\nreader,author\n"
    result = run_import(kind, rows)

    assert result.summary == "1 added, 1 already present, 1 skipped, 1 refused"
    assert result.refusals == ["line 4: There is no account 'nobody'. Import accounts first."]
    assert (reader.feed(), reader.all_ids(f"/v1/me/{kind}")) == ([], ["author"])
    counts = reader.get("/v1/accounts/reader")["counts"]
    assert counts["followers"] == counts["following"] == (kind == "mutes")
    call_command("audit", stdout=io.StringIO())


def test_likes_are_counted_once_and_listed_by_their_times(app, run_import):
    author, *_ = app.accounts("author a b c d")
    post = author.publish(external_id="p")
    author.delete(f"/v1/posts/{author.publish(external_id='gone')}")

    result = run_import(
        "likes",
        "account,post,created_at\n"
        "a,p,2024-01-02\nb,p,\nc,p,2024-01-01\nd,p,2024-01-02\na,p,\na,gone,\na,none,\nz,p,\n",
    )

    assert result.summary == "4 added, 1 already present, 0 skipped, 3 refused"
    assert author.all_ids(f"/v1/posts/{post}/likes", limit=1) == list("bdac")
    assert author.get(f"/v1/posts/{post}")["counts"]["likes"] == 4


def test_likes_that_the_site_has_are_present_and_counted_once(app, run_import):
    author, a, *_ = app.accounts("author a b c")
    post, gone = author.publish(external_id="p"), author.publish(external_id="gone")
    a.add("likes", post)
    a.add("likes", gone)
    author.delete(f"/v1/posts/{gone}")
    rows = "account,post\nb,p\na,p\na,gone\nc,p\n"

    assert run_import("likes", rows).summary == "2 added, 2 already present, 0 skipped, 0 refused"
    assert run_import("likes", rows).summary == "0 added, 4 already present, 0 skipped, 0 refused"
    assert author.get(f"/v1/posts/{post}")["counts"]["likes"] == 3
    call_command("audit", stdout=io.StringIO())


def test_a_mute_replaces_one_that_has_ended(pair, run_import):
    reader, author = pair
    reader.add("mutes", author)
    Mute.objects.update(until=Now())

    assert run_import("mutes", "account,target\nreader,author\n").summary.startswith("1 added")
    assert reader.all_ids("/v1/me/mutes") == ["author"]
