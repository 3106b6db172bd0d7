"""Finding people by name, or by an id in another case, on each screen that takes an account."""

import pytest
from django.db import connection

from accounts.models import Account
from accounts.queries import get
from moderation import lookup
from moderation.admin import base
from social.models import Block
from tests.moderation.staff import CONSOLE, report


@pytest.fixture
def maria(app):
    """A person whose id says nothing, and whom the app's own search would not find."""
    return app.account("1001", name="María José García-López", discoverable=False)


def handles(moderator, text, **query):
    keys = moderator.listed("moderatedaccount", q=text, **query)
    return [Account.objects.get(id=key).handle for key in keys]


def choices(screen):
    return [account.handle for account, _ in screen.context["asked"].choices]


@pytest.mark.parametrize("tab", ["", "suspended"])
def test_an_account_is_found_by_any_word_of_its_name(app, maria, moderator, settings, tab):
    settings.FEEDSITE_DISCOVERY = False
    app.account("erased", name="María García"), app.account("bo", name="Bo Smith")
    app.server.delete("/v1/accounts/erased")
    app.suspend("1001"), app.suspend("bo")

    for text in ("maria", "MARÍA JOS", "jose", "garc", "López", "lopez maria", "100", "@1001"):
        assert handles(moderator, text, tab=tab) == ["1001"], text
    for text in ("maria smith", "%", "'", "\\", "a:* | b", "\u0301", "x" * 3_000):
        assert handles(moderator, text, tab=tab) == [], text


def test_the_best_matches_are_first_and_each_is_listed_once(app, moderator, monkeypatch):
    monkeypatch.setattr(base, "PAGE_SIZE", 2)
    people = {"1": "Dr Ann Lee", "annie": "Annie Ann", "2": "Ann", "ANN": "", "ann": "", "Ann": ""}
    for handle, name in people.items():
        app.account(handle, name=name)
    app.suspend("annie")

    assert handles(moderator, "Ann") == ["Ann", "ann", "ANN", "2", "annie", "1"]
    assert handles(moderator, "Ann", tab="suspended") == ["annie"]


@pytest.mark.parametrize(
    ("path", "prefix"), [("case", ""), ("auditentry", ""), ("moderatedpost", "@")]
)
def test_a_list_is_searched_by_name_and_never_confuses_two_ids(app, maria, moderator, path, prefix):
    reporter, *people = app.accounts("reporter asha Asha Bram")
    for one in (maria, *people):
        report(reporter, one.publish())
        app.suspend(one.id)

    def shown(text):
        screen = moderator.screen(path, q=prefix + text)
        rows = screen.context["page"].items
        owners = [row.author if prefix else row.account for row in rows]
        return [owner.handle for owner in owners], choices(screen)

    assert shown("garcia") == shown("maria jose") == (["1001"], [])
    assert shown("BRAM") == (["Bram"], [])
    assert shown("asha") == (["asha"], ["Asha"])
    assert shown("Asha") == (["Asha"], ["asha"])
    assert shown("ASHA") == ([], ["asha", "Asha"])
    assert shown("nobody") == ([], [])
    link = f'href="?q={prefix.replace("@", "%40")}Asha"'
    assert link in moderator.screen(path, q=f"{prefix}ASHA").text


def test_the_log_is_searched_by_a_moderator_in_any_case(app, moderator):
    app.accounts("mona bo")
    app.suspend("mona")
    moderator.act("suspend", account=get("bo").id, days=1, reason="Spam")

    screen = moderator.screen("auditentry", q="MO")

    assert [entry.moderator for entry in screen.context["page"].items] == ["mo"]
    assert choices(screen) == ["mona"]


def test_a_block_takes_a_whole_name_or_id_and_never_guesses(app, maria, moderator):
    app.accounts("victim asha Asha Bram")

    def block(target):
        Block.objects.all().delete()
        page = moderator.act("block", account=get("victim").id, target=target, reason="Abuse")
        return list(Block.objects.values_list("target__handle", flat=True)), page

    for text, handle in {"maria jose garcia-lopez": "1001", "BRAM": "Bram", "Asha": "Asha"}.items():
        assert block(text)[0] == [handle]
    for text, offered in {"ASHA": ["@asha", "@Asha"], "garcia": ["López @1001"]}.items():
        blocked, page = block(text)
        assert blocked == []
        assert all(choice in page for choice in offered)


