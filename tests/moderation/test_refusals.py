"""A refused form keeps what was entered, and an error is shown as a page."""

import re

import pytest
from django.conf import settings
from django.db import OperationalError, connection

from core.db import pool
from core.errors import Unavailable
from tests.moderation.staff import ACT, CONSOLE, Staff, log, report

REASON = '"><b>A long reason'


@pytest.fixture
def posts(pair):
    posts = pair[1].publish_many(3)
    for post in posts:
        report(pair[0], post)
    return posts


def kept(staff):
    """Return the queue's number of ticks, and whether it has the reason and the length."""
    page = staff.screen("case").text
    has_fields = 'value="&quot;&gt;&lt;b&gt;A long reason"' in page and '"7" selected' in page
    return len(re.findall(r" checked>", page)), has_fields


def test_a_bulk_action_does_nothing_if_one_row_changed_and_keeps_the_others(
    app, pair, moderator, posts
):
    form = moderator.form("case")
    pair[1].edit(posts[1], content="Kittens")

    assert "“Kittens” by @author was edited" in moderator.submit(
        form, "suspend", reason=REASON, days=7
    )

    assert log(app, "action") == []
    assert "A long reason" not in moderator.screen("moderatedpost").text
    assert kept(moderator) == (2, True)
    assert kept(moderator) == (0, False)


def test_a_form_is_kept_through_a_login(app, moderator, posts):
    form = moderator.form("case")
    moderator.logout()

    answer = moderator.post(ACT, form | {"verb": "suspend", "reason": REASON, "days": 7})

    assert moderator.get(answer.url).url == f"/admin/login/?next={CONSOLE}/case/"
    moderator.force_login(moderator.user, "django.contrib.auth.backends.ModelBackend")
    assert kept(moderator) == (3, True)
    assert log(app, "action") == []


def test_a_form_from_before_the_last_login_is_kept_and_not_applied(app, moderator, posts):
    form = moderator.form("case")
    form["csrfmiddlewaretoken"] = form["csrfmiddlewaretoken"][-1]
    moderator.handler.enforce_csrf_checks = True
    moderator.cookies[settings.CSRF_COOKIE_NAME] = "x" * 32

    said = moderator.submit(form, "suspend", reason=REASON, days=7)

    assert "before you last logged in" in said
    assert kept(moderator) == (3, True)
    assert log(app, "action") == []


def test_the_admins_errors_are_pages(app, moderator):
    for staff, path, status in [
        (moderator, "/admin/nothing/", 404),
        (moderator, f"{CONSOLE}/case/1/", 404),
        (moderator, f"{CONSOLE}/case/?past=x", 400),
        (Staff("intern"), f"{CONSOLE}/case/", 403),
    ]:
        answer = staff.get(path)
        assert (answer.status_code, "Go to the home screen" in answer.text) == (status, True), path
    assert moderator.get("/v1/nothing").json()["code"] == "no_such_call"


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OperationalError("secret"), 503, "The database is unavailable."),
        (RuntimeError("secret"), 500, "Something went wrong"),
    ],
)
def test_a_failure_is_a_page_that_needs_no_database(moderator, error, status, words):
    def fail(*query):
        raise error

    moderator.raise_request_exception = False
    with connection.execute_wrapper(fail):
        answers = [moderator.get(f"{CONSOLE}/case/"), moderator.post(ACT)]

    for answer in answers:
        assert (answer.status_code, answer["Content-Type"]) == (status, "text/html; charset=utf-8")
        assert words in answer.text
        assert answer["X-Request-Id"] in answer.text
        assert "secret" not in answer.text


def test_a_busy_site_answers_staff_with_a_page_and_the_api_with_json(app, moderator, monkeypatch):
    def refuse(*args):
        raise Unavailable("overloaded", "Too busy.", retry_after=1)

    monkeypatch.setattr(pool, "Lease", refuse)

    page = moderator.get(f"{CONSOLE}/case/")
    assert (page.status_code, page["Retry-After"]) == (503, "1")
    assert "<p>Too busy.</p>" in page.text
    assert moderator.get("/v1/reports").json()["code"] == "overloaded"
