"""`except`, `until` and `created_at`, and the kinds `saves` and `requests`."""

import io
import json
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from core import ids
from posts.models import Post, Save
from social.models import Block, Follow, FollowRequest, Mute

pytestmark = pytest.mark.usefixtures("any_batch_size")


def post(id_, **fields):
    row = {"id": id_, "author": "a", "content": "Hello", "created_at": "2024-01-01"}
    return json.dumps(row | fields) + "\n"


@pytest.mark.parametrize("excepted", [["b", 7], "b 7", "b, 7", '{b,"7"}', '["b", "7", "b"]'])
def test_a_post_is_hidden_from_the_accounts_in_except(app, run_import, excepted):
    _, *readers = app.accounts("a b 7 c")
    early_reply = post("reply", reply_to="first", **{"except": excepted})

    result = run_import("posts", early_reply + post("first", **{"except": []}))

    reply, first = Post.objects.order_by("id").values_list("id", flat=True)
    assert result.error is None
    assert [reader.sees(reply) for reader in readers] == [False, False, True]
    assert all(reader.sees(first) for reader in readers)


@pytest.mark.parametrize(
    ("excepted", "cause"),
    [
        (["a", "zed"], "`except` names 'zed'"),
        ("a;zed", "`except` names 'a;zed'"),
        ([None], "`except`: Expected"),
        ([""], "`except` must be"),
        ({"a": True}, "`except` must be"),
        (["a"] * 1001, "1,001 entries"),
    ],
)
def test_a_post_with_a_bad_except_is_not_published(app, run_import, excepted, cause):
    app.account("a")

    [refusal] = run_import("posts", post("p", **{"except": excepted})).refusals

    assert cause in refusal
    assert not Post.objects.exists()


def test_a_post_gets_its_words_and_an_empty_alt(app, run_import):
    app.account("a")
    media = [{"url": "https://example.com/a.png", "alt": None}]

    result = run_import(
        "posts",
        post("reply", content="ÉTÉ “scam”", reply_to="p")
        + post("p", content="Привет", media=media)
        + post("blank", content="\u200b\u2060"),
    )

    stored = Post.objects.order_by("id")
    assert list(stored.values_list("words", "answered")) == [("ete scam", None), ("привет", None)]
    assert stored.last().media[0]["alt"] == ""
    assert result.refusals == [
        "line 3: A post needs `content` or `media`, or else a `type` of its own and `data`."
    ]


def test_a_mute_keeps_its_end_and_one_that_has_ended_is_skipped(app, run_import):
    app.accounts("a b c d e f")
    rows = "a,b,2020-01-01\na,c,2999-01-01\na,d,NULL\na,e,infinity\na,f,soon\n"

    result = run_import("mutes", f"account,target,until\n{rows}")

    assert result.summary == "3 added, 0 already present, 1 skipped, 1 refused"
    assert dict(Mute.objects.values_list("target__handle", "until")) == {
        "c": datetime(2999, 1, 1, tzinfo=UTC),
        "d": None,
        "e": None,
    }


@pytest.mark.parametrize(
    ("kind", "header", "model", "listed"),
    [
        ("follows", "follower,followee", Follow, "/v1/accounts/a/following"),
        ("blocks", "account,target", Block, "/v1/me/blocks"),
        ("mutes", "account_id,target_id", Mute, "/v1/me/mutes"),
    ],
)
def test_rows_are_listed_by_their_created_at(app, run_import, kind, header, model, listed):
    a, *_ = app.accounts("a b c d e")
    rows = "a,b,2024-01-02\na,c,\na,d,2024-01-01\na,e,2024-01-02\n"

    assert run_import(kind, f"{header},created_at\n{rows}").error is None

    assert a.all_ids(listed, limit=1) == list("cebd")
    assert ids.time_of(model.objects.earliest("since").since) == datetime(2024, 1, 1, tzinfo=UTC)


def test_saves_are_listed_and_change_no_count(app, run_import):
    a, b = app.accounts("a b")
    first, second = a.publish(external_id="1"), a.publish(external_id="2")
    a.delete(f"/v1/posts/{a.publish(external_id='gone')}")
    rows = "account,post_id,created_at\nb,1,2024-01-02\nb,2,2024-01-01\nb,1,\nb,gone,\nz,1,\n"

    assert run_import("saves", rows).summary == "2 added, 1 already present, 0 skipped, 2 refused"
    assert run_import("saves", rows).summary == "0 added, 3 already present, 0 skipped, 2 refused"
    assert b.all_ids("/v1/me/saves") == [first, second]
    assert (Save.objects.count(), b.get(f"/v1/posts/{first}")["counts"]["likes"]) == (2, 0)


@pytest.mark.parametrize("header", ["follower,followee", "account,target"])
def test_a_request_shows_nothing_until_it_is_accepted(app, run_import, header):
    a, b, c, d = app.accounts("a b c d")
    shy = app.account("shy", private=True)
    secret = shy.publish()
    run_import("follows", "c shy\n")
    shy.add("blocks", d)
    rows = "a,shy,2024-01-02\nb,shy,2024-01-01\na,shy,\nc,shy,\nd,shy,\na,b,\nz,shy,\n"

    result = run_import("requests", f"{header},created_at\n{rows}")

    assert result.summary == "2 added, 1 already present, 1 skipped, 3 refused"
    assert shy.all_ids("/v1/me/follow-requests") == ["a", "b"]
    assert [reader.sees(secret) for reader in (a, b, c)] == [False, False, True]
    shy.add("follow-requests", a)
    assert a.sees(secret)
    assert FollowRequest.objects.count() == 1
    call_command("audit", stdout=io.StringIO())
