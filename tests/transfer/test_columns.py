"""What a file's columns mean, and the options that say so."""

import gzip
import io
import json
import os
import threading
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Account
from core import ids
from feedsite.transfer import importer
from feedsite.transfer.formats.json_lines import MAX_KEYS
from posts.models import Post
from social.models import Follow
from tests.ranking.histories import as_csv, loyal_rows

pytestmark = pytest.mark.django_db

NOTHING = "0 added, 0 already present, 0 skipped, 0 refused"
POST = "id,author,content,created_at,{}\n1,a,Hello,2024-01-01,{}\n"


def edges():
    return set(Follow.objects.values_list("follower__handle", "followee__handle"))


def privacy():
    return dict(Account.objects.values_list("handle", "private"))


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("posts", POST.format("visibility", "private"), "`visibility` is unknown, and its name"),
        ("posts", POST.format("deletedAt", "2024-01-02"), "suggests deletion"),
        ("posts", POST.format("in_reply_to_id", "7"), "suggests a parent"),
        ("posts", POST.format("kind", "draft"), "holds flags"),
        ("posts", POST.format("group_id", "7"), "suggests privacy"),
        ("posts", POST.format("to_id", "7"), "suggests privacy"),
        ("admins", "group,account,role\na,a,member\n", "suggests a role"),
        ("follows", "follower,followee,state\nb,c,pending\n", "suggests a state"),
        ("blocks", "account,target,until\na,a,2020-01-01\n", "suggests an end"),
        ("mutes", "account,target,valid_to\na,a,2020-01-01\n", "suggests an end"),
        ("posts", POST.format("response_to", "7"), "suggests a parent"),
        ("posts", POST.format("post_id", "7"), "suggests a parent"),
        ("posts", POST.format("receiver_id", "7"), "suggests privacy"),
        ("posts", POST.format("post_password", "x"), "suggests privacy"),
        ("posts", POST.format("share_with", "x"), "suggests privacy"),
        ("accounts", "id,privado\nb,\n", "suggests privacy"),
        ("accounts", "id,gesperrt\nb,ja\nc,nein\n", "holds flags"),
        *(
            ("accounts", "id,type\n" + "b,note\n" * 3000 + f"c,{word}\n", f"such as '{word}'")
            for word in ("private", "DM", "direct", "close_friends", "restricted")
        ),
        ("accounts", '{"id": "b", "meta": {"visibility": 2}}', "`visibility` suggests privacy"),
        ("accounts", '{"id": "b", "m": [{"x": {"deletedAt": 2}}]}', "suggests deletion"),
        ("accounts", 'id,meta\nb,"{""type"": ""dm""}"\n', "holds flags, such as `type`"),
        (
            "accounts",
            "".join(f'{{"id": "b", "m": {{"n": {n}}}}}\n' for n in range(3000))
            + json.dumps({"id": "c", "m": '{"privacy": 2}'}),
            "`privacy` suggests privacy",
        ),
        ("accounts", "id,locked\nb,\n", "suggests privacy"),
        ("accounts", "id,private,is_private\nb,,t\n", "`is_private` is unknown"),
        ("accounts", "id,geheim\nb,0\nc,1\nd,NULL\n", "`geheim` is unknown, and it holds flags"),
        ("accounts", "id,x\nb,Yes\nc,No\nd,?\n", "holds flags"),
        ("accounts", '{"id": "b", "settings": {"shy": true}}', "holds flags"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_unknown_column_that_may_matter_stops_the_import(run_import, kind, content, cause):
    run_import("accounts", "id\na\n")

    result = run_import(kind, content)

    assert cause in result.error
    assert "--column OURS=" in result.error
    assert "--ignore " in result.error
    assert (result.summary, Account.objects.count()) == (NOTHING, 1)


@pytest.mark.parametrize(
    "content",
    [
        "id,x\n" + "".join(f"a{n},\n" for n in range(3000)) + "b,true\n",
        "".join(f'{{"id": "a{n}"}}\n' for n in range(3000)) + '{"id": "b", "x": true}\n',
    ],
    ids=["CSV", "JSON Lines"],
)
def test_flags_at_the_end_of_a_pipe_stop_it_before_any_batch(content, monkeypatch, tmp_path):
    monkeypatch.setattr(importer, "MAX_ROWS", 1000)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def run(*flags):
        threading.Thread(target=pipe.write_bytes, args=[gzip.compress(content.encode())]).start()
        call_command("import", "accounts", str(pipe), *flags, stdout=io.StringIO())

    with pytest.raises(CommandError, match="`x` is unknown, and it holds flags"):
        run()
    assert not Account.objects.exists()
    run("--column", "private=x")
    assert (Account.objects.count(), Account.objects.get(private=True).handle) == (3001, "b")


@pytest.mark.parametrize(
    "content",
    [
        "id,bio,gender,reply_count\na,no,f,0\nb,Hello,m,1\n",
        '{"id": "a", "bio": "Hi", "gender": "f"}\n{"id": "b", "gender": "m", "replyCount": 1}',
    ],
)
def test_other_unknown_columns_are_named_in_the_summary(run_import, content):
    result = run_import("accounts", content)

    assert result.error is None
    assert result.summary.splitlines() == [
        "2 added, 0 already present, 0 skipped, 0 refused",
        "Columns not read: bio, gender, reply_count",
    ]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("id,is_private\na,true\nb,false\n", []),
        ('{"id": "a", "isPrivate": true}\n{"id": "b"}', []),
        (
            "User,Locked,bot,id\na,t,t,1\nb,f,f,2\n",
            ["--column", "id=user", "--column", "private=Locked", "--ignore", "bot,id"],
        ),
    ],
)
def test_privacy_is_read_under_another_name(run_import, content, flags):
    result = run_import("accounts", content, *flags)

    assert result.summary == "2 added, 0 already present, 0 skipped, 0 refused"
    assert privacy() == {"a": True, "b": False}


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("followee_id,follower_id\nb,a\n", []),
        ("follower_id,follower,followee\n7,a,b\n", []),
        (
            "leader_id,subscriber_id\nb,a\n",
            ["--column", "follower=subscriber_id", "--column", "followee=leader_id"],
        ),
        (
            "follower,followee\nb,a\n",
            ["--column", "follower=followee", "--column", "followee=follower"],
        ),
        ("Follower,Followee\na,b\nFollower,Followee\n\ufeffFollower,Followee\na,b\n", []),
        ("a,b\nfollower,followee\na,b\n", []),
    ],
)
def test_edges_point_the_way_that_the_header_says(run_import, content, flags):
    assert run_import("follows", content, *flags).error is None
    assert (edges(), set(privacy())) == ({("a", "b")}, {"a", "b"})


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("follows", "leader_id,subscriber_id\nasha,bram\n"),
        ("follows", "leaderId\tsubscriberId\nasha\tbram\n"),
        ("follows", "fan idol\nasha bram\nfan idol\n"),
        ("follows", "wer,wem\n1,2\n3,NULL\n"),
        *(
            ("follows", f"{header}\nann,bob\nbob,u7\n")
            for header in ("reader,writer", "profile1,profile2", "u,v", "подписчик,автор")
        ),
        ("follows", "Abonnent;Konto\nann;bob\n"),
        ("follows", "user1;user2\n1;2\n"),
        ("follows", "Account address,Show boosts\nasha@example.com,true\n"),
        ("follows", "asha\tt\nbram\tf\n"),
        ("accounts", "user,name,language\nasha,,en\nbram,Bram,id\ncleo,Cleo,fr\n"),
    ],
)
def test_a_header_with_other_names_makes_no_accounts(run_import, kind, content):
    assert "--column OURS=THEIRS" in run_import(kind, content).error
    assert not Account.objects.exists()


