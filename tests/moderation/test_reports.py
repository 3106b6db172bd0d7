from functools import partial

import pytest

from tests.app import Caller, at_once
from tests.moderation.staff import log, queue, report


def test_the_queue_groups_by_subject_and_puts_the_most_reported_first(app):
    author, *reporters = app.accounts("author a b c")
    first, second, third = (author.publish() for _ in range(3))
    for subject, count in [(first, 1), (second, 3), (author, 2), (third, 1)]:
        for reporter in reporters[:count]:
            report(reporter, subject, f"From {reporter.id}")

    cases = queue(app)

    expected = [(second, 3), (None, 2), (first, 1), (third, 1)]
    assert [(case["post_id"], case["reporter_count"]) for case in cases] == expected
    assert [each["reason"] for each in cases[1]["reports"]] == ["From b", "From a"]


def test_an_account_counts_once_however_reports_race(app):
    author, *reporters = app.accounts("author a b c")
    post = author.publish()

    report_ids = at_once([partial(report, reporter, post) for reporter in reporters * 2])

    assert len(set(report_ids)) == 3
    assert [case["reporter_count"] for case in queue(app)] == [3]


@pytest.mark.parametrize("audience", ["public", "followers"])
def test_a_block_does_not_stop_its_victim_from_reporting(app, pair, audience):
    victim, author = pair
    post = author.publish(audience=audience)
    author.add("blocks", victim)

    report(victim, post)
    report(victim, author)

    assert [case["post_id"] for case in queue(app)] == [post, None]


def test_a_report_does_not_reveal_a_hidden_post(app):
    author, stranger = app.accounts("author stranger")
    posts = [author.publish(audience="followers"), author.publish(**{"except": ["stranger"]}), "1"]
    stranger.add("blocks", author)

    for post in posts:
        body = {"post_id": post, "reason": "Spam"}
        assert stranger.refusal("POST", "/v1/reports", body) == (404, "post_not_found")


def test_a_report_on_a_repost_goes_to_the_original(app):
    author, reposter, reporter = app.accounts("author reposter reporter")
    post = author.publish()

    report(reporter, reposter.repost(post))

    assert [(case["account_id"], case["post_id"]) for case in queue(app)] == [("author", post)]


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ({"reason": "Spam"}, (422, "invalid_field")),
        ({"reason": "Spam", "account_id": "author", "post_id": "1"}, (422, "invalid_field")),
        ({"reason": " ", "account_id": "author"}, (422, "invalid_field")),
        ({"reason": "x" * 1001, "account_id": "author"}, (422, "too_long")),
        ({"reason": "\0", "account_id": "author"}, (422, "invalid_text")),
        ({"reason": "Spam", "account_id": "reader"}, (422, "self_report")),
        ({"reason": "Spam", "account_id": "nobody"}, (404, "account_not_found")),
    ],
)
def test_bad_reports_are_refused(app, pair, body, refusal):
    assert pair[0].refusal("POST", "/v1/reports", body) == refusal
    assert queue(app) == []


def test_reports_are_rate_limited(app, pair, settings):
    reader, author = Caller(app.token("reader")), pair[1]
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_REPORTS_PER_MINUTE = True, 1
    report(reader, author.publish())

    body = {"account_id": "author", "reason": "Spam"}
    assert reader.refusal("POST", "/v1/reports", body) == (429, "rate_limited")


def test_a_report_after_a_dismissal_opens_a_new_case(app, pair):
    reader, author = pair
    report(reader, author)
    [case] = queue(app)

    for _ in range(2):
        app.server.delete(f"/v1/reports/{case['id']}")
    assert queue(app) == []
    assert log(app, "action") == [("dismiss",)]

    report(reader, author)
    assert queue(app)[0]["id"] != case["id"]
    assert app.server.refusal("DELETE", f"/v1/reports/{10**30}") == (404, "case_not_found")
