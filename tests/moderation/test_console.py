from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Account
from moderation.admin import base
from tests.app import Caller, costs
from tests.media import samples
from tests.media.backends import OnDisk
from tests.moderation.staff import CONSOLE, log, number_of, queue, report

LISTS = ["case", "moderatedpost", "moderatedaccount", "auditentry"]
MARKUP = '"><script>alert(1)</script>'


def test_one_screen_has_the_post_its_parent_the_reports_and_the_history(app, pair, moderator):
    reader, author = pair
    app.server.put(f"/v1/posts/{author.publish()}/takedown", {"reason": "An earlier offence"})
    report(reader, author.publish("A rude answer", reply_to=reader.publish("A question")), "Rude!")

    page = moderator.screen(f"case/{queue(app)[0]['id']}").text

    for text in ("A rude answer", "A question", "Rude!", "An earlier offence"):
        assert text in page


@pytest.mark.parametrize("verb", ["dismiss", "take_down", "suspend"])
def test_one_click_decides_cases(app, moderator, verb):
    reader, *authors = app.accounts("reader a b")
    posts = [author.publish() for author in authors]
    for post in posts:
        report(reader, post)

    assert ": 2 " in moderator.submit(moderator.form("case"), verb, days=7)

    assert queue(app) == []
    assert [reader.sees(post) for post in posts] == [verb == "dismiss"] * 2
    reason = "" if verb == "dismiss" else "Reported by 1 account"
    assert log(app, "moderator", "action", "reason") == [("mo", verb, reason)] * 2
    assert len(moderator.listed("case", tab="closed")) == 2


def test_posts_in_bulk(pair, moderator):
    reader, author = pair
    posts = author.publish_many(3)

    moderator.act("take_down", post=posts[:2], reason="Spam")
    assert moderator.listed("moderatedpost", tab="taken_down") == posts[:2]
    assert "2 of 3" in moderator.act("restore_post", post=posts, reason="Appeal")
    moderator.act("delete_post", post=posts[1:], reason="Illegal")

    assert [reader.sees(post) for post in posts] == [True, False, False]


def test_accounts_in_bulk(app, moderator):
    victim, *others = app.accounts("victim a b")
    post, chosen = victim.publish(), {"account": list(map(number_of, others)), "reason": "Abuse"}

    moderator.act("suspend", days=7, **chosen)
    assert len(moderator.listed("moderatedaccount", tab="suspended")) == 2
    left = Account.objects.get(handle="a").suspended_until - timezone.now()
    assert timedelta(days=6) < left <= timedelta(days=7)
    moderator.act("restore_account", **chosen)
    assert moderator.listed("moderatedaccount", tab="suspended") == []

    for verb in ("block", "unblock"):
        moderator.act(verb, target="victim", **chosen)
        assert [other.sees(post) for other in others] == [verb == "unblock"] * 2


def test_an_invalid_action_says_why_and_changes_nothing(app, pair, moderator):
    both = {"account": list(map(number_of, pair)), "reason": "Why"}

    assert "Select something" in moderator.act("take_down", reason="Why")
    assert "Give a reason" in moderator.act("take_down", post=pair[0].publish())
    assert "less than" in moderator.submit({"shown_at": 0}, "take_down", post=10**30, reason="Why")
    assert "no longer exists" in moderator.submit({"shown_at": 0}, "dismiss", case=1)
    assert "no longer exists" in moderator.submit({"shown_at": 0}, "restore_account", account=2**62)
    assert "other account" in moderator.act(f"unblock:{2**62}", **both)
    assert "at most" in moderator.submit({"shown_at": 0}, "dismiss", case=list(range(1, 102)))
    assert "does not apply" in moderator.act("take_down", **both)
    assert "how long" in moderator.act("suspend", **both)
    assert "other account" in moderator.act("block", **both)
    assert "no account" in moderator.act("block", target="nobody", **both)
    assert "itself" in moderator.act("block", target="author", **both)
    assert log(app, "action") == []
    away = moderator.post(f"{CONSOLE}/case/act/", {"back": "//elsewhere.example/"})
    assert away.url == f"{CONSOLE}/case/"


