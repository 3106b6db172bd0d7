"""Erased accounts and posts stay erased, before and after their ids are replaced by hashes."""

import pytest
from django.utils import timezone

from accounts.models import Account
from accounts.queries import hashed_handle
from core.db.sql import hashed
from feedsite.transfer.batch import execute
from posts.models import Post
from tests.factories import AccountFactory

POSTS = "id,author,content,created_at,reply_to,repost_of,except\n"


@pytest.fixture(params=["plain", "hashed"], autouse=True)
def erased(request, app):
    """The account `gone` and its post `old` are erased. `a` and its post `live` are not."""
    a, gone = app.accounts("a gone")
    a.publish(external_id="live")
    gone.delete(f"/v1/posts/{gone.publish(external_id='old')}")
    Account.objects.filter(handle="gone").update(erased_at=timezone.now())
    if request.param == "hashed":
        execute(
            f"""
            UPDATE accounts_account SET handle = {hashed_handle("handle")} WHERE handle = 'gone';
            UPDATE posts_post SET external_id = NULL, external_id_hash = {hashed("external_id")}
            WHERE external_id = 'old'
            """
        )


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("accounts", "id\ngone\n"),
        ("follows", "follower,followee\ngone,a\n"),
        ("follows", "follower,followee\na,gone\n"),
        ("requests", "follower,followee\na,gone\n"),
        ("blocks", "account,target\ngone,a\n"),
        ("mutes", "account,target\na,gone\n"),
        ("posts", f"{POSTS}new,gone,Hi,2024-01-01\n"),
        ("likes", "account,post\ngone,live\n"),
        ("saves", "account,post\ngone,live\n"),
    ],
)
def test_no_kind_creates_or_uses_an_erased_account(run_import, kind, rows, flags):
    assert run_import(kind, rows, *flags).refusals == ["line 2: Account 'gone' was erased."]
    assert Account.objects.count() == 2


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("posts", f"{POSTS}new,a,Hi,2024-01-01,old\n"),
        ("posts", f"{POSTS}new,a,,2024-01-01,,old\n"),
        ("likes", "account,post\na,old\n"),
        ("saves", "account,post\na,old\n"),
    ],
)
def test_an_erased_post_counts_as_deleted(run_import, kind, rows):
    assert run_import(kind, rows).refusals == ["line 2: Post 'old' was deleted."]


def test_an_account_that_took_the_id_again_is_used_but_gets_no_old_post_back(run_import):
    execute("UPDATE accounts_account SET handle = id || '/' || handle WHERE erased_at IS NOT NULL")
    again = AccountFactory(handle="gone")

    posts = run_import("posts", f"{POSTS}old,gone,Hi,2024-01-01\nnew,gone,Hi,2024-01-01\n")

    assert posts.summary == "1 added, 1 already present, 0 skipped, 0 refused"
    assert Post.objects.get(author=again).external_id == "new"
    assert run_import("accounts", "id\ngone\n").summary.startswith("0 added, 1 already present")
    assert run_import("follows", "gone a\n").summary.startswith("1 added")
    assert run_import("likes", "account,post\ngone,live\n").summary.startswith("1 added")
