"""What a member does in the demo's client, and a moderator in the admin."""

import re

from playwright.sync_api import expect

from feedsite.demo import community, moderator
from tests.ops.helpers import SMALL, call

DEMO_SETTINGS = SMALL | {"FEEDSITE_PULL_ABOVE": "300"}
"""A low threshold needs few fans, so the demo loads much faster."""

_unused = iter([handle for handle in community.members() if handle != community.READER][::-1])


def new_members(site, size):
    """Return members whom no other test uses. All but the first follow the first."""
    first, *others = (next(_unused) for _ in range(size))
    for other in others:
        assert call(site, "PUT", f"/v1/me/following/{first}", account=other) == 200
    return first, *others


def publish(site, author, content, **fields):
    assert call(site, "POST", "/v1/me/feed", {"content": content, **fields}, account=author) == 202


def password_of(site):
    return re.search(r"Password: (\S+)", site.output())[1]


def button(within, name):
    """The button with that name, perhaps followed by a count."""
    return within.get_by_role("button", name=re.compile(rf"^{re.escape(name)}( \d+)?$")).first


class Member:
    def __init__(self, page, url, account):
        self.page = page
        self.posts = page.get_by_role("region", name="Home feed").get_by_role("article")
        self.dialog = page.get_by_role("dialog").last
        self.toast = page.get_by_role("status")
        page.goto(url)
        page.get_by_role("searchbox").fill(f"@{account}")
        page.get_by_role("main").get_by_role("button").first.click()
        expect(self.posts.first).to_be_visible()

    def post(self, text):
        return self.posts.filter(has_text=text).first

    def read(self, order="Latest"):
        """Load the feed again, and return the ids on its first page."""
        with self.page.expect_response(f"**/v1/me/feed?order={order.lower()}") as answer:
            button(self.page, order).click()
        expect(self.posts.first).to_be_visible()
        return [(item["repost_of"] or item)["id"] for item in answer.value.json()["items"]]

    def shown_ids(self):
        rows = self.posts.locator("[data-post]")
        return rows.evaluate_all("rows => rows.map(row => row.dataset.post)")

    def open_author(self, text):
        self.post(text).locator(".author").first.click()

    def report(self, text, reason):
        button(self.post(text), "Report").click()
        self.send_report(reason)

    def send_report(self, reason):
        self.page.get_by_label("What is wrong?").fill(reason)
        button(self.dialog, "Send report").click()
        expect(self.toast).to_contain_text("Reported")


class Moderator:
    def __init__(self, page, url):
        self.page = page
        self.url = url

    def log_in(self, password):
        self.page.goto(f"{self.url}/admin/login/?next=/admin/")
        self.page.get_by_label("Username").fill(moderator.USERNAME)
        self.page.get_by_label("Password").fill(password)
        with self.page.expect_navigation():
            button(self.page, "Log in").click()

    def is_logged_in(self):
        self.page.goto(f"{self.url}/admin/")
        return "/login/" not in self.page.url

    def case(self, text, *, tab=""):
        """Open the queue, and return the row that holds this text."""
        self.page.goto(f"{self.url}/admin/moderation/case/?tab={tab}")
        return self.page.get_by_role("row").filter(has_text=text)

    def review(self, text, *, tab=""):
        self.case(text, tab=tab).get_by_role("link", name="Review").click()

    def decide(self, action, reason):
        self.page.get_by_label("Reason").fill(reason)
        with self.page.expect_navigation():
            button(self.page, action).click()