@pytest.mark.parametrize("header", ["follower,followee\n", "# No header\n"])
def test_a_second_header_with_other_columns_stops_the_import(run_import, header):
    run_import("accounts", "id\na\n")

    result = run_import("follows", f"{header}a,b\nfollowee,follower\nc,d\n")

    assert "Line 3 " in result.error
    assert (edges(), set(privacy())) == ({("a", "b")}, {"a", "b"})


@pytest.mark.parametrize("header", ["follower,followee\n", ""])
def test_flags_and_nulls_do_not_become_accounts(run_import, header):
    others = "".join(f"a,{x}\n{x},a\n" for x in ("nil", "(null)", "<NA>", "-", "#REF!"))

    result = run_import("follows", f"{header}a,b\na,\\N\nNULL,a\nb,true\nFalse,b\n{others}")

    assert (
        result.summary == "1 added, 0 already present, 0 skipped, 14 refused\nAccounts created: 2"
    )
    assert set(privacy()) == {"a", "b"}


def test_an_account_named_like_a_flag_is_used_once_it_exists(run_import):
    made = run_import("accounts", '{"id": "true"}\n{"id": false}\n{"id": "NULL"}')

    assert made.summary == "1 added, 0 already present, 0 skipped, 2 refused"
    assert run_import("follows", "a true\n").error is None
    assert edges() == {("a", "true")}


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("id,shy\na,t\n", ["--column", "private=shu"], "Not found: shu"),
        ('{"id": "a"}', ["--column", "private=shy"], "No line has the key `shy`"),
        ("id\na\n", ["--column", "locked=private"], "OURS one of id, name"),
        ("id\na\n", ["--column", "id=a", "--column", "id=b"], "`id` twice"),
        ("id\na\n", ["--column", "id=a", "--ignore", "a"], "both --column and --ignore"),
        ("id\na\n", ["--encoding", "base64"], "not a text encoding"),
        ("id\na\n", ["--encoding", "utf-16"], "is not utf-16 text"),
        ("id\na\n", ["--time-format", "%d/%m"], "needs a year"),
        ("id\na\n", ["--time-format", "%d/%m/%Y %I:%M"], "also needs %p"),
        (json.dumps({f"k{n}": 7 for n in range(MAX_KEYS + 1)}), [], "different keys"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_option_is_explained(run_import, content, flags, cause):
    assert cause in run_import("accounts", content, *flags).error
    assert not Account.objects.exists()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_another_encoding_is_read_when_named(run_import, encoding):
    run_import("accounts", "id,name\na,Zoë\n".encode(encoding), "--encoding", encoding)

    assert Account.objects.get().name == "Zoë"


def test_a_time_format_is_applied_to_every_row(run_import):
    run_import("accounts", "id\na\n")
    rows = "id,author,content,created_at\n1,a,x,202402130905\n2,a,x,2024-02-13\n"

    result = run_import("posts", rows, "--time-format", "%Y%m%d%H%M")

    assert ids.time_of(Post.objects.get().pk) == datetime(2024, 2, 13, 9, 5, tzinfo=UTC)
    assert "does not match --time-format" in result.refusals[0]


def test_the_engagement_log_takes_the_same_options(tmp_path):
    def evaluate(text, encoding, *flags):
        (tmp_path / "log").write_text(text, encoding=encoding)
        output = io.StringIO()
        call_command("ranker", "evaluate", tmp_path / "log", "--json", *flags, stdout=output)
        return output.getvalue()

    def written(seconds):
        return f"{datetime.fromtimestamp(seconds, UTC):%d/%m/%Y %X}"

    rows = loyal_rows(300)
    other = as_csv((*row[:3], written(row[3]), written(row[4]), row[5]) for row in rows)
    flags = ["--column", "viewer=who", "--encoding", "utf-16", "--time-format", "%d/%m/%Y %X"]

    assert evaluate(other.replace("viewer", "who"), "utf-16", *flags) == evaluate(
        as_csv(rows), "utf-8"
    )


@pytest.mark.parametrize(
    "content",
    [
        "ann bob\n",
        "known bob\ncy di\n",
        "u1 u2\nu30 u40\n",
        "ann@example.com bob@example.com\ncy di\n",
        "ann bob\n" + "cy di\n" * 200 + "di bob\n",
    ],
    ids=["alone", "an account", "numbered", "addresses", "named again"],
)
def test_a_first_line_that_is_shown_to_be_an_edge_is_read(run_import, content):
    run_import("accounts", "id\nknown\n")

    assert run_import("follows", content).error is None
    assert tuple(content.split()[:2]) in edges()


@pytest.mark.parametrize("separator", ",;\t ")
def test_a_doubtful_first_edge_is_read_under_the_advised_header(run_import, separator):
    content = "ann bob\ncy di\n".replace(" ", separator)

    header = run_import("follows", content).error.split("`")[1]

    assert run_import("follows", f"{header}\n{content}").error is None
    assert edges() == {("ann", "bob"), ("cy", "di")}
