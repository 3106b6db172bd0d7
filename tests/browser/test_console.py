"""The console as a moderator uses it, at the widths of a desktop and a phone."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.moderator import Moderator, password_of
from tests.moderation.staff import report
from tests.remote import Remote

pytestmark = pytest.mark.slow

_numbers = count()


class Author:
    """An account that no other test uses, with the reports on it and its entries in the log."""

    def __init__(self, site):
        self.server = Remote(site)
        self.id = f"author-{next(_numbers)}x"
        self.calls = self.server.account(self.id)
        self.reporter = self.server.account(f"reporter-{next(_numbers)}x")

    def reported_post(self, text, **fields):
        post = self.calls.publish(text, **fields)
        report(self.reporter, post)
        return post

    def report_account(self):
        self.reporter.ok("POST", "/v1/reports", {"account_id": self.id, "reason": "A bot"})

    def ban(self):
        self.server.put(f"/v1/accounts/{self.id}/suspension", {})

    def logged(self, field="action"):
        entries = self.server.get("/v1/audit-log", limit=50)["items"]
        return [entry[field] for entry in reversed(entries) if entry["account_id"] == self.id]


@pytest.fixture
def author(site):
    return Author(site)


@pytest.fixture(scope="module")
def login(browser, site):
    with browser.new_context() as context:
        Moderator(context.new_page(), site.url).log_in(password_of(site))
        return context.storage_state()


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def mo(request, site, new_page, login):
    page = new_page(viewport={"width": request.param, "height": 800}, storage_state=login)
    return Moderator(page, site.url)


def review(mo, author, text, *, tab=""):
    mo.open("case", q=author.id, tab=tab)
    mo.follow(mo.row(text).get_by_role("link", name="Review"))


def open_account(mo, author):
    mo.open("moderatedaccount", q=author.id)
    mo.follow(mo.row(author.id).get_by_role("link").first)


def choose_length(mo, label):
    mo.page.get_by_label("Length of the suspension").select_option(label=label)


def test_a_second_click_does_not_decide_the_next_case(mo, author):
    author.reported_post("The first post")
    author.reported_post("The second post")
    mo.page.clock.install()
    review(mo, author, "The first post")
    expect(mo.button("Take down")).to_be_enabled()
    mo.page.clock.pause_at(mo.page.evaluate("Date.now()") / 1000 + 60)

    mo.press("Take down")
    mo.page.clock.run_for(300)
    mo.button("Take down").click(force=True)

    expect(mo.banner).to_contain_text(f"Taken down · “The first post” by @{author.id}")
    expect(mo.screen.get_by_role("article")).to_contain_text("The second post")
    expect(mo.button("Take down")).to_be_disabled()
    assert author.logged() == ["take_down"]
    mo.page.clock.resume()
    mo.press("Dismiss")
    assert author.logged() == ["take_down", "dismiss"]


def test_a_case_that_was_dismissed_in_another_tab_is_not_decided(mo, author):
    author.reported_post("A harmless post")
    other = mo.new_tab()
    for tab in (mo, other):
        review(tab, author, "A harmless post")
    other.press("Dismiss")

    mo.decide("Take down", "Spam")

    expect(mo.banner).to_contain_text("was decided meanwhile, by demo-moderator: Dismissed")
    expect(mo.screen).to_contain_text("This case is closed")
    assert author.logged() == ["dismiss"]


def test_a_post_that_was_edited_or_reported_again_must_be_read_again(site, mo, author):
    post = author.reported_post("Kittens")
    review(mo, author, "Kittens")

    author.calls.edit(post, content="Something worse")
    mo.decide("Dismiss", "Breaks no rule")
    expect(mo.banner).to_contain_text("was edited meanwhile")
    expect(mo.screen).to_contain_text("Something worse")
    report(Author(site).calls, post, "A threat")
    mo.press("Dismiss")
    expect(mo.banner).to_contain_text("has different reports now")
    expect(mo.screen).to_contain_text("A threat")

    assert author.logged() == []
    mo.decide("Take down", "Threats")
    assert author.logged() == ["take_down"]


def test_back_ticks_no_other_case(mo, author):
    for text in ("The first post", "The second post"):
        author.reported_post(text)
    mo.open("case", q=author.id)
    mo.tick("The first post")
    mo.press("Take down")

    mo.page.go_back()

    expect(mo.row("The second post")).to_be_visible()
    expect(mo.page.get_by_role("checkbox", checked=True)).to_have_count(0)


def test_a_ban_is_shortened_only_on_purpose(mo, author):
    author.ban()
    mo.open("moderatedaccount", q=author.id)
    expect(mo.row(author.id)).to_contain_text("Suspended permanently")
    open_account(mo, author)

    mo.decide("Suspend", "Spam")
    expect(mo.banner).to_contain_text("already suspended for as long or longer")
    assert author.logged("until") == [None]
    mo.page.once("dialog", lambda question: question.accept())
    mo.decide("Shorten", "Appeal upheld")

    mo.open("moderatedaccount", q=author.id)
    expect(mo.row(author.id)).to_contain_text("Suspended until")


def test_a_double_click_suspends_once(mo, author):
    open_account(mo, author)
    mo.reason.fill("Spam")

    with mo.page.expect_navigation():
        mo.button("Suspend").dblclick()

    expect(mo.screen.locator(".figures")).to_contain_text("Suspensions1")
    assert author.logged() == ["suspend"]


def test_a_restore_needs_its_own_reason_and_shows_in_the_closed_tab(mo, author):
    author.reported_post("The first post")
    author.reported_post("The second post")
    for text in ("The second post", "The first post"):
        review(mo, author, text)
        mo.press("Take down")
    mo.follow(mo.banner.get_by_role("link"))

    mo.button("Restore post").click()
    expect(mo.reason).to_be_focused()
    mo.decide("Restore post", "Appeal upheld")

    assert author.logged("reason") == [*["Reported by 1 account"] * 2, "Appeal upheld"]
    mo.open("case", q=author.id, tab="closed")
    first, second = mo.screen.locator("tbody tr").all()
    expect(first).to_contain_text("The first post")
    expect(first).to_contain_text("Post restored")
    expect(second).not_to_contain_text("restored")


def test_the_log_says_so_when_a_case_is_only_closed(mo, author):
    deleted = author.reported_post("A deleted post")
    author.reported_post("Another post")
    author.calls.delete(f"/v1/posts/{deleted}")
    author.ban()

    mo.open("case", q=author.id)
    mo.tick("Deleted")
    mo.press("Take down")
    expect(mo.banner).to_contain_text("The post was already deleted")
    review(mo, author, "Another post")
    mo.press("Suspend")
    expect(mo.banner).to_contain_text("already suspended")

    mo.open("auditentry", q=author.id)
    expect(mo.row("demo-moderator")).to_contain_text(["Closed with no change"] * 2)
    assert author.logged() == ["suspend", "close_case", "close_case"]


def test_a_suspension_names_its_post_and_is_undone_from_its_case(mo, author):
    post = author.reported_post("A rude post")
    review(mo, author, "A rude post")
    mo.press("Suspend")
    mo.open("auditentry", q=author.id)
    expect(mo.row("Suspended until")).to_contain_text(f"for post {post}")

    review(mo, author, "A rude post", tab="closed")
    mo.decide("Restore account", "Appeal upheld")

    expect(mo.screen.locator(".answer")).to_contain_text("Account restored")
    assert author.logged() == ["suspend", "restore_account"]


@pytest.mark.parametrize("where", ["in this tab", "in another tab"])
def test_logging_in_again_keeps_the_decision(site, mo, author, where):
    author.reported_post("A rude post")
    review(mo, author, "A rude post")
    choose_length(mo, "for a week")
    mo.page.context.clear_cookies(name="sessionid")
    if where == "in another tab":
        mo.new_tab().log_in(password_of(site))

    mo.decide("Suspend", "Harassment")
    expect(mo.banner).to_contain_text("Nothing was done")
    if where == "in this tab":
        mo.send_password(password_of(site))

    expect(mo.reason).to_have_value("Harassment")
    expect(mo.page.get_by_label("Length of the suspension")).to_have_value("7")
    assert author.logged() == []
    mo.press("Suspend")
    assert author.logged("reason") == ["Harassment"]


def test_a_refused_bulk_action_keeps_the_ticks_and_the_reason(mo, author):
    mo.open("moderatedaccount", q=author.id)
    mo.tick(author.id)
    mo.page.get_by_label("The blocked account").fill("nobody-at-all")

    mo.decide("Add block", "Harassment")

    expect(mo.banner).to_contain_text("nobody-at-all")
    expect(mo.row(author.id).get_by_role("checkbox")).to_be_checked()
    expect(mo.reason).to_have_value("Harassment")
    expect(mo.page.get_by_label("The blocked account")).to_have_value("nobody-at-all")


def test_a_bulk_takedown_says_which_case_is_still_open(mo, author):
    author.reported_post("A rude post")
    author.report_account()
    mo.open("case", q=author.id)
    mo.page.get_by_label("Select all").check()

    mo.press("Take down")

    expect(mo.banner).to_contain_text("Taken down · “A rude post”")
    expect(mo.banner).to_contain_text("about an account, not a post. It is still open.")
    expect(mo.row("The account itself")).to_be_visible()


def test_a_missing_page_leads_back_to_the_admin(mo):
    mo.open("case/999999999")

    expect(mo.page.get_by_role("heading", name="Not found")).to_be_visible()
    mo.page.get_by_role("link", name="Go to the home screen").click()
    expect(mo.screen).to_contain_text("Report queue")


def test_a_listed_block_is_removed(site, mo, author):
    removed, kept = Author(site), Author(site)
    for other in (removed, kept):
        author.calls.put(f"/v1/me/blocks/{other.id}")
    open_account(mo, author)
    blocks = mo.screen.get_by_role("listitem").filter(has=mo.page.get_by_role("button"))

    mo.reason.fill("Asked for by email")
    blocks.filter(has_text=removed.id).get_by_role("button", name="Remove").click()

    expect(blocks).to_contain_text([kept.id])
    expect(mo.banner).to_contain_text(f"Block removed of @{removed.id}")
    assert author.logged("target_id") == [removed.id]


def test_a_post_is_taken_off_a_group(mo, author):
    group = f"club-{next(_numbers)}"
    author.server.put(f"/v1/accounts/{group}", {"kind": "group", "posting": "anyone"})
    post = author.calls.publish("Off topic", to=[group, author.id])
    mo.open(f"moderatedpost/{post}")

    mo.page.once("dialog", lambda question: question.accept())
    mo.decide(f"Take off @{group}", "Off topic")

    expect(mo.banner).to_contain_text(f"Taken off @{group}")
    assert author.server.get(f"/v1/accounts/{group}/posts")["items"] == []
    assert author.reporter.sees(post)


def test_the_log_and_the_closed_tab_fit_the_screen(mo, author):
    author.reported_post("A rude post, with enough words in it to fill more than one line")
    review(mo, author, "A rude post")
    mo.decide("Suspend", "Harassment of several members, after two warnings by email")

    for screen, tab, text in [("auditentry", "", "two warnings"), ("case", "closed", "enough")]:
        mo.open(screen, q=author.id, tab=tab)
        table = mo.screen.locator(".table-wrapper")
        assert table.evaluate("box => box.scrollWidth <= box.clientWidth"), screen
        assert table.locator("td").filter(has_text=text).bounding_box()["width"] >= 240, screen
        expect(table).to_contain_text("Suspended until")