def test_an_at_name_finds_posts_that_mention_the_account(app, maria, moderator, monkeypatch):
    monkeypatch.setattr(base, "PAGE_SIZE", 2)
    asha, _, troll = app.accounts("asha Asha troll")
    own = asha.publish("My rude cat")
    listed = troll.publish("Rude words", mentions=["asha"])
    written = troll.publish("Go away, @ASHA.")
    both = troll.publish("@asha is rude", mentions=["asha"])
    wordless = troll.publish("!!!", mentions=["asha", "1001"])
    edited = troll.publish("Later")
    troll.edit(edited, content="Hello @ghost", mentions=["asha"])
    troll.publish("asha, me@asha, example.com/@asha and @ashanti", mentions=["Asha"])
    app.take_down(listed)

    for text, found in {
        "@asha": [edited, wordless, both, written, listed, own],
        "@asha rude": [both, listed, own],
        "@asha ???": [],
        "from:asha": [own],
        "@garcia": [wordless],
        "@ghost": [edited],
        "from:ghost": [],
        f"Post {own}": [own],
    }.items():
        assert moderator.listed("moderatedpost", q=text) == found, text
    assert moderator.listed("moderatedpost", q="@asha", tab="taken_down") == [listed]
    assert 'href="?q=from%3Aasha"' in moderator.screen("moderatedpost", q="@asha").text


def test_a_name_typed_as_words_offers_the_account_and_a_group_is_found_by_name(
    app, maria, moderator
):
    app.account("g7", kind="group", name="Night Runners", posting="anyone")
    post = maria.publish(to=["g7"])

    screen = moderator.screen("moderatedpost", q="maria garcia")
    assert screen.context["asked"].choices[0][1] == "@1001"
    assert "Nothing else matches." in screen.text
    assert moderator.listed("moderatedpost", q="to:night runners") == [post]


def test_an_account_is_read_as_the_console_shows_or_links_it(app, maria):
    app.account("@1001"), app.account("Therapy", kind="group")
    case = f"{CONSOLE}/case/1/"
    link = f"{CONSOLE}/moderatedaccount/{get('1001').id}/"

    for text in (
        *("1001", "Account 1001", "María José García-López @1001 Suspended Private"),
        *(link, f"https://feed.example{link}?past=3", f"{CONSOLE}/inspection/?viewer=1001"),
        f"{CONSOLE}/moderatedpost/?q=from:1001",
    ):
        assert lookup.match_account(text).account.handle == "1001", text
    assert lookup.match_account("@1001").account.handle == "@1001"
    assert lookup.match_account("Group Therapy").account.handle == "Therapy"
    for text in (case, "/admin/nowhere/", f"{CONSOLE}/moderatedaccount/{'9' * 30}/"):
        assert lookup.match_account(text) == lookup.AccountMatch()

    app.account("7", name="Group Therapy")

    match = lookup.match_account("Group Therapy")
    assert (match.account, [one.handle for one in match.others]) == (None, ["Therapy", "7"])


def test_the_log_of_an_erased_account_is_found_by_its_number(app, maria, moderator):
    key = get("1001").id
    app.suspend("1001")
    app.server.delete("/v1/accounts/1001")

    assert len(moderator.listed("auditentry", q=f"Erased account {key}")) == 1
    assert moderator.listed("auditentry", q="maria") == []


@pytest.mark.django_db
def test_a_lookup_reads_few_accounts_however_many_there_are():
    count = 5_000

    def rows_read():
        cursor.execute(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables"
            " WHERE relname = 'accounts_account'"
        )
        return cursor.fetchone()[0]

    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO accounts_account (handle, name, version)"
            f" SELECT 'User' || n, 'Ann m' || n || ' Lee', n FROM generate_series(1, {count}) n;"
            "SELECT gin_clean_pending_list('account_name_words'); ANALYZE accounts_account"
        )
        for text, matches in {"user77": 1, "ann": 8, "lee ann": 8, "m4321": 1, "zed": 0}.items():
            before = rows_read()
            match = lookup.match_account(text)
            assert len([match.account] if match.account else match.others) == matches
            assert rows_read() - before < count / 20, text