def test_only_moderators_get_the_media_of_a_post_that_is_taken_down(
    app, pair, moderator, settings, tmp_path
):
    settings.FEEDSITE_DATA = tmp_path
    disk, picture = OnDisk(settings), samples.png()
    post, url = disk.publish(pair[1], picture)
    file_url = f"{CONSOLE}/moderatedpost/file/media/{url.rpartition('/')[2]}"

    moderator.act("take_down", post=post, reason="Graphic")
    for _ in ("before the worker has moved it", "after"):
        assert disk.fetch(url).status == 404
        assert moderator.get(file_url).getvalue() == picture
        app.catch_up()
    assert file_url in moderator.screen(f"moderatedpost/{post}").text
    assert Caller().call("GET", file_url).status_code == 302

    moderator.act("restore_post", post=post, reason="Appeal")
    assert disk.fetch(url).body == picture
    moderator.act("delete_post", post=post, reason="Illegal")
    assert moderator.get(file_url).status_code == 404


def test_search_by_account_post_id_and_text(app, moderator, monkeypatch):
    monkeypatch.setattr(base, "PAGE_SIZE", 1)
    asha, ashok, _ = app.accounts("asha ashok bo")
    hers = asha.publish("Cheap watches, today!", external_id="x/1")
    his, other = ashok.publish("WATCHES", reply_to=hers), ashok.publish("Другие часы")
    report(asha, his)
    app.take_down(other)

    for text, found in {
        "watches": [his, hers],
        "cheap watches": [hers],
        "часы": [other],
        "@ashok": [other, his],
        "@ashok watches": [his],
        "@nobody": [],
        his: [his],
        "ext:x/1": [hers],
        "'); & !": [],
        "9" * 30: [],
    }.items():
        assert moderator.listed("moderatedpost", q=text) == found, text
    for path, text, count in [
        ("moderatedaccount", "ash", 2),
        ("moderatedaccount", "@bo", 1),
        ("moderatedaccount", "%", 0),
        ("case", "ashok", 1),
        ("case", his, 1),
        ("case", "asha", 0),
        ("auditentry", "ashok", 1),
        ("auditentry", other, 1),
        ("auditentry", "mo", 0),
    ]:
        assert len(moderator.listed(path, q=text)) == count, (path, text)


def test_an_account_is_shown_with_its_own_posts_and_not_those_of_a_similar_id(app, moderator):
    asha, similar = app.accounts("asha @asha")
    asha.publish("Her own words")
    similar.publish("Another's words")
    report(similar, asha)

    for path in (f"moderatedaccount/{number_of(asha)}", f"case/{queue(app)[0]['id']}"):
        shown = moderator.screen(path).context["posts"]
        assert [post.content for post in shown] == ["Her own words"]


def test_markup_stays_text_on_every_screen(app, moderator):
    data = {"data": {"note": MARKUP}}
    author, reader = app.account("author", name=MARKUP, **data), app.account("reader", name=MARKUP)
    post = author.publish(MARKUP, **data)
    report(reader, post, MARKUP)
    report(reader, author, MARKUP)
    details = [f"case/{case['id']}" for case in queue(app)]
    details += [f"moderatedpost/{post}", f"moderatedaccount/{number_of(author)}"]
    moderator.act("take_down", post=post, reason=MARKUP)

    pages = [moderator.screen(path) for path in LISTS + details]
    pages += [moderator.screen(path, q=MARKUP) for path in LISTS]
    pages += [moderator.screen("inspection", viewer=MARKUP, post=MARKUP)]

    for page in pages:
        assert "&lt;script&gt;alert" in page.text
        assert "<script>alert" not in page.text


def test_longer_lists_cost_no_more_queries(app, moderator):
    def cost_with(handles):
        for author in app.accounts(handles):
            report(reporter, author.publish())
            app.take_down(author.publish())
        with costs() as spent:
            for path in LISTS:
                moderator.screen(path)
            return spent()

    reporter = app.account("reporter")
    assert cost_with("a") == cost_with("b c d e")


@pytest.mark.parametrize("query", [{"past": "x"}, {"past": 10**30}, {"q": "\0"}])
def test_a_bad_query_string_is_refused(moderator, query):
    assert {moderator.get(f"{CONSOLE}/{path}/", query).status_code for path in LISTS} == {400}
