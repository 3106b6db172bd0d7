"""A decision applies only to what its moderator saw, and the log says only what happened."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts.models import Account
from moderation.admin import action_form, base
from moderation.models import Case
from tests.app import at_once
from tests.moderation.staff import CONSOLE, Staff, log, number_of, queue, report


@pytest.fixture
def post(pair):
    reader, author = pair
    post = author.publish("Cheap watches")
    report(reader, post)
    return post


@pytest.fixture
def case(app, post):
    return queue(app)[0]["id"]


def days_left(account):
    end = Account.objects.get(handle=account.id).suspended_until
    return round((end - timezone.now()) / timedelta(days=1))


CHANGES = {
    "edit": (lambda app, author, post: author.edit(post, content="Kittens"), "was edited"),
    "delete": (lambda app, author, post: author.delete(f"/v1/posts/{post}"), "was deleted"),
    "takedown": (lambda app, author, post: app.take_down(post), "the server key: Taken down"),
    "suspension": (lambda app, author, post: app.suspend("author"), "Suspended permanently"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_case_that_has_changed_is_not_decided(app, pair, moderator, post, case, change):
    forms = [moderator.form("case"), moderator.form(f"case/{case}")]
    make_change, words = CHANGES[change]
    make_change(app, pair[1], post)

    for form in forms:
        for verb in ("dismiss", "take_down", "suspend"):
            said = moderator.submit(form, verb, days=1)
            assert said.startswith("Nothing was done.")
            assert words in said

    assert ("mo",) not in log(app, "moderator")


def test_a_case_that_another_moderator_dismissed_is_not_decided(app, pair, moderator, post, case):
    form = moderator.form(f"case/{case}")
    Staff("kim", groups=["Moderators"]).act("dismiss", case=case)

    assert "by kim: Dismissed" in moderator.submit(form, "take_down")
    assert pair[0].sees(post)


def test_of_moderators_who_decide_at_once_only_one_is_obeyed(app, case):
    staff = [Staff(f"mo{number}", groups=["Moderators"]) for number in range(4)]
    form = staff[0].form(f"case/{case}")

    at_once([partial(one.submit, form, "suspend", days=7) for one in staff])

    assert log(app, "action") == [("suspend",)]


def test_a_reported_account_that_changed_its_profile_is_not_dismissed(app, pair, moderator):
    report(*pair)
    form = moderator.form("case")
    app.server.put("/v1/accounts/author", {"name": "Something worse"})

    assert "was edited" in moderator.submit(form, "dismiss")


def test_an_old_screen_does_not_repeat_a_takedown_that_was_undone(app, pair, moderator):
    post = pair[1].publish()
    form = moderator.form(f"moderatedpost/{post}")
    app.take_down(post)
    app.server.delete(f"/v1/posts/{post}/takedown")

    assert "Post restored" in moderator.submit(form, "take_down", reason="Spam")
    assert pair[0].sees(post)


@pytest.mark.parametrize("verb", ["take_down", "suspend"])
@pytest.mark.parametrize("screen", ["case", "case/{case}"])
def test_a_new_report_stops_only_a_dismissal(app, moderator, post, case, screen, verb):
    form = moderator.form(screen.format(case=case))
    report(app.account("x"), post)

    assert "different reports" in moderator.submit(form, "dismiss")
    said = moderator.submit(form, verb, days=1)

    assert said.endswith("This also closed 1 report that arrived after you opened the screen.")
    assert log(app, "action", "reason") == [(verb, "Reported by 2 accounts")]
    assert queue(app) == []


@pytest.mark.parametrize("verb", ["take_down", "delete_post"])
def test_a_first_report_does_not_stop_a_removal_from_the_posts_screen(app, pair, moderator, verb):
    post = pair[1].publish()
    form = moderator.form(f"moderatedpost/{post}")
    report(pair[0], post)

    assert "also closed 1 report that" in moderator.submit(form, verb, reason="Spam")

    assert not pair[0].sees(post)
    assert queue(app) == []


@pytest.mark.parametrize("screen", ["case", "moderatedpost"])
def test_a_bulk_takedown_names_the_post_with_unread_reports(app, pair, moderator, post, screen):
    report(pair[0], pair[1].publish("Cheap bags"))
    form = moderator.form(screen)
    for reporter in app.accounts("x y"):
        report(reporter, post)

    _, unread = moderator.submit(form, "take_down", reason="Spam").split("This also closed ")

    assert unread.startswith("2 reports that arrived after you opened the screen, on “Cheap watch")


def test_the_log_writes_times_like_the_other_screens(moderator, case):
    moderator.act("dismiss", case=case)

    screen = moderator.screen("auditentry")

    [entry] = screen.context["page"].items
    assert f"{entry.at.day} {entry.at:%b %Y, %H:%M}" in screen.text


def test_a_new_report_does_not_hide_an_edit(app, pair, moderator, post, case):
    form = moderator.form(f"case/{case}")
    report(app.account("x"), post)
    pair[1].edit(post, content="Kittens")

    assert "was edited" in moderator.submit(form, "take_down")


def test_a_closed_case_does_not_decide_a_newer_one(app, pair, moderator, post, case):
    moderator.act("dismiss", case=case)
    report(pair[0], post)

    assert "reported again" in moderator.act("take_down", case=case, reason="Spam")
    assert len(queue(app)) == 1


def test_a_click_just_after_a_screen_opens_is_refused(app, moderator, case, monkeypatch):
    monkeypatch.setattr(action_form, "PAUSE_SECONDS", 3_600)
    form = moderator.form(f"case/{case}")
    shown_at = float(moderator.screen(f"case/{case}").context["shown_at"])

    assert "Read it first" in moderator.submit(form, "take_down", shown_at=shown_at)
    assert log(app, "action") == []
    said = moderator.submit(form, "take_down", shown_at=shown_at - 3_600)
    assert said == "Taken down · “Cheap watches” by @author"


def test_the_next_case_is_one_that_is_still_open(app, pair, moderator):
    for post in pair[1].publish_many(3):
        report(pair[0], post)
    first, second, third = (case["id"] for case in queue(app))
    [following] = moderator.form(f"case/{first}")["next"]
    app.server.delete(f"/v1/reports/{second}")

    assert moderator.get(following).url == f"{CONSOLE}/case/{third}/"
    app.server.delete(f"/v1/reports/{third}")
    assert moderator.get(following).url == f"{CONSOLE}/case/"


def test_a_form_that_is_sent_twice_suspends_once(app, pair, moderator):
    form = moderator.form(f"moderatedaccount/{number_of(pair[1])}")

    moderator.submit(form, "suspend", days=1, reason="Spam")

    assert "by mo: Suspended until" in moderator.submit(form, "suspend", days=1, reason="Spam")
    assert log(app, "action") == [("suspend",)]


def test_only_shorten_makes_a_suspension_shorter(app, pair, moderator):
    author = pair[1]
    chosen = {"account": number_of(author), "reason": "Why"}
    assert "not end its suspension sooner" in moderator.act("shorten", days=1, **chosen)
    moderator.act("suspend", days=30, **chosen)

    assert "as long or longer" in moderator.act("suspend", days=1, **chosen)
    assert "not end its suspension sooner" in moderator.act("shorten", days=0, **chosen)
    assert days_left(author) == 30
    moderator.act("shorten", days=7, **chosen)
    assert days_left(author) == 7
    assert len(log(app, "action")) == 2


def test_a_new_end_does_not_count_as_another_suspension(pair, moderator):
    number = number_of(pair[1])

    def count_after(verb, **fields):
        moderator.act(verb, account=number, reason="Why", **fields)
        return moderator.screen(f"moderatedaccount/{number}").context["counts"].suspensions

    assert [count_after("suspend", days=days) for days in (1, 7)] == [1, 1]
    assert [count_after("restore_account"), count_after("suspend", days=1)] == [1, 2]


def test_a_case_of_a_banned_account_is_logged_as_closed(app, pair, moderator, post, case):
    app.suspend("author")

    assert "already suspended" in moderator.act("suspend", case=case, days=1)

    assert queue(app) == []
    assert days_left(pair[1]) > 1_000
    assert log(app, "moderator", "action", "post_id")[1:] == [("mo", "close_case", post)]


def test_a_case_of_a_deleted_post_is_logged_as_closed(app, pair, moderator, post, case):
    pair[1].delete(f"/v1/posts/{post}")

    assert "already deleted" in moderator.act("take_down", case=case)

    assert (queue(app), log(app, "action")) == ([], [("close_case",)])
    assert moderator.screen(f"case/{case}").context["counts"].removals == 0


def test_a_suspension_for_a_post_names_it_and_closes_only_its_case(
    app, pair, moderator, post, case
):
    report(*pair)

    moderator.act("suspend", case=case, days=1)

    assert log(app, "action", "post_id") == [("suspend", post)]
    assert [one["post_id"] for one in queue(app)] == [None]


def test_two_cases_of_one_author_make_one_suspension(app, pair, moderator, post):
    report(pair[0], pair[1].publish())

    moderator.submit(moderator.form("case"), "suspend", days=7)

    assert (queue(app), log(app, "action")) == ([], [("suspend",), ("close_case",)])


@pytest.mark.parametrize(
    ("verb", "undo"), [("take_down", "restore_post"), ("suspend", "restore_account")]
)
def test_a_closed_case_is_undone_with_a_reason_and_shows_it(app, moderator, post, case, verb, undo):
    moderator.act(verb, case=case, days=1)
    assert f'value="{undo}"' in moderator.screen(f"case/{case}").text
    assert " restored" not in moderator.screen("case", tab="closed").text

    assert "Give a reason" in moderator.act(undo, case=case)
    moderator.act(undo, case=case, reason="Appeal")

    assert log(app, "action", "reason")[1:] == [(undo, "Appeal")]
    assert " restored" in moderator.screen("case", tab="closed").text
    [listed] = moderator.screen(f"moderatedpost/{post}").context["cases"]
    assert listed.restore.verb == undo


def test_closed_cases_are_listed_by_when_they_closed(app, pair, moderator, monkeypatch):
    monkeypatch.setattr(base, "PAGE_SIZE", 1)
    for post in pair[1].publish_many(4):
        report(pair[0], post)
    a, b, c, d = (case["id"] for case in queue(app))
    for case in (c, a, b, d):
        moderator.act("dismiss", case=case)
    Case.objects.filter(id=d).update(closed=None)  # As an earlier release closed it.

    assert moderator.listed("case", tab="closed") == [b, a, c, d]


def test_a_bulk_takedown_names_the_case_that_is_still_open(app, pair, moderator, post):
    report(*pair)

    said = moderator.submit(moderator.form("case"), "take_down")

    assert said.endswith("@author · This case is about an account, not a post. It is still open.")
    assert [one["post_id"] for one in queue(app)] == [None]


def test_a_post_is_taken_off_one_group(app, pair, moderator):
    club, other = (app.account(name, kind="group", posting="anyone") for name in ("club", "other"))
    post = pair[1].publish(to=["club", "other", "author"])
    verb = f"remove_from_group:{number_of(club)}"

    assert moderator.act(verb, post=post, reason="Off topic").startswith("Taken off @club")
    assert "not in that group" in moderator.act(verb, post=post, reason="Off topic")

    assert moderator.listed("moderatedpost", q="to:club") == []
    assert moderator.listed("moderatedpost", q=f"to:{other.id}") == [post]
    assert log(app, "action", "post_id", "target_id") == [("remove_from_group", post, "club")]
    assert "In a group" in moderator.screen("moderatedpost").text
    moderator.act(f"remove_from_group:{number_of(other)}", post=post, reason="Off topic")
    assert "In a group" not in moderator.screen("moderatedpost").text
