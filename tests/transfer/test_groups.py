"""Groups and their admins, and what a group cannot do."""

import pytest

from accounts.models import Account, GroupAdmin
from feedsite.transfer.kinds import pairs


def admins():
    return set(GroupAdmin.objects.values_list("group__handle", "account__handle"))


def test_accounts_take_kind_posting_and_discoverable(app, run_import):
    rows = "id,kind,posting,discoverable\nclub,Group,admins,no\nasha,,,\nx,team\ny,group,all\n"

    result = run_import("accounts", rows)

    assert set(Account.objects.values_list("handle", "kind", "posting", "discoverable")) == {
        ("club", "group", "admins", False),
        ("asha", "person", "members", True),
    }
    assert "neither person nor group" in result.refusals[0]
    assert "`posting` is 'all'" in result.refusals[1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("asha,group,,", "kind cannot be changed"),
        ("club,person,,", "kind cannot be changed"),
        ("club,,admins,", "Set `posting`"),
        ("asha,,,false", "Set `discoverable`"),
        ("club,,anyone,true", None),
        ("club,,,", None),
    ],
)
def test_an_account_that_is_here_is_not_changed(app, run_import, row, cause):
    app.account("asha")
    app.account("club", kind="group", discoverable=False)
    before = list(Account.objects.order_by("id").values())

    result = run_import("accounts", f"id,kind,posting,discoverable\n{row}\n")

    assert [cause in refusal for refusal in result.refusals] == ([True] if cause else [])
    assert list(Account.objects.order_by("id").values()) == before


def test_admins_follow_the_rules_of_the_call(app, run_import, any_batch_size, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_ADMINS", 2)
    *_, troll = app.accounts("a b c troll")
    club, _ = (app.account(name, kind="group") for name in ("club", "team"))
    troll.add("blocks", club)
    rows = "club,a\nclub,a\na,b\nclub,team\nclub,troll\nclub,zed\nclub,b\nclub,c\nteam,c\n"

    result = run_import("admins", "group_id,account_id\n" + rows)

    assert result.summary == "3 added, 1 already present, 0 skipped, 5 refused"
    assert result.refusals == [
        "line 4: Account 'a' is not a group.",
        "line 5: Account 'team' is a group, and a group cannot be an admin.",
        "line 6: There is a block between 'club' and 'troll'.",
        "line 7: There is no account 'zed'. Import accounts first.",
        "line 9: Group 'club' already has 2 admins, which is the limit.",
    ]
    assert app.server.all_ids("/v1/accounts/club/admins") == ["b", "a"]


def test_a_block_in_either_direction_ends_an_admins_role(app, run_import):
    app.accounts("a b c")
    app.account("club", kind="group")
    run_import("admins", "group,account\nclub,a\nclub,b\nclub,c\n")

    run_import("blocks", "account,target\nclub,a\nb,club\nc,a\n")

    assert admins() == {("club", "c")}


@pytest.mark.parametrize(
    ("kind", "rows", "verb"),
    [
        ("follows", "follower,followee\nclub,asha\nasha,club\n", "follow"),
        ("requests", "follower,followee\nclub,shy\nasha,shy\n", "follow"),
        ("likes", "account,post\nclub,p\nshy,p\n", "like"),
        (
            "posts",
            "id,author,content,created_at,repost_of\n1,club,,2020-01-01,p\n2,shy,,2020-01-01,p\n",
            "repost",
        ),
    ],
)
def test_a_group_follows_likes_and_reposts_nothing(app, run_import, kind, rows, verb):
    app.account("asha").publish(external_id="p")
    app.account("shy", private=True)
    app.account("club", kind="group")

    result = run_import(kind, rows)

    assert result.refusals == [f"line 2: Account 'club' is a group, and a group cannot {verb}."]
    assert result.summary.startswith("1 added")


def test_an_unknown_column_that_names_groups_stops_an_import_of_posts(app, run_import):
    app.account("asha")
    app.account("7", kind="group", private=True)
    rows = (
        "id,author,content,created_at,club_id\n1,asha,Secret,2024-01-05,7\n2,asha,Hi,2024-01-05,\n"
    )

    assert "`club_id` is unknown, and it holds the ids of groups" in run_import("posts", rows).error


def test_an_upsert_keeps_an_imported_posts_files(app, run_import):
    asha = app.account("asha")
    run_import(
        "posts", "id,author,content,created_at,media\n1,asha,Hi,2024-01-05,https://a.test/b.jpg"
    )

    item = asha.put("/v1/posts/ext:1", {"content": "Edited"})

    assert [file["url"] for file in item["media"]] == ["https://a.test/b.jpg"]
